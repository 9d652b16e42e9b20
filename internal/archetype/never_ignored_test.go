package archetype_test

import (
	"path/filepath"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

const portsOff = `{"enforcement_mode": {"Deny-Ports": false}}`

// Each case is input that the CAF module drops without a word.
func TestInputThatCAFIgnores(t *testing.T) {
	t.Parallel()
	runScenarios(t, map[string]scenario{
		"override key with the prefix applies":   {overrides: `{"contoso-zones": ` + portsOff + `}`, check: unenforcedOn("contoso-zones")},
		"override key of a custom group applies": {overrides: `{"lab": ` + portsOff + `}`, check: unenforcedOn("lab")},
		"misspelt override key": {
			overrides: `{"zoness": ` + portsOff + `}`,
			problems:  []string{`error: overrides: zoness: *Did you mean "zones"?`},
		},
		"override key of a group that is not deployed": {
			overrides: `{"sandboxes": ` + portsOff + `}`,
			problems:  []string{`error: overrides: sandboxes: No group*Valid: contoso, contoso-zones, lab, root, zones.`},
		},
		"unknown attribute in an override": {
			overrides: `{"lab": {"enforcment_mode": {"Deny-Ports": false}}}`,
			problems:  []string{`error: overrides: lab.enforcment_mode: *Did you mean "enforcement_mode"?`},
		},
		"override of a built-in group that is redefined applies": {
			hierarchy: `{"contoso": {"archetypes": ["top"]}, "contoso-platform": {"parent": "contoso", "archetypes": ["zone"], "display_name": "Mine"}}`,
			overrides: `{"platform": ` + portsOff + `}`,
			check:     unenforcedOn("contoso-platform"),
		},
		"settings for an assignment that the group lacks": {
			overrides: `{"lab": {"parameters": {"Deny-Port": {"effect": "Audit"}}}, "root": ` + portsOff + `}`,
			problems: []string{
				`error: overrides: lab.parameters.Deny-Port: *Did you mean "Deny-Ports"?`,
				`error: overrides: root.enforcement_mode.Deny-Ports: The group "contoso" has no*assigned on "contoso-zones"`,
			},
		},
		"assignment name in another case applies": {overrides: `{"lab": {"enforcement_mode": {"deny-ports": false}}}`, check: unenforcedOn("lab")},
		"undeclared parameter": {
			overrides: `{"lab": {"parameters": {"Deny-Ports": {"efect": "Audit"}}}}`,
			problems:  []string{`error: overrides: lab.parameters.Deny-Ports.efect: *Did you mean "effect"?`},
		},
		"Effect over effect is one parameter": {
			overrides: `{"lab": {"parameters": {"Deny-Ports": {"Effect": "Audit"}}}}`,
			check:     hasParameters("lab/Deny-Ports", `{"effect":{"value":"Audit"}}`),
		},
		"Effect beside effect": {
			overrides: `{"lab": {"parameters": {"Deny-Ports": {"Effect": "Audit", "effect": "Deny"}}}}`,
			problems:  []string{`error: overrides: lab.parameters.Deny-Ports: "Effect" and "effect" are one name`},
		},
		"library folder that does not exist": {
			adjust: func(_ *testing.T, in *archetype.Input) {
				in.Libraries = append(in.Libraries, filepath.Join(filepath.Dir(in.Libraries[0]), "bases"))
			},
			problems: []string{`error: libraries: [1]: *cannot be opened*Did you mean "base"?`},
		},
		"file name and type in another case load": {
			custom: assigning("Policy_Assignment_New.JSON", `{"name": "New", "type": "microsoft.authorization/POLICYASSIGNMENTS", "properties": {"policyDefinitionId": "`+builtIn+`"}}`),
			check:  hasAssignments("Deny-Ports", "New"),
		},
		"file with the wrong extension or prefix": {
			custom: files{"policy_assignment_a.jsonc": "{}", "policy_asignment_b.json": "{}", "README.md": "", "archetype_definition_x.json": `{"x": {}}`},
			problems: []string{
				`warning: *policy_assignment_a.jsonc: This was not loaded*ends with .json`,
				`warning: *policy_asignment_b.json: This was not loaded*starts with policy_assignment_`,
			},
		},
		"wrong type": {
			custom:   files{"policy_assignment_a.json": `{"name": "A", "type": "Microsoft.Authorization/policyAssignment", "properties": {"policyDefinitionId": "` + builtIn + `"}}`},
			problems: []string{`error: *policy_assignment_a.json: type: *Did you mean "Microsoft.Authorization/policyAssignments"?`},
		},
		"extension and exclusion keys without the prefix": {
			custom: files{"archetype_extension_a.json": `{"zone": {}}`, "archetype_exclusion_a.json": `{"extend_zone": {}}`},
			problems: []string{
				`error: *archetype_extension_a.json: zone: *Did you mean "extend_zone"?`,
				`error: *archetype_exclusion_a.json: extend_zone: *Did you mean "exclude_zone"?`,
			},
		},
		"extension of an unknown archetype": {
			custom:   files{"archetype_extension_a.json": `{"extend_zones": {}}`},
			problems: []string{`error: *archetype_extension_a.json: extend_zones: *Did you mean "zone"?`},
		},
		"misspelt list name": {
			custom:   files{"archetype_extension_a.json": `{"extend_zone": {"policy_assignment": ["Regions"]}}`},
			problems: []string{`error: *archetype_extension_a.json: extend_zone.policy_assignment: *Did you mean "policy_assignments"?`},
		},
		"every top-level key of an archetype file is read": {
			custom:    files{"archetype_definition_two.json": `{"a": {}, "b": {"policy_assignments": ["Regions"]}}`},
			hierarchy: `{"lab": {"archetypes": ["a", "b"]}}`,
			check:     hasAssignments("Regions"),
		},
		"a JSON and a YAML extension both apply": {
			custom: assigning("policy_assignment_new.json", assignmentFile("New", builtIn, ""),
				files{"archetype_extension_b.yaml": "extend_zone:\n  policy_assignments: [Regions]"}),
			check: hasAssignments("Deny-Ports", "New", "Regions"),
		},
		"excluding a non-member": {
			custom:   files{"archetype_exclusion_a.json": `{"exclude_zone": {"policy_assignments": ["Deny-Port"]}}`},
			problems: []string{`warning: *archetype_exclusion_a.json: exclude_zone.policy_assignments[0]: *Did you mean "Deny-Ports"?`},
		},
		"archetype_config in an exclusion": {
			custom:   files{"archetype_exclusion_a.json": `{"exclude_zone": {"archetype_config": ` + portsOff + `}}`},
			problems: []string{`error: *archetype_exclusion_a.json: exclude_zone.archetype_config: *"extend_zone"`},
		},
		"enforcement_mode in an archetype applies": {
			custom: files{"archetype_definition_a.json": `{"zone": {"policy_assignments": ["Deny-Ports"], "archetype_config": ` + portsOff + `}}`},
			check:  unenforcedOn("contoso-zones", "lab"),
		},
		"enforcement_mode in an extension applies": {
			custom: files{"archetype_extension_a.json": `{"extend_zone": {"archetype_config": ` + portsOff + `}}`},
			check:  unenforcedOn("contoso-zones", "lab"),
		},
		"unknown members, even of an unused archetype": {
			custom: files{"archetype_definition_a.json": `{"unused": {"policy_definitions": ["Port"], "policy_set_definitions": ["Nothing"]}}`},
			problems: []string{
				`error: *archetype_definition_a.json: unused.policy_definitions[0]: *Did you mean "Ports"?`,
				`error: *archetype_definition_a.json: unused.policy_set_definitions[0]: No library has the policy set "Nothing"`,
			},
		},
		"misspelt enforcementMode, as key or value": {
			custom: files{
				"policy_assignment_a.json": assignmentFile("A", builtIn, `"enforcementMode": "DoNotEnforced",`),
				"policy_assignment_b.json": assignmentFile("B", builtIn, `"enforcmentMode": "DoNotEnforce",`),
			},
			problems: []string{
				`error: *policy_assignment_a.json: properties.enforcementMode: *Did you mean "DoNotEnforce"?`,
				`error: *policy_assignment_b.json: properties.enforcmentMode: *Did you mean "enforcementMode"?`,
			},
		},
		"template variable named like a built-in one": {
			variables: `{"root_scope_id": "mine"}`,
			problems:  []string{`error: template_variables: root_scope_id: *set by the resolver`},
		},
		"template variable that CAF would compute applies": {
			custom:    assigning("policy_assignment_new.json", assignmentFile("New", builtIn, `"parameters": {"p": {"value": "${connectivity_location_short}"}},`)),
			variables: `{"connectivity_location_short": "mine"}`,
			check:     hasParameters("lab/New", `{"p":{"value":"mine"}}`),
		},
		"definitionVersion, notIn and a selector's kind are deployed": {
			custom: assigning("policy_assignment_new.json", assignmentFile("New", builtIn, `"definitionVersion": "2.*.*",
				"overrides": [{"kind": "policyEffect", "value": "Audit", "selectors": [{"kind": "resourceLocation", "notIn": ["uksouth"]}]}],
				"resourceSelectors": [{"name": "s", "selectors": [{"kind": "resourceType", "not_in": ["a/b"]}]}],`)),
			check: func(t *testing.T, r *archetype.Result) {
				a := r.PolicyAssignments["lab/New"]
				equal(t, a.DefinitionVersion, "2.*.*")
				equal(t, string(encode(t, a.Overrides)), `[{"value":"Audit","selectors":[{"kind":"resourceLocation","not_in":["uksouth"]}]}]`)
				equal(t, string(encode(t, a.ResourceSelectors)), `[{"name":"s","selectors":[{"kind":"resourceType","not_in":["a/b"]}]}]`)
			},
		},
		"an override of a version is deployed": {
			custom: assigning("policy_assignment_new.json", assignmentFile("New", builtIn, `"overrides": [{"kind": "definitionVersion", "value": "2.*.*"}],`)),
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.PolicyAssignments["lab/New"].Overrides[0].Value, "2.*.*")
			},
		},
		"an override's kind that is unknown, or does not fit its value": {
			custom: files{"policy_assignment_a.json": assignmentFile("A", builtIn, `"overrides": [{"kind": "policyEfect", "value": "Audit"},
				{"kind": "policyEffect", "value": "2.*.*"}, {"kind": "definitionVersion", "value": "Audit"}],`)},
			problems: []string{
				`error: *policy_assignment_a.json: properties.overrides[0].kind: *Did you mean "policyEffect"?`,
				`error: *policy_assignment_a.json: properties.overrides[1].value: *Did you mean the kind "definitionVersion"?`,
				`error: *policy_assignment_a.json: properties.overrides[2].value: *takes a version`,
			},
		},
		"a scope of the file's own": {
			custom:   assigning("policy_assignment_new.json", assignmentFile("New", builtIn, `"scope": "${root_scope_resource_id}",`)),
			problems: []string{`warning: *policy_assignment_new.json: The scope "*/contoso" is not used*current_scope_resource_id`},
		},
		"every permissions block is deployed": {
			custom: files{"role_definition_ops.json": `{"name": "` + roleSeed + `", "properties": {"roleName": "Ops", "permissions": [{"actions": ["a"]}, {"notActions": ["b"]}]}}`},
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.RoleDefinitions["contoso/Ops"].Permissions[1].NotActions, []string{"b"})
			},
		},
		"group with an unknown parent": {
			hierarchy: `{"contoso": {}, "lab": {"parent": "contso"}}`,
			problems:  []string{`error: hierarchy: lab.parent: *Did you mean "contoso"?*parent_id`},
		},
		"group at a seventh level": {
			hierarchy: `{"a": {}, "b": {"parent": "a"}, "c": {"parent": "b"}, "d": {"parent": "c"}, "e": {"parent": "d"}, "f": {"parent": "e"}, "g": {"parent": "f"}}`,
			problems:  []string{`error: hierarchy: g: *level 7`},
		},
	})
}

