package armsim_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// The builders below take further properties as JSON fields, or nothing.
func joined(fields, more string) string {
	return "{" + strings.TrimSuffix(fields+","+more, ",") + "}"
}

func withProperties(fields, more string) string {
	return `{"properties":` + joined(fields, more) + `}`
}

// definition has a rule that uses the named parameters.
func definition(more string, used ...string) string {
	values := []string{`"x"`}
	for _, name := range used {
		values = append(values, `"[parameters('`+name+`')]"`)
	}
	return withProperties(`"policyRule":{"if":{"field":"name","in":[`+list(values...)+`]},"then":{"effect":"deny"}}`, more)
}

// declaring is a definition that declares and uses each parameter. A name that ends in "?" has a default.
func declaring(names ...string) string {
	var declarations, used []string
	for _, name := range names {
		name, optional := strings.CutSuffix(name, "?")
		used = append(used, name)
		declarations = append(declarations, fmt.Sprintf(`%q:%s`, name, joined(`"type":"String"`, map[bool]string{true: `"defaultValue":""`}[optional])))
	}
	return definition(`"parameters":{`+list(declarations...)+`}`, used...)
}

func reference(target, more string) string { return joined(`"policyDefinitionId":"`+target+`"`, more) }
func set(references, more string) string {
	return withProperties(`"policyDefinitions":[`+references+`]`, more)
}
func assignment(target, more string) string {
	return withProperties(`"policyDefinitionId":"`+target+`"`, more)
}

// passing gives one parameter a string.
func passing(name, value string) string {
	return fmt.Sprintf(`"parameters":{%q:{"value":%q}}`, name, value)
}

func TestAPolicyObjectsLifeAndStamps(t *testing.T) {
	const metadata = `"metadata":{"z":1,"createdOn":"never","a":2}`
	for collection, kind := range map[string]struct {
		body, notFound string
		update         int
	}{
		definitions: {definition(metadata), "PolicyDefinitionNotFound", 201},
		sets:        {set(reference(armsim.VersionedPolicy, ""), metadata), "PolicySetDefinitionNotFound", 200},
		assignments: {assignment(armsim.BaselineSet, metadata), "PolicyAssignmentNotFound", 201},
	} {
		t.Run(kind.notFound, func(t *testing.T) {
			c := start(t, armsim.Instant())
			path := groupA + collection + "/name"
			created := c.put(strings.ToLower(path), kind.body).is(201).has("id", strings.ToLower(groupA)+collection+"/name").
				has("properties.displayName", absent).has("properties.parameters", absent).has("systemData.createdByType", "Application")
			createdOn := created.at("properties.metadata.createdOn")
			if !regexp.MustCompile(`^20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{0,6}[1-9])?Z$`).MatchString(createdOn) {
				t.Errorf("createdOn is %q", createdOn)
			}
			created.has("properties.metadata", `{"z":1,"createdOn":"`+createdOn+`","a":2,"createdBy":"`+armsim.CallerID+`","updatedBy":null,"updatedOn":null}`)

			other := c.holding(armsim.ResourcePolicyContributorRole, groupA)
			updated := other.put(path, kind.body).is(kind.update).has("properties.metadata.createdOn", createdOn).
				has("properties.metadata.createdBy", armsim.CallerID).has("properties.metadata.updatedBy", other.caller.ObjectID).
				has("systemData.createdBy", armsim.CallerID).has("systemData.lastModifiedBy", other.caller.ObjectID)
			equal(t, "a read", c.get(path).is(200).body, updated.body)
			c.get(groupA+collection+"?$filter=atExactScope()").has("value", "["+updated.body+"]")

			equal(t, "the deleted object", c.delete(path).is(200).body, updated.body)
			equal(t, "the body of a second delete", c.delete(path).is(204).body, "")
			c.get(path).refused(404, kind.notFound, "'name' could not be found.")
		})
	}
}

func TestADefinitionIsEchoedWithAzuresDefaults(t *testing.T) {
	c := start(t, armsim.Instant())
	const rule = `{"if":{"value":"[parameters('P')]","in":[9007199254740993,1.0,null,"<&> ","[[parameters('no')]"]},"then":{"effect":"DENY"}}`
	c.put(groupA+definitions+"/d", withProperties(`"policyRule":`+rule, `"description":"","parameters":{"p":{"defaultValue":[],"metadata":{"extra":1},"type":"array"}}`)).is(201).
		has("properties.policyRule", rule).has("properties.parameters.p", `{"type":"array","metadata":{"extra":1},"defaultValue":[]}`).
		has("properties.description", "").has("properties.policyType", "Custom").has("properties.mode", "Indexed").
		has("properties.version", "1.0.0").has("properties.versions", `["1.0.0"]`)
}

