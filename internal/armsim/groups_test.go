package armsim_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func under(parent string) string {
	return `{"properties":{"details":{"parent":{"id":"` + parent + `"}}}}`
}

func TestAMissingGroupIsForbiddenEvenToAnOwner(t *testing.T) {
	c := start(t, armsim.Instant())
	const missing = groups + "/missing"
	c.get(missing).refused(403, "AuthorizationFailed",
		"does not have authorization to perform action 'Microsoft.Management/managementGroups/read' over scope '"+missing+"' or the scope is invalid.")
	for _, below := range []string{subscription, "/subscriptions", "/descendants", roleAssignments, roles, definitions + "/d", assignments + "/a"} {
		c.get(missing+below).refused(403, "AuthorizationFailed")
	}
	c.delete(missing).refused(403, "AuthorizationFailed")
	c.put(missing+subscription, "").refused(403, "AuthorizationFailed")
	c.put(missing+definitions+"/d", definition("")).refused(403, "AuthorizationFailed")
	c.get(missing+sets+"/s/versions/1.0.0").refused(404, "PolicySetDefinitionNotFound")
	c.holding(armsim.ReaderRole, groupA1).get(groupA2).refused(403, "AuthorizationFailed")
}

func TestACreateTakesEffectWhenItsOperationEnds(t *testing.T) {
	c := start(t, armsim.Behaviour{OperationTime: time.Hour, OperationRetryAfter: 10})
	const operation = management + "/operationResults/create"
	accepted := c.put(groups+"/new", under(groupA)).is(202).has("status", "NotStarted").has("id", groups+"/new").hasHeader("Retry-After", "10").
		hasHeader("Location", c.URL()+operation+"/managementGroups/new?api-version=2023-04-01")
	result, status := accepted.header.Get("Location"), accepted.header.Get("Azure-AsyncOperation")
	c.get(result).is(202)
	c.get(status).is(200).has("status", "Running")
	c.get(groups + "/new").is(403)

	c.Settle()
	c.get(status).is(200).has("status", "Succeeded")
	c.get(result).is(200).has("status", "Succeeded").has("properties.details.version", "1")
	c.get(groups+"/new").is(200).has("properties.displayName", "new").has("properties.details.parent.name", "A").has("properties.provisioningState", absent)
	c.get(groups+"/new"+roleAssignments+"?$filter=atScope()").has("value.*.properties.scope", list(root, groups+"/new")).
		has("value.1.properties.principalId", armsim.CallerID).has("value.1.properties.roleDefinitionId", roles+"/"+armsim.OwnerRole)
	equal(t, "role assignment history, which leaves out the creator's role assignment", len(c.RoleAssignmentHistory()), 0)
}

func TestADeleteTakesEffectWhenItsOperationEnds(t *testing.T) {
	c := start(t, armsim.Behaviour{OperationTime: time.Hour})
	c.put(groupA2+definitions+"/d", definition("")).is(201)
	status := c.URL() + management + "/operationResults/delete/asyncOperation/status/managementGroups/A2?api-version=2023-04-01"
	c.delete(groupA2).is(202).has("status", "NotStarted").hasHeader("Azure-AsyncOperation", status)
	c.get(groupA2).is(200)
	c.Settle()
	c.get(status).is(200).has("status", "Succeeded")
	c.get(groupA2).is(403)
	sequence(t, "policy objects", c.Policies())
}

func TestAGroupWithChildrenSurvivesADelete(t *testing.T) {
	c := start(t, armsim.Instant())
	c.delete(root).refused(400, "BadRequest", "root")
	c.delete(groupA).refused(400, "BadRequest", "has children")
	c.Adjust(func(b *armsim.Behaviour) { b.NonEmptyDeleteFailsLate = true })
	accepted := c.delete(groupA1).is(202)
	c.get(accepted.header.Get("Azure-AsyncOperation")).is(200).has("status", "Failed").has("error.code", "BadRequest")
	c.get(accepted.header.Get("Location")).refused(400, "BadRequest", "has children")
	equal(t, "groups", len(c.Groups()), 3)
}

func TestAGroupChangesInPlace(t *testing.T) {
	c := start(t, armsim.Instant())
	before := c.get(groupA2).is(200).has("properties.details.version", "1")
	equal(t, "an unchanged PUT", c.put(groupA2, under(groupA)).is(200).body, before.body)
	c.put(groupA2, `{"properties":{"displayName":"Two"}}`).is(200).has("properties.displayName", "Two").has("properties.details.version", "2")
	c.patch(groupA2, `{"parentGroupId":"`+groupA1+`"}`).is(200).
		has("properties.details.parent.id", groupA1).has("properties.displayName", "Two").has("properties.details.version", "3")
}

func TestTheHierarchyStaysATreeOfSixLevels(t *testing.T) {
	c := start(t, armsim.Instant())
	c.patch(groupA, `{"parentGroupId":"`+groupA1+`"}`).refused(400, "BadRequest", "under itself")
	c.patch(root, `{"parentGroupId":"`+groupA+`"}`).refused(400, "BadRequest", "root")
	c.put(groups+"/orphan", under(groups+"/missing")).refused(400, "BadRequest", lacksGroupWrite)
	parent := root
	for level := 1; level <= 6; level++ {
		next := fmt.Sprint(groups, "/L", level)
		c.put(next, under(parent)).is(202)
		parent = next
	}
	c.put(groups+"/L7", under(parent)).refused(400, "BadRequest", "6 levels")
	c.patch(groupA, `{"parentGroupId":"`+groups+`/L5"}`).refused(400, "BadRequest", "6 levels")
	c.patch(groupA, `{"parentGroupId":"`+groups+`/L4"}`).is(200)
}

