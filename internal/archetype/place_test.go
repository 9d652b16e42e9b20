package archetype_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

func TestHierarchy(t *testing.T) {
	t.Parallel()
	runScenarios(t, map[string]scenario{
		"groups have parents and depths": {
			hierarchy: `{"a": {"exists": true}, "b": {"parent": "A", "display_name": "B", "archetypes": ["EMPTY"]}}`,
			adjust:    func(_ *testing.T, in *archetype.Input) { in.ParentID = "above" },
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.ManagementGroups, map[string]archetype.ManagementGroup{
					"a": {ID: groupID + "a", Name: "a", DisplayName: "a", ParentID: groupID + "above", Depth: 1, Exists: true, Archetypes: []string{}},
					"b": {ID: groupID + "b", Name: "b", DisplayName: "B", ParentID: groupID + "a", Depth: 2, Archetypes: []string{"empty"}},
				})
			},
		},
		"both hierarchy and architecture": {
			adjust:   func(_ *testing.T, in *archetype.Input) { in.Architecture = "alz" },
			problems: []string{`error: hierarchy: Set exactly one`},
		},
		"unknown archetype, and nothing that follows from it": {
			hierarchy: `{"contoso": {"archetypes": ["tops"]}, "lab": {"parent": "contoso", "archetypes": ["zone"]}}`,
			problems:  []string{`error: hierarchy: contoso.archetypes[0]: *Did you mean "top"?`},
		},
		"existing group under a new one": {hierarchy: `{"a": {}, "b": {"parent": "a", "exists": true}}`, problems: []string{`error: hierarchy: b: *new group "a"`}},
		"a group that is its own parent": {hierarchy: `{"a": {"parent": "a"}}`, problems: []string{`error: hierarchy: a: *cycle: a > a`}},
		"a name that Azure refuses":      {hierarchy: `{"a b?": {}}`, problems: []string{`error: hierarchy: a b?: The group's name is not valid`}},
		"parent_id inside the hierarchy": {
			adjust:   func(_ *testing.T, in *archetype.Input) { in.ParentID = groupID + "lab" },
			problems: []string{`error: parent_id: "lab" is part of the hierarchy`},
		},
	})
}

func TestDefinitionIDs(t *testing.T) {
	t.Parallel()
	pointsAt := func(key, want string) func(*testing.T, *archetype.Result) {
		return func(t *testing.T, r *archetype.Result) { equal(t, r.PolicyAssignments[key].PolicyDefinitionID, want) }
	}
	assignmentOf := func(id string) files {
		return assigning("new.alz_policy_assignment.json", assignmentFile("New", id, ""))
	}
	runScenarios(t, map[string]scenario{
		"the nearest holder wins": {
			hierarchy: `{"a": {"archetypes": ["top"]}, "b": {"parent": "a", "archetypes": ["top"]}, "c": {"parent": "b", "archetypes": ["zone"]}}`,
			check:     pointsAt("c/Deny-Ports", groupID+"b"+definitions+"Ports"),
		},
		"set members are pointed too": {
			custom: files{
				"archetype_extension_a.json": `{"extend_zone": {"policy_set_definitions": ["Set"]}}`,
				"s.alz_policy_set_definition.json": `{"name": "Set", "properties": {"policyDefinitions": [
					{"policyDefinitionId": "` + groupID + `placeholder` + definitions + `ports", "definitionVersion": ""}]}}`,
			},
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.PolicySetDefinitions["lab/Set"].Members, `[{"policyDefinitionId":"`+groupID+`contoso`+definitions+`Ports"}]`)
			},
		},
		"held only by another branch": {
			hierarchy: `{"a": {}, "b": {"parent": "a", "archetypes": ["top"]}, "c": {"parent": "a", "archetypes": ["zone"]}}`,
			problems:  []string{`error: *policy_assignment_ports.json: properties.policyDefinitionId: *not held by "c" or a group above it`},
		},
		"a placeholder that no library explains": {
			custom:    assignmentOf(groupID + "placeholder" + definitions + "Port"),
			hierarchy: `{"lab": {"archetypes": ["top", "zone"]}}`,
			problems:  []string{`error: *new.alz_policy_assignment.json*Did you mean "Ports"?`},
		},
		"managed elsewhere, within the hierarchy": {
			custom:   assignmentOf(groupID + "contoso" + definitions + "Theirs"),
			problems: []string{`warning: *"Theirs", so it must already exist on "contoso"`},
		},
		"managed elsewhere, above the hierarchy": {
			custom: assignmentOf(groupID + "above" + definitions + "Theirs"),
			check:  pointsAt("lab/New", groupID+"above"+definitions+"Theirs"),
		},
		"not a policy's ID": {custom: assignmentOf("Ports"), problems: []string{`error: *properties.policyDefinitionId: "Ports" is not an ID`}},
	})
}

