package archetype_test

import (
	"fmt"
	"testing"
)

func TestPlacedPoliciesAreChecked(t *testing.T) {
	t.Parallel()
	const typo = `{"name": "X", "properties": {"policyRule": {"if": {"allOf": [{"field": "name", "notEqual": "a"}]}, "then": {"effect": "denny"}}}}`
	placing := func(list, file, text string) files {
		return files{file: text, "archetype_extension_x.json": fmt.Sprintf(`{"extend_top": {%q: ["X"]}}`, list)}
	}
	ports := func(values string) string { return `{"lab": {"parameters": {"Deny-Ports": ` + values + `}}}` }
	runScenarios(t, map[string]scenario{
		"a rule": {
			custom: placing("policy_definitions", "policy_definition_x.json", typo),
			problems: []string{
				`error: *policy_definition_x.json: properties.policyRule.if.allOf[0].notEqual: *Did you mean "notEquals"?`,
				`warning: *policy_definition_x.json: properties.policyRule.then.effect: *Did you mean "deny"?`,
			},
		},
		"a rule that no archetype places": {custom: files{"policy_definition_x.json": typo}},
		"a declaration": {
			custom:   placing("policy_definitions", "policy_definition_x.json", definitionFile("X", `"parameters": {"p": {"type": "Int"}},`)),
			problems: []string{`error: *properties.parameters.p.type: *Did you mean "Integer"?`},
		},
		"a set": {
			custom: placing("policy_set_definitions", "policy_set_definition_x.json", `{"name": "X", "properties": {
				"parameters": {"p": {"type": "String", "defaultValue": "22", "maxLength": 2}},
				"policyDefinitions": [{"policyDefinitionId": "${root_scope_resource_id}`+definitions+`Ports", "parameters": {"ports": {"value": "[parameters('p')]"}}}]}}`),
			problems: []string{
				`error: *properties.parameters.p.maxLength: `,
				`error: *properties.policyDefinitions[0].parameters.ports: The parameter "ports" has the type Array, but is given a string.`,
			},
		},
		"an override": {
			overrides: ports(`{"ports": "22", "effect": true}`),
			problems: []string{
				`error: overrides: lab.parameters.Deny-Ports.ports: The parameter "ports" has the type Array, but is given a string.`,
				`warning: overrides: lab.parameters.Deny-Ports.effect: The parameter "effect" has the type String, but is given a boolean.`,
			},
		},
		"a late value": {overrides: ports(`{"ports": "{{late:ports}}"}`)},
	})
}