func TestASetsReferencesGainIDsAndVersions(t *testing.T) {
	c := start(t, armsim.Instant())
	const path, references = groupA + sets + "/s", "properties.policyDefinitions."
	body := set(list(
		reference(armsim.VersionedPolicy, `"policyDefinitionReferenceId":""`),
		reference(armsim.VersionedPolicy, ""),
		reference(strings.ToLower(armsim.VersionedPolicy), `"policyDefinitionReferenceId":"old one","definitionVersion":"1.0.*",`+passing("legacyProtocol", "x")),
	), "")
	created := c.put(path, body).is(201).has(references+"*.definitionVersion", "2.*.*,2.*.*,1.0.*").
		has(references+"2.policyDefinitionId", strings.ToLower(armsim.VersionedPolicy)).has(references+"0.groupNames", absent)
	ids := created.at(references + "*.policyDefinitionReferenceId")
	if !regexp.MustCompile(`^\d{18,20},\d{18,20},old one$`).MatchString(ids) {
		t.Errorf("the reference IDs are %s", ids)
	}
	c.put(path, body).is(200).has(references+"*.policyDefinitionReferenceId", ids)
	c.get(path+"?$expand=LatestDefinitionVersion,EffectiveDefinitionVersion").
		has(references+"2.latestDefinitionVersion", "2.0.1").has(references+"2.effectiveDefinitionVersion", "1.0.0")
	changed := c.put(path, set(reference(armsim.VersionedPolicy, passing("effect", "Deny")), "")).is(200)
	differ(t, "the IDs for other parameters", changed.at(references+"0.policyDefinitionReferenceId"), created.at(references+"0.policyDefinitionReferenceId"))
}

func TestVersionsOfACustomDefinition(t *testing.T) {
	c := start(t, armsim.Instant())
	const path = groupA + definitions + "/d"
	c.put(path, definition(`"version":"2.0.1","displayName":"old"`)).is(201).has("properties.versions.*", "2.0.1")
	c.put(path+"/versions/2.10.0", definition(`"displayName":"new"`)).is(201).has("name", "2.10.0")
	c.get(path).has("properties.displayName", "new").has("properties.versions.*", "2.10.0,2.0.1")
	c.get(path+"/versions").has("value.*.properties.displayName", "new,old")
	c.delete(path + "/versions/2.10.0").is(200)
	c.get(path + "/versions/2.10.0").is(404)
	c.get(path+"/versions/2.0.1").is(200).has("properties.displayName", "old")
}

func withIdentity(body, identity string) string {
	return `{"location":"westeurope","identity":` + identity + `,` + body[1:]
}

func TestAnAssignmentsPutIsNotAFullReplacement(t *testing.T) {
	c := start(t, armsim.Instant())
	const path = resourceGroup + assignments + "/a"
	plain := assignment(armsim.BaselineSet, "")
	c.put(path, assignment(armsim.BaselineSet, passing("TLSEFFECT", "Deny"))).is(201).has("properties.parameters", `{"TLSEFFECT":{"value":"Deny"}}`).
		has("properties.enforcementMode", "Default").has("properties.definitionVersion", "1.*.*").has("properties.scope", resourceGroup).
		has("identity", absent).has("location", absent)
	first := c.put(path, withIdentity(assignment(armsim.BaselineSet, `"enforcementMode":"DoNotEnforce"`), `{"type":"SystemAssigned"}`)).is(201)
	principal := first.has("identity.tenantId", armsim.TenantID).at("identity.principalId")

	c.put(path, withIdentity(plain, "null")).is(201).has("properties.enforcementMode", "DoNotEnforce").
		has("identity.principalId", principal).has("properties.instanceId", first.at("properties.instanceId"))
	c.get(path+"?api-version=2023-04-01").is(200).has("properties.instanceId", absent)
	c.put(path, plain).refused(400, "InvalidLocationUpdate")
	c.patch(path, `{"properties":{"overrides":[]}}`).is(200).has("properties.overrides", "[]").has("identity.principalId", principal)
	c.patch(path, `{"properties":{"description":"x"}}`).refused(400, "InvalidRequestContent")

	c.put(path, withIdentity(plain, `{"type":"UserAssigned","userAssignedIdentities":{"/resourcegroups/x":{}}}`)).is(201).
		has("identity.principalId", absent).hasText(`"/resourcegroups/x":{"principalId":"`)
	c.put(path, withIdentity(plain, `{"type":"None"}`)).is(201).has("identity", absent).has("location", "westeurope")
}

