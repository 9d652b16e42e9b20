package armsim_test

import (
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// guess is what one probe sees with a switch off, and with it on.
type guess struct {
	off, on string
	probe   func(client) string
}

func (a answer) outcome() string { return strconv.Itoa(a.status) }

func (c client) creating(path, body string) client {
	c.put(path, body).is(201)
	return c
}

const (
	someDefinition = groupA + definitions + "/d"
	someSet        = groupA + sets + "/s"
	someAssignment = groupA + assignments + "/a"
)

// redeclaring updates a definition's one parameter from one declaration to another.
func redeclaring(before, after string) func(client) string {
	return func(c client) string {
		return c.creating(someDefinition, definition(`"parameters":{`+before+`}`, "p")).put(someDefinition, definition(`"parameters":{`+after+`}`, "p")).outcome()
	}
}

var guesses = map[string]guess{
	"RepeatPlacementRefused":   {"200", "400", func(c client) string { return c.put(groupA1+subscription, "").outcome() }},
	"PlacementElsewhereIs400":  {"404", "400", func(c client) string { return c.get(groupA2 + subscription).outcome() }},
	"GrandchildPlacementFound": {absent, groupA1, func(c client) string { return c.get(groupA + subscription).at("properties.parent.id") }},
	"StrayDetachIs404":         {"400", "404", func(c client) string { return c.delete(groupA2 + subscription).outcome() }},
	"DetachFromDefaultRefused": {"200", "400", func(c client) string {
		return c.delete(root + "/subscriptions/" + armsim.SubscriptionGUID(1)).outcome()
	}},
	"UnknownSubscriptionLacksRights": {"404", "400", func(c client) string { return c.put(groupA+"/subscriptions/"+numbered(1), "").outcome() }},
	"DisabledSubscriptionsStay": {"200", "409", func(c client) string {
		c.SetSubscriptionState(guid, "Disabled")
		return c.put(groupA2+subscription, "").outcome()
	}},
	"NestedRoleAssignmentsDoNotBlock": {"400", "200", func(c client) string {
		c.RemoveRoleAssignment(armsim.FoundingRoleAssignment)
		return c.creating(roleAssignmentAt(resourceGroup, 1), roleAssignment(armsim.FoundingRole, armsim.PrincipalID)).delete(groupA1 + subscription).outcome()
	}},
	"GroupWriteRefusalIs403": {"400", "403", func(c client) string {
		return c.holding(armsim.OwnerRole, subscription).put(groupA2+subscription, "").outcome()
	}},
	"SiblingCreatesConflict": {"202", "409", func(c client) string {
		c.Adjust(func(b *armsim.Behaviour) { b.OperationTime = time.Hour })
		c.put(groups+"/one", "{}").is(202)
		return c.put(groups+"/two", "{}").outcome()
	}},
	"GroupUpdateIsAsync":      {"200 A1", "202 A1", func(c client) string { return c.put(groupA2, under(groupA1)).outcome() + " " + c.ParentOf("A2") }},
	"NonEmptyDeleteFailsLate": {"400", "202", func(c client) string { return c.delete(groupA).outcome() }},
	"OpaqueOperationURLs": {"200", "404", func(c client) string {
		c.put(groups+"/new", "{}").is(202)
		return c.get(management + "/operationResults/create/managementGroups/new").outcome()
	}},
	"MissingGroupIs404AtRoot": {"403", "404", func(c client) string { return c.holding(armsim.ReaderRole, "/").get(groups + "/missing").outcome() }},
	"NameCheckHidesForbidden": {"false", "true", func(c client) string {
		return c.holding("").post(management+"/checkNameAvailability", `{"name":"A"}`).at("nameAvailable")
	}},
	"SubscriptionListIsDeep": {"", guid, func(c client) string { return c.get(groupA + "/subscriptions").at("value.*.name") }},
	"UnsetSettingsAre404":    {"200", "404", func(c client) string { return c.get(root + "/settings/default").outcome() }},
	"SettingsKeepOldValues": {armsim.TenantID, "A2", func(c client) string {
		c.SetDefaultGroup("A2")
		return c.put(root+"/settings/default", `{"properties":{}}`).at("properties.defaultManagementGroup")
	}},
	"DefaultGroupDeleteRefused": {"202", "400", func(c client) string {
		c.SetDefaultGroup("A2")
		return c.delete(groupA2).outcome()
	}},
	"AncestorsAreObjects": {"A", `{"name":"A","displayName":"A"}`, func(c client) string {
		return c.get(groupA1 + "?$expand=ancestors").at("properties.details.managementGroupAncestors.0")
	}},
	"SubscriptionAncestorsLag": {"A2", "A1", func(c client) string {
		c.Adjust(func(b *armsim.Behaviour) { b.HierarchyCacheTime = time.Hour })
		c.put(groupA2+subscription, "").is(200)
		return c.get(subscription + "?$expand=ancestors").at("managementGroupAncestors.0")
	}},

	"LowerCaseRoleAssignmentScopes": {groupA, strings.ToLower(groupA), func(c client) string {
		return c.put(roleAssignmentAt(groupA, 1), readerRoleAssignment).at("properties.scope")
	}},
	"TenantScopesEchoRoleID": {roles + "/" + armsim.ReaderRole, subscription + roles + "/" + armsim.ReaderRole, func(c client) string {
		body := strings.Replace(readerRoleAssignment, roles, subscription+roles, 1)
		return c.holding(armsim.OwnerRole, "/").put(roleAssignmentAt("/providers/Microsoft.Capacity", 1), body).at("properties.roleDefinitionId")
	}},
	"RoleAssignmentUpdateIs200": {"201", "200", func(c client) string {
		return c.creating(roleAssignmentAt(groupA, 1), readerRoleAssignment).put(roleAssignmentAt(groupA, 1), readerRoleAssignment).outcome()
	}},
	"RoleAssignmentRoleChangeIgnored": {absent, roles + "/" + armsim.ReaderRole, func(c client) string {
		return c.creating(roleAssignmentAt(groupA, 1), readerRoleAssignment).put(roleAssignmentAt(groupA, 1), roleAssignment(armsim.OwnerRole, armsim.PrincipalID)).at("properties.roleDefinitionId")
	}},
	"ConflictOmitsRoleAssignmentID": {"true", "false", func(c client) string {
		return strconv.FormatBool(strings.Contains(c.creating(roleAssignmentAt(groupA, 1), readerRoleAssignment).put(roleAssignmentAt(groupA, 2), readerRoleAssignment).is(409).body, "00000001"))
	}},
	"TypedPrincipalsUnchecked": {"400", "201", func(c client) string {
		return c.put(roleAssignmentAt(groupA, 1), roleAssignment(armsim.ReaderRole, numbered(9), `"principalType":"User"`)).outcome()
	}},
	"GroupRoleAssignmentListIsShallow": {list(root, subscription), root, func(c client) string { return c.get(groupA + roleAssignments).at("value.*.properties.scope") }},
	"RoleActionsRequired": {"201 201", "400 201", func(c client) string {
		write := func(actions string) string {
			return c.put(groupA+roles+"/"+numbered(1),
				`{"properties":{"roleName":"r","assignableScopes":["`+groupA+`"],"permissions":[{`+actions+`"dataActions":["a/b"]}]}}`).outcome()
		}
		return write("") + " " + write(`"actions":[],`)
	}},
	"OtherRefusalStatuses": {"409 400", "400 404", func(c client) string {
		return c.delete(groupA+roles+"/"+armsim.FoundingRole).outcome() + " " + c.put(roleAssignmentAt(groupA, 1), roleAssignment(numbered(9), armsim.PrincipalID)).outcome()
	}},

	"RecasePolicyValues": {"all", "All", func(c client) string { return c.put(someDefinition, definition(`"mode":"all"`)).at("properties.mode") }},
	"RecasePolicyIDs": {someDefinition, strings.ToLower(groupA) + definitions + "/d", func(c client) string {
		return c.creating(someDefinition, definition("")).put(strings.ToLower(someDefinition), definition("")).at("id")
	}},
	"StoreEmptyPolicyFields": {absent, "[]", func(c client) string {
		return c.put(someAssignment, assignment(armsim.BaselineSet, "")).at("properties.notScopes")
	}},
	"StampLastSynced": {"false", "true", func(c client) string {
		return strconv.FormatBool(c.put(someDefinition, definition("")).at("properties.metadata.lastSyncedToArgOn") != absent)
	}},
	"UpdateKeepsOmitted": {absent, `["x"]`, func(c client) string {
		c.creating(someAssignment, assignment(armsim.BaselineSet, `"notScopes":["x"]`))
		return c.put(someAssignment, assignment(armsim.BaselineSet, "")).at("properties.notScopes")
	}},
	"RandomReferenceIDs": {"true", "false", func(c client) string {
		write := func() string {
			return c.put(someSet, set(reference(armsim.VersionedPolicy, ""), "")).at("properties.policyDefinitions")
		}
		first := write()
		return strconv.FormatBool(write() == first)
	}},
	"ReferenceIDsIgnoreCase": {"201", "400", func(c client) string {
		named := func(id string) string {
			return reference(armsim.VersionedPolicy, `"policyDefinitionReferenceId":"`+id+`"`)
		}
		return c.put(someSet, set(list(named("r"), named("R")), "")).outcome()
	}},
	"UnassignedMayGainParameters": {"400", "201", func(c client) string {
		return c.creating(someDefinition, declaring("a")).put(someDefinition, declaring("a", "b")).outcome()
	}},
	"ParameterTypesFixed": {"201", "400", redeclaring(`"p":{"type":"String"}`, `"p":{"type":"Array"}`)},
	"ParameterCaseFixed":  {"201", "400", redeclaring(`"p":{"type":"String"}`, `"P":{"type":"String"}`)},
	"AllowedValuesFixed":  {"201", "400", redeclaring(`"p":{"type":"String","allowedValues":["a","b"]}`, `"p":{"type":"String","allowedValues":["a"]}`)},
	"PreviewVersionStamp": {"1.*.*", "1.*.*-preview", func(c client) string {
		return c.put(someAssignment, assignment(armsim.PreviewPolicy, "")).at("properties.definitionVersion")
	}},
	"DropExtraParameterMetadata": {`{"strongType":"x","extra":1}`, `{"strongType":"x"}`, func(c client) string {
		return c.put(someDefinition, definition(`"parameters":{"p":{"type":"String","metadata":{"strongType":"x","extra":1}}}`, "p")).at("properties.parameters.p.metadata")
	}},
	"UpdateKeepsUnlistedProperties": {absent, `{"resultLifespan":"PT1H"}`, func(c client) string {
		const settings = "properties.externalEvaluationEnforcementSettings"
		c.put(someDefinition, definition(`"externalEvaluationEnforcementSettings":{"resultLifespan":"PT1H"}`)).has(settings+".resultLifespan", "PT1H")
		return c.put(someDefinition, definition("")).at(settings)
	}},
	"DefinitionMayKeepUnusedParameters": {"400", "201", func(c client) string {
		return c.creating(someDefinition, declaring("a")).put(someDefinition, definition(`"parameters":{"a":{"type":"String"}}`)).outcome()
	}},
	"ChinaHasOldPolicyVersions": {"200", "404", func(c client) string {
		c.Adjust(func(b *armsim.Behaviour) { b.Cloud = armsim.China })
		c.get(armsim.VersionedPolicy + "?api-version=2021-06-01").is(200)
		c.get(subscription + assignments + "?api-version=2022-06-01").is(200)
		return c.get(armsim.VersionedPolicy + "?api-version=2023-04-01").outcome()
	}},

	"ExemptionIDsLowerCased": {someExemption, strings.ToLower(someExemption), func(c client) string {
		return c.assigning().put(someExemption, exemption(ofSet, "")).at("id")
	}},
	"ExemptionReferenceCaseCounts": {"201", "400", exempting(`"policyDefinitionReferenceIds":["TLS"]`)},
	"PastExpiryRefused":            {"201", "400", exempting(`"expiresOn":"2020-01-01T00:00:00Z"`)},
	"ExpiryOffsetRefused":          {"201", "400", exempting(`"expiresOn":"2099-01-01T00:00:00+01:00"`)},
	"GroupExemptionListIsShallow": {"e", "", func(c client) string {
		return c.assigning().creating(someExemption, exemption(ofSet, "")).get(groupA + exemptions).at("value.*.name")
	}},

	"RemediationDefaultsFilledIn": {absent, "500", func(c client) string { return c.remediating().get(someTask).at("properties.resourceCount") }},
	"RemediationAssignmentFixed": {"200", "400", func(c client) string {
		return c.remediating().put(someTask, remediation(ofSet, `"policyDefinitionReferenceId":"tls"`)).outcome()
	}},
	"RemediationTargetUnchecked": {"400", "201", func(c client) string { return c.put(someTask, remediation(ofSet, "")).outcome() }},
	"RemediationGoesWithAssignment": {"200", "404", func(c client) string {
		c.remediating().RemovePolicy(ofDefinition)
		return c.get(someTask).outcome()
	}},
	"FailedRemediationIsComplete": {"Failed", "Complete", func(c client) string {
		c.creating(ofDefinition, withIdentity(assignment(armsim.VersionedPolicy, ""), `{"type":"SystemAssigned"}`))
		c.SetNonCompliant(armsim.NonCompliantResource{ID: resourceGroup, AssignmentID: ofDefinition})
		return c.creating(someTask, remediation(ofDefinition, "")).get(someTask).at("properties.provisioningState")
	}},
	"MissingRemediationIsResourceNotFound": {"RemediationNotFound", "ResourceNotFound", func(c client) string { return c.get(someTask).at("error.code") }},

	"LockIDsRecased": {resourceGroup + locks + "/l", subscription + "/resourcegroups/Apps" + locks + "/l", func(c client) string {
		return c.put(resourceGroup+locks+"/l", `{"properties":{"level":"ReadOnly"}}`).at("id")
	}},
	"ReadOnlyLockStopsMove": {"200", "409", func(c client) string {
		c.AddLock(armsim.ManagementLock{Scope: subscription, Level: armsim.ReadOnly})
		return c.put(groupA2+subscription, "").outcome()
	}},
}

// A provider test that passes with a switch on proves nothing if the switch does nothing.
func TestEveryGuessChangesTheAnswer(t *testing.T) {
	t.Parallel()
	for _, field := range reflect.VisibleFields(reflect.TypeFor[armsim.Behaviour]()) {
		if len(field.Index) == 1 {
			continue // Only the guesses are embedded.
		}
		g, probed := guesses[field.Name]
		if !probed {
			t.Errorf("%s has no probe", field.Name)
			continue
		}
		for on, want := range map[bool]string{false: g.off, true: g.on} {
			t.Run(field.Name+"="+strconv.FormatBool(on), func(t *testing.T) {
				var behaviour armsim.Behaviour
				reflect.ValueOf(&behaviour).Elem().FieldByIndex(field.Index).SetBool(on)
				equal(t, "the answer", g.probe(start(t, behaviour)), want)
			})
		}
	}
}
