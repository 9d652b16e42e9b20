package armsim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

type refusal struct{ body, code, message string }

// refusesEach checks that each body gets a 400 and changes nothing at the path.
func (c client) refusesEach(path string, refusals []refusal) {
	c.t.Helper()
	before := c.get(path).body
	for _, r := range refusals {
		c.put(path, r.body).refused(400, r.code, r.message)
	}
	equal(c.t, "the object after the refusals", c.get(path).body, before)
}

func TestRefusedDefinitions(t *testing.T) {
	c := start(t, armsim.Instant())
	const invalid = "InvalidCreatePolicyDefinitionRequest"
	var many []string
	for n := range 21 {
		many = append(many, fmt.Sprint("p", n))
	}
	c.refusesEach(groupA+definitions+"/d", []refusal{
		{definition(`"parameters":{"a":{"type":"String"}}`), "UnusedPolicyParameters", "The policy d has defined parameters 'a' which are not used in the policy rule."},
		{definition("", "a"), "InvalidPolicyParameters", "The policy 'd' has undefined parameter 'a' which is used in the policy rule."},
		{definition(`"parameters":{"a":{"type":"String","hint":1}}`, "a"), "InvalidRequestContent", "Could not find member 'hint' on object of type 'PolicyParameterDefinition'"},
		{definition(`"parameters":{"a":{"type":"Text"}}`, "a"), "InvalidPolicyParameterType", "'Text'"},
		{declaring(many...), invalid, "the limit is '20'"},
		{`{"properties":{"policyRule":{"then":{"effect":"deny"}}}}`, "InvalidPolicyRule", "Failed to parse policy rule"},
		{`{"properties":{"policyRule":"{}"}}`, "InvalidRequestContent", "could not be deserialized"},
		{definition(`"mode":"Some"`), invalid, "'Some'"},
		{definition(`"displayName":"` + strings.Repeat("é", 129) + `"`), invalid, "'128'"},
		{definition(`"description":"` + strings.Repeat("x", 513) + `"`), invalid, "'512'"},
		{definition(`"metadata":{"k":"` + strings.Repeat("x", 1025) + `"}`), invalid, "'1024'"},
	})
	c.put(groupA+definitions+"/d", definition(`"displayName":"`+strings.Repeat("é", 128)+`"`)).is(201)
	c.put(groupA+definitions+"/twenty", declaring(many[:20]...)).is(201)
	c.put(groupA+definitions+"/huge", definition("")+strings.Repeat(" ", 1<<20)).is(413)
	c.put(resourceGroup+definitions+"/d", definition("")).is(400)
}

func TestADeploymentsTemplateHasParametersOfItsOwn(t *testing.T) {
	c := start(t, armsim.Instant())
	copied := withProperties(`"policyRule":`+c.get(armsim.DeployLogsPolicy).at("properties.policyRule"), `"parameters":{"logAnalytics":{"type":"String"},"effect":{"type":"String"}}`)
	c.put(groupA+definitions+"/d", copied).is(201).hasText("[parameters('workspace')]")
}

func TestParametersCanOnlyBeAddedAndOnlyWithADefault(t *testing.T) {
	c := start(t, armsim.Instant())
	const path, code = groupA + definitions + "/d", "InvalidPolicyParameterUpdate"
	c.put(path, declaring("a", "b")).is(201)
	c.refusesEach(path, []refusal{
		{declaring("a"), code, "The existing policy has '2' parameter(s) which is greater than the count of parameter(s) '1' in the policy being added."},
		{declaring("a", "c?"), code, "parameter(s) 'b' were not found"},
		{declaring("a", "b", "c"), code, "The policy contains new parameter(s) 'c' which are not present in the existing policy and have no default value."},
	})
	c.put(path, declaring("a", "b", "c?")).is(201)

	using := func(name string) string {
		return set(reference(armsim.RequireTagPolicy, passing("tagName", "[parameters('"+name+"')]")), `"parameters":{"`+name+`":{"type":"String"}}`)
	}
	c.put(groupA+sets+"/s", using("a")).is(201)
	c.refusesEach(groupA+sets+"/s", []refusal{
		{using("b"), "InvalidPolicySetParameterUpdate", "The existing policy set parameter(s) 'a' were not found in the policy set being updated."},
		{set(reference(armsim.VersionedPolicy, ""), ""), "InvalidPolicySetParameterUpdate", "cannot be removed"},
	})
}

