package archetype_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

func failOnPlaceholders(_ *testing.T, in *archetype.Input) { in.FailOnPlaceholders = true }

// alerts is a library in the manner of AMBA: its assignment leaves empty each value that a default value can fill.
var alerts = assigning("new.alz_policy_assignment.yaml", `
name: New
properties:
  policyDefinitionId: `+groupID+`placeholder`+sets+`Alerts
  parameters: {webhooks: {value: []}, identity: {value: ""}, regions: {value: []}, team: {value: ""}, zone: {value: placeholder}}`, files{
	"archetype_extension_set.json": `{"extend_top": {"policy_set_definitions": ["Alerts"]}}`,
	"alerts.alz_policy_set_definition.yaml": `
name: Alerts
properties:
  parameters:
    webhooks: {type: Array, defaultValue: [ ]}
    identity: {type: String, defaultValue: ""}
    regions: {type: Array}
    team: {type: String, defaultValue: platform}
    zone: {type: String}
    zoneGroup: {type: String, defaultValue: ""}
    zoneRegion: {type: String, defaultValue: changeme}
  policyDefinitions:
    - policyDefinitionId: ` + builtIn + `
      parameters:
        all: {value: ["[parameters('webhooks')]", "[parameters('identity')]", "[parameters('regions')]", "[parameters('team')]"]}
        zone: {value: "[if(empty(parameters('zoneGroup')), parameters('zone'), concat(parameters('zoneGroup'), parameters('zoneRegion')))]"}`,
	"alz_policy_default_values.yaml": `
defaults:
  - {default_name: webhooks, policy_assignments: [{policy_assignment_name: New, parameter_names: [webhooks]}]}
  - {default_name: identity, policy_assignments: [{policy_assignment_name: New, parameter_names: [identity]}]}
  - {default_name: regions, policy_assignments: [{policy_assignment_name: New, parameter_names: [regions]}]}
  - {default_name: team, policy_assignments: [{policy_assignment_name: New, parameter_names: [team]}]}
  - {default_name: zone_group, policy_assignments: [{policy_assignment_name: New, parameter_names: [zoneGroup]}]}
  - {default_name: zone_region, policy_assignments: [{policy_assignment_name: New, parameter_names: [zoneRegion]}]}`,
})

func TestDefaultValues(t *testing.T) {
	t.Parallel()
	const all = `{"regions": ["westeurope"], "team": "ops", "zone_group": "dns", "zone_region": "westeurope"}`
	runScenarios(t, map[string]scenario{
		"an empty value that is the definition's default is a choice": {custom: alerts, check: func(t *testing.T, r *archetype.Result) {
			equal(t, r.UnresolvedPlaceholders["lab/New"], []string{"regions", "team", "zone"})
		}},
		"one error lists the keys to set": {custom: alerts, adjust: failOnPlaceholders, problems: []string{
			"error: *: 2 assignments would be enforced with a placeholder.\n\nSet these keys of policy_default_values:\n" +
				"  - regions, for New\n  - team, for New\n  - zone_group, for New\n  - zone_region, for New\n\nTo do without",
		}},
		"those keys are enough": {custom: alerts, adjust: failOnPlaceholders, defaults: all},
		"a key cannot mend an override": {
			custom: alerts, adjust: failOnPlaceholders, defaults: all,
			overrides: `{"lab": {"parameters": {"New": {"team": "replace_me"}}, "not_scopes": {"New": ["00000000-0000-0000-0000-000000000000"]}}}`,
			problems:  []string{"error: *: An assignment would be enforced with a placeholder.\n\nGive these a real value in overrides or template_variables:\n  - lab/New: not_scopes, team\n"},
		},
		"what is not enforced needs no value": {custom: alerts, adjust: failOnPlaceholders, overrides: `{"lab": {"exclude": ["New"]}, "zones": {"enforcement_mode": {"New": false}}}`},
		"a later library adds to a default value": {
			custom: assigning("policy_assignment_new.json", assignmentFile("New", builtIn, ""), defaultsFile("Deny-Ports", "ports")),
			later:  defaultsFile("New", "open"), defaults: `{"chosen": [22]}`,
			check: func(t *testing.T, r *archetype.Result) {
				hasParameters("lab/Deny-Ports", `{"effect":{"value":"Deny"},"ports":{"value":[22]}}`)(t, r)
				hasParameters("lab/New", `{"open":{"value":[22]}}`)(t, r)
			},
		},
	})
}
