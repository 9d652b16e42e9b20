package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const looseScope = subscription + "/resourceGroups/pond/disks/reed"

func assignmentOf(name, definitionID, more string) string {
	return fmt.Sprintf(`
resource "azscope_policy_assignment" %[1]q {
  name                 = %[1]q
  scope                = %[2]q
  policy_definition_id = %[3]q
  %[4]s
}
`, name, subscription, definitionID, more)
}

// addBuiltIn adds a built-in definition, or a version of one.
func (f fixture) addBuiltIn(id, properties string) {
	f.t.Helper()
	if err := f.tenant.AddBuiltIns(fmt.Sprintf(`{"id":%q,"properties":{"policyRule":%s,%s}}`, id, plainRule, properties)); err != nil {
		f.t.Fatal(err)
	}
}

func TestWhatAzureIsNotKnownToRefuseOnlyWarns(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.put(platform+definitions+"pods", `{"properties":{"displayName":"Pods","mode":"Microsoft.Kubernetes.Data","policyRule":%s}}`, plainRule)
	f.put(platform+sets+"s", `{"properties":{"displayName":"Set","policyDefinitions":[{"policyDefinitionId":%q,"policyDefinitionReferenceId":"pods"}]}}`, platform+definitions+"pods")
	message := func(target, more string) arguments {
		return arguments{"policy_definition_id": `"` + target + `"`, "parameters": "null", "non_compliance_message": "{\ncontent = \"No.\"\n" + more + "\n}"}
	}
	f.planChecks(everyDiagnostic, []check{
		{"definition", "is not All, Indexed", arguments{"mode": `"Everything"`}},
		{"definition", `policy_type is "BuiltIn"`, arguments{"policy_type": `"BuiltIn"`}},
		// Terraform would show only the first of two warnings with one summary.
		{"definition", "Microsoft.Kubernetes.Data.\n  - It has no policy_rule", arguments{"mode": `"Everything"`, "policy_rule": "null"}},
		{"definition", `"p" has no type`, arguments{
			"parameters": `jsonencode({ p = {} })`, "policy_rule": fmt.Sprintf("%q", strings.Replace(plainRule, `"x"`, `"[parameters('p')]"`, 1)),
		}},
		{"set_definition", `uses the parameter "x"`, arguments{
			"policy_definitions": `jsonencode([{ policyDefinitionId = local.tag, parameters = { tag = { value = "[parameters('x')]" } } }])`,
		}},
		{"set_definition", `group "audti", which no policy_definition_group block declares. Did you mean "audit"?`, arguments{
			"policy_definitions": `jsonencode([merge(local.reference, { groupNames = ["audti"] })])`, "policy_definition_group": `{ name = "audit" }`,
		}},
		{"set_definition", `"a" and "A" differ only in letter case`, arguments{
			"policy_definitions": `jsonencode([for id in ["a", "A"] : merge(local.reference, { policyDefinitionReferenceId = id })])`,
		}},
		{"assignment", "there is none", arguments{"identity": `{ type = "UserAssigned" }`, "location": `"uksouth"`}},
		{"assignment", "whose mode is Microsoft.Kubernetes.Data", message(platform+definitions+"pods", "")},
		{"assignment", "whose mode is Microsoft.Kubernetes.Data", message(platform+sets+"s", `policy_definition_reference_id = "pods"`)},
		{"assignment", "", message(platform+sets+"s", "")},
		{"assignment", "no such version as 1.*.*", arguments{"policy_definition_id": `"` + armsim.PreviewPolicy + `"`, "parameters": "null", "definition_version": `"1.*.*"`}},
	}).ExpectSuccess()
}

func TestLooseValuesAreSentAsWritten(t *testing.T) {
	f := start(t)
	// Version 1 is only a preview, and has a parameter that the latest lacks.
	const builtIn = definitions + "grown"
	f.addBuiltIn(builtIn, `"version":"1.0.0-preview","parameters":{"old":{"type":"String"}}`)
	f.addBuiltIn(builtIn, `"version":"2.0.0"`)
	f.Write(definitionOf("d", `policy_type = "NotSpecified"`) +
		setOf("policy_definition_reference {\n policy_definition_id = \""+builtIn+"\"\n version = \"2.*\"\n}") +
		assignmentOf("a", builtIn, `definition_version = "2.0"
		not_scopes = ["`+looseScope+`"]`) +
		assignmentOf("preview", builtIn, `definition_version = "1.*-preview"
		parameters = jsonencode({ old = { value = "x" } })`))
	applied := f.Apply().ExpectWarning("not_scopes is sent as written", looseScope)
	for _, warning := range applied.Warnings {
		if warning.Address != assignmentAddress {
			t.Errorf("unexpected %s", warning)
		}
	}
	f.expectStored(subscription+sets+"s", `"2.*"`)
	f.expectStored(subscription+assignments+"a", `"2.0"`, `"`+looseScope+`"`)
	var sent string
	for _, write := range f.tenant.Writes() {
		sent += write.Body
	}
	if !strings.Contains(sent, `"policyType":"NotSpecified"`) {
		t.Errorf("the policy type was not sent as written: %s", sent)
	}

	f.edit(`"2.*"`, `"2.*.*"`, `"2.0"`, `"2.0.*"`, `old =`, `older =`)
	f.Plan().ExpectChanges(all("update", "azscope_policy_assignment.preview")).ExpectWarning(`no parameter "older"`, `"old" has no default`)
}

func TestAnUpdateMayLeaveAParameterUnused(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	const declared = `parameters = jsonencode({ p = { type = "String", defaultValue = "x" } })`
	f.Write(setOf(declared, tagReference(`"[parameters('p')]"`)))
	f.Apply()

	f.edit(`"[parameters('p')]"`, `"fixed"`)
	f.Apply().ExpectChanges(all("update", setAddress)).ExpectNoWarning()
	f.edit(`"Set"`, `"Edited"`)
	f.Apply().ExpectChanges(all("update", setAddress)).ExpectNoWarning()
	f.expectStored(subscription+sets+"s", "Edited", "fixed", `"p":`)

	// Azure would refuse to create it again, so a replacement stops before its delete.
	f.TryApply("-replace="+setAddress).ExpectError("does not use:\n  - p", "Only an update in place")
	f.Apply("-destroy").ExpectChanges(all("delete", setAddress))
	f.expectGone(subscription + sets + "s")
}

func TestDoubtfulUpdatesOfParametersWarn(t *testing.T) {
	f := start(t)
	declared := func(name string) string {
		return replaced(t, definitionOf(name, `parameters = jsonencode({ p = { type = "String" } })`), `\"x\"`, `\"[parameters('p')]\"`)
	}
	f.Write(declared("retyped") + declared("unused"))
	f.Apply()
	f.Write(replaced(t, declared("retyped"), "String", "Integer") + replaced(t, declared("unused"), "[parameters('p')]", "x"))
	f.Plan().ExpectChanges(all("update", "azscope_policy_definition.retyped", "azscope_policy_definition.unused")).
		ExpectWarning("/retyped", `"p" changes from String to Integer`).ExpectWarning("/unused", "does not use: p")
}

func TestTheVersionThatAzureStampsOnAPreviewIsNotDoubted(t *testing.T) {
	t.Parallel()
	f := newFixture(t, armsim.Instant(), acctest.Options{})
	f.Write(assignmentOf("a", armsim.PreviewPolicy, `description = "First"`))
	f.Apply()
	f.edit("First", "Second")
	f.Apply().ExpectNoWarning()
	f.expectStored(subscription+assignments+"a", "Second", `"1.*.*"`)
}