func TestRefusedSets(t *testing.T) {
	c := start(t, armsim.Instant())
	const invalid, tls = "InvalidCreatePolicySetDefinitionRequest", armsim.VersionedPolicy
	c.put(groupA1+definitions+"/below", definition("")).is(201)
	named := reference(tls, `"policyDefinitionReferenceId":"r"`)
	c.refusesEach(groupA+sets+"/s", []refusal{
		{set("", ""), invalid, "The policy set definition 's' create request is invalid. At least one policy definition must be referenced."},
		{set(reference(armsim.BaselineSet, ""), ""), invalid, "must be of type 'Microsoft.Authorization/policyDefinitions'"},
		{set(reference(tls, passing("legacyProtocol", "x")), ""), "UndefinedPolicyParameter", "is attempting to assign the parameter(s) 'legacyProtocol'"},
		{set(reference(tls, passing("effect", "deny")), ""), "PolicyParameterValueNotAllowed", "version 2.0.1'. The allowed values are 'Audit, Deny, Disabled'."},
		{set(reference(tls, passing("effect", "[parameters('e')]")), `"parameters":{"e":{"type":"String","defaultValue":"Modify"}}`), "InvalidPolicyParameters", "could not be parameterized"},
		{set(reference(armsim.RequireTagPolicy, ""), ""), "MissingPolicyParameter", "'tagName'"},
		{set(reference(tls, `"definitionVersion":""`), ""), invalid, "no version ''"},
		{set(reference(tls, `"definitionVersion":"3.*.*"`), ""), invalid, "no version '3.*.*'"},
		{set(reference(tls, `"groupNames":["g"]`), ""), invalid, "group 'g'"},
		{set(named, `"policyDefinitionGroups":[{"name":"g","additionalMetadataId":""}]`), invalid, "additionalMetadataId"},
		{set(list(named, named), ""), invalid, "more than once"},
		{set(strings.Repeat(named+",", 1000)+named, ""), invalid, "the limit is '1000'"},
		{set(reference(groupA1+definitions+"/below", ""), ""), invalid,
			"Policy definitions should be specified only at or above the policy set definition's scope. The following policy definitions are invalid: 'below'."},
		{set(reference(definitions+"/missing", ""), ""), "PolicyDefinitionNotFound", "could not be found"},
	})
	c.put(groupA+sets+"/s", set(named, `"policyDefinitionGroups":[{"name":"unused"}]`)).is(201)
}

