package archetype_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

const readerGUID = "acdd72a7-3385-48ef-bd42-f606fba81ae7"

func extendZone(config string) string { return `{"extend_zone": {"archetype_config": ` + config + `}}` }

func granting(role, principal string) string {
	return extendZone(`{"access_control": {"` + role + `": ["` + principal + `"]}}`)
}

func TestFileNamesNeverSettleAConflict(t *testing.T) {
	t.Parallel()
	versioned := func(version string) string { return definitionFile("X", `"version": "`+version+`",`) }
	scenarios := map[string]scenario{
		"a version against none, in JSON and YAML": {
			custom:   files{"policy_definition_a.json": versioned("2.0.0"), "policy_definition_b.yaml": definitionFile("X", "")},
			problems: []string{`error: *policy_definition_b.yaml: *also defined in`},
		},
		"extensions that spell one role in two ways": {
			custom:   files{"archetype_extension_a.json": granting("Ops", alice), "archetype_extension_b.json": granting("[CONTOSO] Ops", bob)},
			problems: []string{`error: *archetype_extension_b.json*"Ops" in *archetype_extension_a.json both mean one role`},
		},
		"extensions that disagree only below the top group": {
			custom: files{
				"archetype_extension_a.json": extendZone(`{"parameters": {"Deny-Ports": {"effect": "${current_scope_id}"}}}`),
				"archetype_extension_b.json": extendZone(`{"parameters": {"Deny-Ports": {"effect": "contoso"}}}`),
			},
			problems: []string{`error: *archetype_extension_b.json*disagree about parameters.deny-ports.effect`},
		},
		"two metadata files": {
			custom:   files{"alz_library_metadata.json": `{"dependencies": [{"path": "platform/alz"}]}`, "alz_library_metadata.yaml": "name: mine"},
			problems: []string{`error: *alz_library_metadata.yaml: *alz_library_metadata.json is this library's metadata too`},
		},
	}
	for position := range 3 {
		library := files{}
		for i := range 3 {
			library[fmt.Sprint("policy_definition_", i, ".json")] = versioned("1.0.0")
		}
		library[fmt.Sprint("policy_definition_", position, ".json")] = versioned("2.0.0")
		scenarios[fmt.Sprint("twins, and a higher version in file ", position)] = scenario{
			custom: library, problems: []string{"error: *also defined in", "warning: *higher version", "warning: *higher version"},
		}
	}
	runScenarios(t, scenarios)
}

