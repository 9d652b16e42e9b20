package policy_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func ruleOf(condition, then string) string {
	return fmt.Sprintf("jsonencode({ if = %s, then = %s })", condition, then)
}

func auditing(condition string) arguments {
	return arguments{"policy_rule": ruleOf(condition, `{ effect = "audit" }`)}
}

func declaring(declaration string) arguments {
	return arguments{
		"policy_rule": ruleOf(`{ value = "[parameters('p')]", equals = "x" }`, `{ effect = "audit" }`),
		"parameters":  "jsonencode({ p = " + declaration + " })",
	}
}

func TestABrokenRuleOrDeclarationFailsThePlan(t *testing.T) {
	result := start(t).planChecks(errorsOf, []check{
		{"definition", `if.allOf[0].notEqual: "notEqual" is not a key of a condition. Did you mean "notEquals"?`, auditing(`{ allOf = [{ field = "name", notEqual = "x" }] }`)},
		{"definition", "then.details: The effect modify needs details", arguments{"policy_rule": ruleOf(`{ value = 1, equals = 1 }`, `{ effect = "modify" }`)}},
		{"definition", `remove one "["`, arguments{
			"policy_rule": ruleOf(`{ value = 1, equals = 1 }`, `{ effect = "[[parameters('p')]" }`), "parameters": `jsonencode({ p = { type = "String" } })`,
		}},
		{"definition", `p.type: "Int" is not a parameter type. Did you mean "Integer"?`, declaring(`{ type = "Int" }`)},
		{"definition", "has the type Array, but its default is a string", declaring(`{ type = "Array", defaultValue = "hunter2" }`)},
		{"definition", "p.maxValue", declaring(`{ type = "Integer", maxValue = 9 }`)},
		{"set_definition", "p.maxValue", arguments{"parameters": `jsonencode({ p = { type = "Integer", maxValue = 9 } })`}},
		{"definition", "", arguments{
			"mode": `"Microsoft.Kubernetes.Data"`, "policy_rule": ruleOf(`{ value = 1, equals = 1 }`, `{ effect = "deny", details = { values = { a = "[0-9]" } } }`),
		}},
	})
	if strings.Contains(fmt.Sprint(everyDiagnostic(result)), "hunter2") {
		t.Errorf("a default is repeated:\n%s", result.Output)
	}
}

func TestDoubtfulRulesAndValuesWarn(t *testing.T) {
	f := start(t)
	if err := f.tenant.LoadAliases([]byte(`{"My.Things/a": {"My.Things/a/size": "properties.size"}, "My.Secrets/a": {"My.Secrets/a/b": "b"}}`)); err != nil {
		t.Fatal(err)
	}
	f.tenant.Inject(armsim.Fault{Path: "/providers/My.Secrets", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	f.put(platform+definitions+"tag", tagDefinition)
	f.put(platform+sets+"s", `{"properties":{"displayName":"Set","policyDefinitions":[
		{"policyDefinitionId":%q,"policyDefinitionReferenceId":"tag","parameters":{"tag":{"value":"a"}}}]}}`, platform+definitions+"tag")
	alias := func(name string) arguments { return auditing(`{ field = "` + name + `", exists = true }`) }
	passing := func(value string) string {
		return `jsonencode([{ policyDefinitionId = local.tag, parameters = { tag = { value = ` + value + ` } } }])`
	}
	denying := func(selectors string) arguments {
		return arguments{"policy_definition_id": `"` + platform + sets + `s"`, "parameters": "null", "overrides": "{\nvalue = \"Deny\"\n" + selectors + "\n}"}
	}
	f.planChecks(everyDiagnostic, []check{
		{"definition", `then.effect: The effect "denny" is not a known effect`, arguments{"policy_rule": ruleOf(`{ value = 1, equals = 1 }`, `{ effect = "denny" }`)}},
		{"definition", "", alias("my.things/A/SIZE")},
		{"definition", `if.field: Azure lists no alias "My.Things/a/sise". Did you mean "My.Things/a/size"?`, alias("My.Things/a/sise")},
		{"definition", "", alias("My.Secrets/a/x")},
		{"definition", "", alias("My.Secrets/a/y")},
		{"definition", "", alias("../subscriptions/a")},
		{"assignment", `"listOfAllowedLocations" has the type Array, but is given a string`, arguments{
			"policy_definition_id": `"` + allowedLocations + `"`, "parameters": `jsonencode({ listOfAllowedLocations = { value = "westeurope" } })`,
		}},
		{"set_definition", `"tag" has the type String, but is given an array`, arguments{"policy_definitions": passing(`["a"]`)}},
		{"set_definition", `"tag" has the type String, but the set's "p" has the type Array`, arguments{
			"policy_definitions": passing(`"[parameters('p')]"`), "parameters": `jsonencode({ p = { type = "Array" } })`,
		}},
		{"assignment", "", arguments{"overrides": `{ value = "audit" }`}},
		{"assignment", `Override 1: Its value is not a known effect. Did you mean "audit"?`, arguments{"overrides": `{ value = "Audti" }`}},
		{"assignment", `Override 1: The parameter "effect" does not allow its effect`, arguments{"overrides": `{ value = "Deny" }`}},
		{"assignment", `Override 1, for the reference "tag": `, denying(`selectors { in = ["TAG"] }`)},
		{"assignment", `Override 1, for the reference "tag": `, denying("")},
		{"assignment", "", denying(`selectors { not_in = ["TAG"] }`)},
	}).ExpectSuccess()
	f.expectNoRepeatedRead()
}

func TestARuleThatAzureHoldsNeverBlocksAPlan(t *testing.T) {
	f := start(t)
	const odd = `{"if":{"field":"name","newOperator":"x"},"then":{"effect":"audit"}}`
	f.put(platform+definitions+"odd", `{"properties":{"displayName":"Odd","mode":"All","policyRule":%s}}`, odd)
	f.Write(`
import {
  to = azscope_policy_definition.odd
  id = %q
}
resource "azscope_policy_definition" "odd" {
  name                = "odd"
  management_group_id = "Platform"
  display_name        = "Odd"
  mode                = "All"
  policy_rule         = %q
}`, platform+definitions+"odd", odd)
	f.Plan().ExpectEmpty().ExpectNoWarning()
	f.edit(`"Odd"`, `"Renamed"`)
	f.Plan().ExpectWarning("if.newOperator")
	f.edit("audit", "deny")
	f.TryPlan().ExpectError("if.newOperator")
}