func TestAnyoneCreatesGroupsUntilTheSettingsSayOtherwise(t *testing.T) {
	c := start(t, armsim.Instant())
	c.SetDefaultGroup("A2")
	nobody := c.holding("")
	nobody.put(groups+"/mine", "{}").is(202)
	nobody.get(groups+"/mine").is(200).has("properties.details.parent.name", "A2")
	nobody.put(groups+"/nested", under(groupA1)).refused(400, "BadRequest", lacksGroupWrite)
	c.patch(root+"/settings/default", `{"properties":{"requireAuthorizationForGroupCreation":true}}`).is(200).has("properties.defaultManagementGroup", "A2")
	nobody.put(groups+"/another", "{}").refused(400, "BadRequest", lacksGroupWrite)
	c.get(groupA + "/settings/default").is(400)
	c.delete(root + "/settings/default").is(200)
	nobody.put(groups+"/another", "{}").is(202)
}

func TestGroupNames(t *testing.T) {
	c := start(t, armsim.Instant())
	check := func(name string) answer {
		return c.post(management+"/checkNameAvailability", `{"name":"`+name+`"}`).is(200)
	}
	for name, reason := range map[string]string{
		"a-_(1).b": absent, strings.Repeat("n", 90): absent, "a1": "AlreadyExists",
		"": "Invalid", strings.Repeat("n", 91): "Invalid", "-a": absent, "a.": absent, "é": "Invalid",
	} {
		equal(t, "the reason for "+name, check(name).has("nameAvailable", fmt.Sprint(reason == absent)).at("reason"), reason)
	}
	const message = "The provided management group name 'a!' has these invalid characters: '!'. The name can only be an ASCII letter, digit, -, _, (, ), ."
	check("a!").has("message", message)
	c.put(groups+"/a!", "{}").refused(400, "BadRequest", message)
}

func TestExpandingAGroup(t *testing.T) {
	c := start(t, armsim.Instant())
	c.get(groupA).has("properties.children", absent)
	c.get(groupA+"?$expand=children").has("properties.children.*.name", "A1,A2").has("properties.children.0.children", absent)
	const deep = groupA + "?$expand=children&$recurse=true"
	c.get(deep).has("properties.children.0.children.0.id", subscription).has("properties.children.0.children.0.type", "/subscriptions")
	c.get(deep+"&$filter=children.childType ne Subscription").has("properties.children.*.children", list(absent, absent))
	c.get(groupA + "?$recurse=true").is(400)
	c.get(groupA1+"?$expand=path").has("properties.details.path.*.name", list(armsim.TenantID, "A"))
	c.get(groupA1+"?$expand=ancestors").has("properties.details.managementGroupAncestors.*", list("A", armsim.TenantID))
	c.get(subscription+"?$expand=ancestors").has("managementGroupAncestors.*", list("A1", "A", armsim.TenantID)).has("state", "Enabled")
}

func TestListingsOfTheHierarchyShowWhatTheCallerMayRead(t *testing.T) {
	c := start(t, armsim.Instant())
	const entities = management + "/getEntities"
	c.get(groupA+"/descendants").has("value.*.id", list(groupA1, groupA2, subscription)).has("value.*.properties.parent.id", list(groupA, groupA, groupA1))
	c.post(entities+"?$view=GroupsOnly", "").has("count", "4").has("value.0.properties.parent.id", "null").has("value.1.properties.numberOfDescendants", "3")
	c.post(entities+"?$filter=name eq '"+strings.ToUpper(guid)+"'", "").has("value.*.type", "/subscriptions").
		has("value.0.properties.parent.id", groupA1).has("value.0.properties.parentNameChain.*", list(armsim.TenantID, "A", "A1"))

	reader := c.holding(armsim.ReaderRole, groupA1)
	reader.get(groups).has("value.*.name", "A1").has("value.0.properties.details", absent)
	reader.get("/subscriptions").has("value.*.id", subscription)
	reader.post(entities, "").has("value.*.name", list("A1", guid)).has("value.*.properties.permissions", "view,view")
	c.holding(armsim.ReaderRole, subscription).post(entities, "").is(200).has("value", "[]")
}

func TestRemovingAGroupOutOfBandHandsItsChildrenUp(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour})
	c.AddGroup("child", "A1")
	c.creating(roleAssignmentAt(groupA1, 1), readerRoleAssignment).creating(groupA1+definitions+"/d", definition(""))
	c.RemoveGroup("A1")
	c.get(groupA1).is(403)
	c.get(groupA+"?$expand=children").has("properties.children.*.name", list("A2", "child", guid))
	sequence(t, "groups entered", c.Visited(guid), "A")
	equal(t, "role assignments and policy objects left in it", len(c.RoleAssignmentsAt(groupA1))+len(c.Policies()), 0)
}

func TestANewParentTakesTheRightToAssignRolesOnTheGroup(t *testing.T) {
	c := start(t, armsim.Instant()).holding(armsim.ManagementGroupContributorRole, root)
	c.patch(groupA2, `{"displayName":"Renamed"}`).is(200)
	c.put(groupA2, under(groupA1)).refused(400, "BadRequest", "write and delete on resources of type 'Microsoft.Authorization/roleAssignments'")
	c.alsoHolding(armsim.RBACAdministratorRole, groupA2).put(groupA2, under(groupA1)).is(200)
}