// Each case is input that the alz provider drops, or treats at random.
func TestInputThatALZIgnores(t *testing.T) {
	t.Parallel()
	const (
		derived      = `{"name": "mine", "base_archetype": "zone"}`
		architecture = `{"name": "estate", "management_groups": [{"id": "lab", "parent_id": null, "archetypes": ["mine"], "exists": false}]}`
	)
	useArchitecture := func(_ *testing.T, in *archetype.Input) { in.Hierarchy, in.Architecture = nil, "estate" }
	setFile := func(name string) string {
		return `{"name": "Set", "properties": {"displayName": "` + name + `", "policyDefinitions": [{"policyDefinitionId": "` + builtIn + `"}]}}`
	}
	runScenarios(t, map[string]scenario{
		"misnamed file": {
			custom:    files{"a.alz_policy_asignment.json": "{}", "b.alz_policy_assignment.tmpl.json": "{}", "mine.alz_archetype_override.json": derived},
			overrides: `{"lab": {"archetype_id": "mine"}}`,
			problems: []string{
				`warning: *a.alz_policy_asignment.json: This was not loaded*ends with alz_policy_assignment and`,
				`warning: *b.alz_policy_assignment.tmpl.json: This was not loaded*ends with alz_policy_assignment and`,
			},
		},
		"unknown key": {
			custom:   files{"a.alz_archetype_override.json": `{"name": "a", "base_archetype": "zone", "policy_assignment_to_remove": ["Deny-Ports"]}`},
			problems: []string{`error: *a.alz_archetype_override.json: policy_assignment_to_remove: *Did you mean "policy_assignments_to_remove"?`},
		},
		"removing a non-member": {
			custom:    files{"a.alz_archetype_override.yml": "name: a\nbase_archetype: zone\npolicy_assignments_to_remove: [Deny-Port]"},
			overrides: `{"lab": {"archetype_id": "a"}}`,
			problems:  []string{`warning: *a.alz_archetype_override.yml: policy_assignments_to_remove[0]: *Did you mean "Deny-Ports"?`},
		},
		"files in .alzlib": {
			custom:    files{".alzlib/1/a.alz_archetype_override.json": "{}", "mine.alz_archetype_override.json": derived},
			overrides: `{"lab": {"archetype_id": "mine"}}`,
			problems:  []string{`warning: */.alzlib: This was not loaded*list it in libraries`},
		},
		"a library below .alzlib loads": {
			custom:    files{".alzlib/1/mine.alz_archetype_override.json": derived},
			adjust:    func(_ *testing.T, in *archetype.Input) { in.Libraries[1] += "/.alzlib/1" },
			overrides: `{"lab": {"archetype_id": "mine"}}`,
			check:     hasAssignments("Deny-Ports"),
		},
		"a later library's unversioned definition and set win": {
			custom: files{"s.alz_policy_set_definition.json": setFile("earlier"), "archetype_extension_a.json": `{"extend_top": {"policy_set_definitions": ["Set"]}}`},
			later: files{
				"s.alz_policy_set_definition.json": setFile("later"),
				"p.alz_policy_definition.json":     definitionFile("Ports", `"displayName": "later", "parameters": {"effect": {}},`),
			},
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.PolicyDefinitions["contoso/Ports"].DisplayName, "later")
				equal(t, r.PolicySetDefinitions["contoso/Set"].DisplayName, "later")
			},
		},
		"earlier architectures and overrides see a redefined archetype": {
			custom: files{"mine.alz_archetype_override.json": derived, "e.alz_architecture_definition.json": architecture},
			later:  files{"zone.alz_archetype_definition.json": `{"name": "zone", "policy_assignments": ["Regions"]}`},
			adjust: useArchitecture,
			check:  hasAssignments("Regions"),
		},
		"parents that form a cycle": {
			custom: files{"e.alz_architecture_definition.json": `{"name": "estate", "management_groups": [
				{"id": "top"}, {"id": "a", "parent_id": "b"}, {"id": "b", "parent_id": "a"}, {"id": "c", "parent_id": "b"}]}`},
			adjust:   useArchitecture,
			problems: []string{`error: *e.alz_architecture_definition.json: management_groups[1]: The parents form a cycle: a > b > a.`},
		},
		"default routed to an assignment that does not exist": {
			custom:   defaultsFile("Deny-Port", "effect"),
			problems: []string{`warning: *alz_policy_default_values.json: defaults[0].policy_assignments[0]: *Did you mean "Deny-Ports"?`},
		},
		"default routed to an assignment that is not placed": {
			custom:   defaultsFile("Regions", "allowed"),
			defaults: `{"chosen": ["uksouth"]}`,
			problems: []string{`warning: policy_default_values: chosen: The value has no effect on Regions`},
		},
		"modification for an unknown group": {
			overrides: `{"labs": ` + portsOff + `}`,
			problems:  []string{`error: overrides: labs: *Did you mean "lab"?`},
		},
		"empty not_scopes clears them": {
			overrides: `{"lab": {"not_scopes": {"Deny-Ports": []}}}`,
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.PolicyAssignments["lab/Deny-Ports"].NotScopes, []string{})
				equal(t, r.PolicyAssignments["contoso-zones/Deny-Ports"].NotScopes, []string{"/subscriptions/" + subscription})
			},
		},
		"modifications and switches that overrides do not offer": {
			overrides: `{"lab": {"overrides": [{}], "resource_selectors": [{}], "non_compliance_messages": [{}], "assign_permissions": {"Deny-Ports": true}}}`,
			problems: []string{
				`error: overrides: lab.overrides: *Valid: access_control, archetype_id`, `error: overrides: lab.resource_selectors: `,
				`error: overrides: lab.non_compliance_messages: `, `error: overrides: lab.assign_permissions: `,
			},
		},
		"an override of an override in one library loads": {
			custom: files{
				"a.alz_archetype_override.json": `{"name": "a", "base_archetype": "z", "policy_assignments_to_remove": ["Deny-Ports"]}`,
				"z.alz_archetype_override.json": `{"name": "z", "base_archetype": "zone", "policy_assignments_to_add": ["Regions"]}`,
			},
			overrides: `{"lab": {"archetype_id": "a"}}`,
			check:     hasAssignments("Regions"),
		},
	})
}

// defaultsFile is a library that routes the default value "chosen" to one parameter.
func defaultsFile(assignment, parameter string) files {
	return files{"alz_policy_default_values.json": `{"defaults": [{"default_name": "chosen",
		"policy_assignments": [{"policy_assignment_name": "` + assignment + `", "parameter_names": ["` + parameter + `"]}]}]}`}
}