func TestAnAssignmentsIdentityJoinsTheDirectoryLateAndLeavesWithIt(t *testing.T) {
	c := start(t, armsim.Behaviour{NewIdentityLag: time.Hour})
	const path = groupA + assignments + "/a"
	principal := c.put(path, withIdentity(assignment(armsim.BaselineSet, ""), `{"type":"SystemAssigned"}`)).is(201).at("identity.principalId")
	c.put(roleAssignmentAt(groupA, 1), roleAssignment(armsim.ReaderRole, principal)).refused(400, "PrincipalNotFound")
	c.Settle()
	c.put(roleAssignmentAt(groupA, 1), roleAssignment(armsim.ReaderRole, principal)).is(201).has("properties.principalType", "ServicePrincipal")
	c.delete(path).is(200)
	c.put(roleAssignmentAt(groupA1, 2), roleAssignment(armsim.ReaderRole, principal)).refused(400, "PrincipalNotFound")
}

func TestListingDefinitions(t *testing.T) {
	c := start(t, armsim.Instant())
	c.put(groupA+definitions+"/above", definition(`"metadata":{"category":"Mine"}`)).is(201)
	c.put(groupA2+definitions+"/aside", definition("")).is(201)
	c.put(subscription+definitions+"/own", definition("")).is(201)
	c.get(subscription+definitions).has("value.*.properties.policyType", strings.Repeat("BuiltIn,", 6)+"Custom,Custom")
	c.get(subscription+definitions+"?$filter=policyType eq 'Custom'").has("value.*.name", "above,own")
	c.get(subscription+definitions+"?$filter=category eq 'Mine'").has("value.*.name", "above")
	c.get(subscription+definitions+"?$filter=atExactScope()").has("value.*.name", "own")

	c.holding("").get(armsim.VersionedPolicy).is(200).has("systemData", absent).has("properties.metadata.createdBy", absent).has("properties.versions.*", "2.0.1,1.0.0")
	c.get(subscription+armsim.VersionedPolicy).refused(404, "PolicyDefinitionNotFound")
}

func TestListingAssignments(t *testing.T) {
	c := start(t, armsim.Instant())
	for _, path := range []string{groupA + assignments + "/above", groupA2 + assignments + "/aside", subscription + assignments + "/own"} {
		c.put(path, assignment(armsim.BaselineSet, "")).is(201)
	}
	c.put(resourceGroup+assignments+"/below", assignment(armsim.VersionedPolicy, "")).is(201)
	c.get(subscription+assignments).has("value.*.name", "above,own,below")
	c.get(subscription+assignments+"?$filter=atScope()").has("value.*.name", "above,own")
	c.get(subscription+assignments+"?$filter=atExactScope()").has("value.*.name", "own")
	c.get(groupA+assignments+"?$filter=policyDefinitionId eq '"+armsim.VersionedPolicy+"'").has("value.*.name", "below")
	c.get(groupA + assignments).is(400)
}

func TestEditingPolicyOutOfBand(t *testing.T) {
	c := start(t, armsim.Instant())
	const path = groupA + definitions + "/d"
	c.put(path, definition(`"description":"x"`)).is(201)
	must(t, c.EditPolicy(path, `"audit"`, "properties", "policyRule", "then", "effect"))
	must(t, c.EditPolicy(path, "", "properties", "description"))
	failsWith(t, c.EditPolicy(path, `"explode"`, "properties", "policyRule", "then", "effect"), "InvalidPolicyRule")
	c.get(path).has("properties.policyRule.then.effect", "audit").has("properties.description", absent).has("properties.metadata.updatedBy", armsim.OtherCallerID)
	c.RemovePolicy(path)
	c.get(path).is(404)
}

func TestAUserAssignedIdentityTakesTheRightToAssignIt(t *testing.T) {
	const identity = resourceGroup + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/i"
	c := start(t, armsim.Instant()).holding(armsim.ResourcePolicyContributorRole, root)
	body := withIdentity(assignment(armsim.BaselineSet, ""), `{"type":"UserAssigned","userAssignedIdentities":{"`+identity+`":{}}}`)
	c.put(someAssignment, body).refused(403, "LinkedAuthorizationFailed", "userAssignedIdentities/assign/action", "linked scope(s) '"+identity+"'")
	c.alsoHolding(armsim.ManagedIdentityOperatorRole, identity).put(someAssignment, body).is(201)
}

func TestOnlyAnUpdateMayLeaveASetsParameterUnused(t *testing.T) {
	c := start(t, armsim.Instant())
	const declared = `"parameters":{"a":{"type":"String"}}`
	unused := set(reference(armsim.VersionedPolicy, ""), declared)
	c.put(someSet, unused).refused(400, "UnusedPolicyParameters",
		"The policy set 's' has defined parameters 'a' which are not used in referenced policy definitions.")
	c.creating(someSet, set(reference(armsim.RequireTagPolicy, passing("tagName", "[parameters('a')]")), declared)).put(someSet, unused).is(200)
}