func TestRefusedAssignments(t *testing.T) {
	c := start(t, armsim.Instant())
	const path, invalid, baseline = groupA1 + assignments + "/a", "InvalidCreatePolicyAssignmentRequest", armsim.BaselineSet
	c.put(groupA2+definitions+"/aside", definition("")).is(201)
	c.refusesEach(path, []refusal{
		{assignment(baseline, passing("x", "y")), "UndefinedPolicyParameter", "The policy assignment 'a' has the parameter(s) 'x' which are not defined"},
		{assignment(baseline, passing("tlsEffect", "audit")), "PolicyParameterValueNotAllowed", "The value 'audit' is not allowed for policy parameter 'tlsEffect'"},
		{assignment(groupA2+definitions+"/aside", ""), invalid, "The policy definition specified in policy assignment 'a' is out of scope."},
		{assignment(armsim.InheritTagPolicy, passing("tagName", "t")), "ResourceIdentityRequired", "when assigning 'Modify' policy definitions"},
		{assignment(baseline, `"nonComplianceMessages":[{"message":"m","policyDefinitionReferenceId":"r"}]`), invalid, "reference ID 'r'"},
		{assignment(baseline, `"enforcementMode":"Off"`), "InvalidRequestContent", "EnforcementMode"},
		{assignment(baseline, `"notScopes":[`+strings.Repeat(`"s",`, 400)+`"s"]`), invalid, "the limit is '400'"},
		{`{"identity":{"type":"SystemAssigned"},` + assignment(baseline, "")[1:], "LocationNotSpecified", "location"},
		{withIdentity(assignment(baseline, ""), `{"type":"UserAssigned","userAssignedIdentities":{"a":{},"b":{}}}`), invalid, "at most one identity"},
	})
	c.put(path, assignment(baseline, "")).is(201)
	c.put(path, assignment(armsim.VersionedPolicy, "")).refused(400, "InvalidPolicyDefinitionIdUpdate", baseline)
}

func TestAnIdentityIsNeededForTheEffectThatResults(t *testing.T) {
	c := start(t, armsim.Instant())
	const target, path = groupA + sets + "/s", groupA + assignments + "/a"
	c.put(target, set(
		reference(armsim.DeployLogsPolicy, `"policyDefinitionReferenceId":"logs","parameters":{"logAnalytics":{"value":"w"},"effect":{"value":"[parameters('e')]"}}`),
		`"parameters":{"e":{"type":"String","defaultValue":"DeployIfNotExists"}}`)).is(201)
	disabling := func(reference string) string {
		return assignment(target, `"overrides":[{"kind":"policyEffect","value":"Disabled","selectors":[{"kind":"policyDefinitionReferenceId","in":["`+reference+`"]}]}]`)
	}
	c.put(path, assignment(target, "")).refused(400, "ResourceIdentityRequired", "'DeployIfNotExists'")
	c.put(path, disabling("other")).refused(400, "ResourceIdentityRequired")
	c.put(path, disabling("logs")).is(201)
	c.put(path, assignment(target, passing("e", "Disabled"))).is(201)
}

func TestPolicyNames(t *testing.T) {
	c := start(t, armsim.Instant())
	assign := func(scope, name string) answer {
		return c.put(scope+assignments+"/"+name, assignment(armsim.BaselineSet, ""))
	}
	assign(groupA, strings.Repeat("n", 24)).is(201)
	assign(groupA, strings.Repeat("n", 25)).refused(400, "InvalidPolicyAssignmentName", "length must not exceed '24' characters")
	assign(subscription, strings.Repeat("n", 64)).is(201)
	assign(subscription, "inner space %23").is(201).has("name", "inner space #")
	for _, name := range []string{strings.Repeat("n", 65), "a.b", "a%2Fb", "a%3F", "a%0A", "a "} {
		assign(subscription, name).refused(400, "InvalidPolicyAssignmentName")
	}
}

func TestWhatIsInUseCannotBeDeleted(t *testing.T) {
	c := start(t, armsim.Instant())
	const d, s, a = groupA + definitions + "/d", groupA + sets + "/s", resourceGroup + assignments + "/a"
	c.put(d, definition("")).is(201)
	c.put(s, set(reference(strings.ToUpper(d), ""), "")).is(201)
	c.put(a, assignment(s, "")).is(201)
	c.delete(d).refused(400, "InvalidDeletePolicyDefinitionRequest", "The policy definition 'd' cannot be deleted.")
	c.delete(s).refused(400, "InvalidDeletePolicySetDefinitionRequest",
		"It is referenced by the policy assignment '"+a+"'. Please delete all policy assignments referencing the policy.")
	sequence(t, "policy objects", c.Policies(), d, s, a)
	for _, path := range []string{a, s, d} {
		c.delete(path).is(200)
	}
}