func TestInputThatWouldChangeNothing(t *testing.T) {
	t.Parallel()
	revoking := func(role string) string { return `{"lab": {"access_control": {"` + role + `": []}}}` }
	readers := files{"archetype_extension_a.json": granting("Reader", alice)}
	const sixLevels = `{"a": {}, "b": {"parent": "a"}, "c": {"parent": "b"}, "d": {"parent": "c"}, "e": {"parent": "d"}, "f": {"parent": "e"}}`
	runScenarios(t, map[string]scenario{
		"revoking a misspelt role": {
			custom: readers, overrides: revoking("Readers"),
			problems: []string{`warning: overrides: lab.access_control.Readers: This takes no access away: *assigns "Reader"`},
		},
		"revoking by GUID what was granted by name": {
			custom: readers, overrides: revoking(readerGUID),
			problems: []string{`warning: overrides: lab.access_control.` + readerGUID + `: This takes no access away`},
		},
		"an empty list for an unrelated role is fine": {custom: readers, overrides: revoking("Contributor")},
		"settings for what an earlier library excluded": {
			custom:   files{"archetype_exclusion_a.json": `{"exclude_zone": {"policy_assignments": ["Deny-Ports"]}}`},
			later:    files{"archetype_extension_a.json": extendZone(portsOff)},
			problems: []string{`warning: *later/archetype_extension_a.json*archetype_exclusion_a.json excludes the assignment "Deny-Ports"`},
		},
		"excluding what an earlier library set is fine": {
			custom: files{"archetype_extension_a.json": extendZone(portsOff)},
			later:  files{"archetype_exclusion_a.json": `{"exclude_zone": {"policy_assignments": ["Deny-Ports"]}}`},
		},
		"an excluded group on another branch": {
			overrides: `{"lab": {"not_scopes": {"Deny-Ports": ["contoso-zones"]}}}`,
			problems:  []string{`warning: overrides: lab.not_scopes.Deny-Ports[0]: This excludes nothing`},
		},
		"an excluded group below one of an archetype's groups is fine": {
			hierarchy: strings.TrimSuffix(baseHierarchy, "}") + `, "bench": {"parent": "contoso-zones"}}`,
			overrides: `{"archetype:zone": {"not_scopes": {"Deny-Ports": ["bench"]}}}`,
		},
		"a default that names no parameter": {
			custom:   files{"alz_policy_default_values.yaml": "defaults: [{default_name: x, policy_assignments: [{policy_assignment_name: Regions}]}]"},
			problems: []string{`error: *policy_assignments[0].parameter_names: Name at least one`},
		},
		"an ALZ assignment's own location": {
			custom:   files{"a.alz_policy_assignment.yaml": "{name: A, location: eastus, properties: {policyDefinitionId: " + builtIn + "}}"},
			problems: []string{`warning: *a.alz_policy_assignment.yaml: location: The location "eastus" is not used`},
		},
		"an ALZ role's own first scope": {
			custom:   files{"a.alz_role_definition.yaml": "{name: a, properties: {roleName: A, assignableScopes: [/subscriptions/" + subscription + "]}}"},
			problems: []string{`warning: *a.alz_role_definition.yaml: properties.assignableScopes[0]: *is not used`},
		},
		"a hidden library file": {
			custom:   files{".alz_policy_default_values.json": "{}", ".prettierrc.json": "{}", "archetype_definition_x.json": `{"x": {}}`},
			problems: []string{`warning: */.alz_policy_default_values.json: This was not loaded. Hidden files`},
		},
		"a group switched off with null": {hierarchy: `{"a": {}, "b": null}`, problems: []string{`error: hierarchy: b: A group cannot be null`}},
		"six levels below a parent": {
			hierarchy: sixLevels, adjust: func(_ *testing.T, in *archetype.Input) { in.ParentID = "above" },
			problems: []string{`error: hierarchy: f: With "above" above it*level 7`},
		},
		"six levels below the tenant root group are fine": {hierarchy: sixLevels, adjust: func(_ *testing.T, in *archetype.Input) { in.ParentID = subscription }},
	})
}

func TestValuesArriveAsMeant(t *testing.T) {
	t.Parallel()
	const header = "name: New\nproperties:\n  policyDefinitionId: " + builtIn + "\n"
	runScenarios(t, map[string]scenario{
		"an override in the alz provider's wrapping": {
			overrides: `{"lab": {"parameters": {"Deny-Ports": {"effect": "{\"value\":\"Audit\"}", "ports": "{\"value\":[{\"value\":1}]}"}}}}`,
			check:     hasParameters("lab/Deny-Ports", `{"effect":{"value":"Audit"},"ports":{"value":[{"value":1}]}}`),
		},
		"an override in Azure's wrapping": {
			overrides: `{"lab": {"parameters": {"Deny-Ports": {"effect": {"value": "Audit"}}}}}`,
			problems: []string{
				`warning: overrides: lab.parameters.Deny-Ports.effect: *written bare`,
				`error: overrides: lab.parameters.Deny-Ports.effect: *has the type String, but is given an object`,
			},
		},
		"an alias of the scope": {
			custom: assigning("policy_assignment_new.yaml", header+"  scope: &here ${current_scope_resource_id}\n  parameters: {p: {value: *here}}"),
			check:  hasParameters("lab/New", `{"p":{"value":"`+groupID+`lab"}}`),
		},
		"a YAML tag": {
			custom:   assigning("policy_assignment_new.yaml", header+"  parameters:\n    p:\n      value: !include ports.yaml"),
			problems: []string{`error: *policy_assignment_new.yaml: *line 6: the tag !include`},
		},
	})
}