func TestAssignments(t *testing.T) {
	t.Parallel()
	withIdentity := assigning("new.alz_policy_assignment.yaml", `
name: New
location: uksouth
identity: {type: systemAssigned}
properties:
  policyDefinitionId: `+builtIn+`
  parameters:
    region: {value: "${default_location}"}
    workspace: {value: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/x}
    contacts: {value: [security_contact@replace_me]}
    name: {value: placeholder}
    other: {value: "${unknown}"}
    fine: {value: a placeholder in prose}
`)
	runScenarios(t, map[string]scenario{
		"placeholders are listed until they are replaced": {
			custom:    withIdentity,
			overrides: `{"lab": {"parameters": {"New": {"workspace": "{{late:workspace}}", "contacts": [], "name": "x", "other": 1}}}}`,
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.UnresolvedPlaceholders, map[string][]string{"contoso-zones/New": {"contacts", "name", "other", "workspace"}})
				equal(t, r.PolicyAssignments["lab/New"].Location, "westeurope")
				equal(t, r.PolicyAssignments["lab/New"].Identity, []archetype.Identity{{Type: "SystemAssigned"}})
			},
		},
		"so is an empty value that waits for a default": {
			custom: assigning("policy_assignment_new.json", assignmentFile("New", builtIn, `"parameters": {"regions": {"value": []}, "other": {"value": []}},`),
				defaultsFile("New", "regions")),
			overrides: `{"lab": {"parameters": {"New": {"regions": []}}}}`,
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.UnresolvedPlaceholders, map[string][]string{"contoso-zones/New": {"regions"}})
			},
		},
		"a name past 24 characters": {
			custom: files{
				"policy_assignment_a.json":   assignmentFile("A-Name-Of-25-Characters-X", builtIn, ""),
				"archetype_extension_a.json": `{"extend_zone": {"policy_assignments": ["A-Name-Of-25-Characters-X"]}}`,
			},
			problems: []string{`error: *policy_assignment_a.json: *25 characters`},
		},
		"a bare parameter value in a file": {
			custom:   files{"policy_assignment_a.json": assignmentFile("A", builtIn, `"parameters": {"effect": "Deny"},`)},
			problems: []string{`error: *properties.parameters.effect: *{"value": ...}`},
		},
		"a mode with stray spaces": {
			custom: files{"policy_definition_a.json": definitionFile("Ports", `"mode": " all ", "parameters": {"effect": {}},`)},
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, len(r.PolicyAssignments["lab/Deny-Ports"].Messages), 1)
			},
		},
		"messages for a mode that takes none": {
			custom:   files{"policy_definition_a.json": definitionFile("Ports", `"mode": "Microsoft.Kubernetes.Data", "parameters": {"effect": {}},`)},
			problems: []string{`warning: *policy_assignment_ports.json: The non-compliance messages are not deployed`},
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, len(r.PolicyAssignments["lab/Deny-Ports"].Messages), 0)
			},
		},
	})
}

func TestRoles(t *testing.T) {
	t.Parallel()
	const cafGUID = "430bab39-a5a7-5eb3-a985-d06c6f65efb9" // What the CAF module gives roleSeed on contoso.
	runScenarios(t, map[string]scenario{
		"role_naming overrides the file's format": {
			hierarchy: `{"alz": {"archetypes": ["top"]}}`,
			adjust:    func(_ *testing.T, in *archetype.Input) { in.RoleNaming = archetype.ALZ },
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.RoleDefinitions["alz/Ops"].Name+" "+r.RoleDefinitions["alz/Ops"].GUID, "Ops (alz) b0b8fb15-899d-5b9d-af28-c92583a31ed4")
			},
		},
		"unknown role_naming": {
			adjust:   func(_ *testing.T, in *archetype.Input) { in.RoleNaming = "eslz" },
			problems: []string{`error: role_naming: "eslz" is neither`},
		},
		"access_control is replaced role by role, under either name": {
			custom:    files{"archetype_extension_a.json": `{"extend_zone": {"archetype_config": {"access_control": {"Ops": ["` + alice + `"], "Reader": ["` + alice + `"]}}}}`},
			hierarchy: `{"contoso": {"archetypes": ["top"]}, "lab": {"parent": "contoso", "archetypes": ["zone"]}}`,
			overrides: `{"lab": {"access_control": {"[CONTOSO] Ops": ["` + bob + `", "` + bob + `"]}}}`,
			check: func(t *testing.T, r *archetype.Result) {
				var grants []string
				for grant := range maps.Values(r.RoleAssignments) {
					grants = append(grants, grant.RoleID+grant.RoleName+" "+grant.PrincipalID)
				}
				slices.Sort(grants)
				equal(t, grants, []string{"/providers/Microsoft.Authorization/roleDefinitions/" + cafGUID + " " + bob, "Reader " + alice})
			},
		},
		"a library role that is out of reach, and a principal that is no GUID": {
			hierarchy: `{"lab": {}}`,
			overrides: `{"lab": {"access_control": {"Ops": ["alice@example.com"]}}}`,
			problems:  []string{`error: overrides: lab.access_control.Ops: *not held by "lab"`, `error: overrides: lab.access_control.Ops[0]: *object ID`},
		},
		"two roles with one GUID": {
			custom: files{
				"role_definition_a.json":     `{"name": "` + roleSeed + `", "properties": {"roleName": "Copy"}}`,
				"archetype_extension_a.json": `{"extend_top": {"role_definitions": ["Copy"]}}`,
			},
			problems: []string{`error: *"Ops" and "Copy"*one GUID`},
		},
	})
}
