package archetype_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

// everyLayer gives each layer one parameter to keep, and sets all the later ones too.
func everyLayer() scenario {
	from := func(first int, value string) string {
		var pairs []string
		for i := first; i <= 6; i++ {
			pairs = append(pairs, fmt.Sprintf(`"P%d": %q`, i, value))
		}
		return `{"parameters": {"new": {` + strings.Join(pairs, ", ") + `}}}`
	}
	return scenario{
		custom: files{
			"policy_assignment_new.json":  assignmentFile("New", builtIn, `"parameters": {"p1": {"value": "file"}, "p2": {"value": "file"}, "p6": {"value": "file"}},`),
			"archetype_definition_a.json": `{"zone": {"policy_assignments": ["New", "Deny-Ports"], "archetype_config": ` + from(2, "archetype") + `}}`,
			"archetype_extension_a.json":  `{"extend_zone": {"archetype_config": ` + from(3, "extension") + `}}`,
			"archetype_extension_b.yaml":  "extend_zone:\n  policy_assignments: [Regions]",
			"archetype_exclusion_a.json":  `{"exclude_zone": {"policy_assignments": ["Deny-Ports"]}}`,
			"alz_policy_default_values.json": `{"defaults": [{"default_name": "chosen",
				"policy_assignments": [{"policy_assignment_name": "New", "parameter_names": ["p4", "p5", "p6"]}]}]}`,
		},
		defaults:  `{"chosen": "default"}`,
		overrides: `{"archetype:zone": ` + from(5, "shared") + `, "lab": ` + from(6, "own") + `, "zones": {"enforcement_mode": {"New": false}}}`,
	}
}

func TestLayersApplyInOrder(t *testing.T) {
	t.Parallel()
	result := resolveCleanly(t, everyLayer().input(t))
	hasAssignments("New", "Regions")(t, result)
	hasParameters("lab/New", `{"p1":{"value":"file"},"p2":{"value":"archetype"},"P3":{"value":"extension"},`+
		`"P4":{"value":"default"},"P5":{"value":"shared"},"p6":{"value":"own"}}`)(t, result)

	provenance := result.Provenance["lab/New"]
	for name, source := range provenance.Parameters {
		provenance.Parameters[name] = path.Base(source)
	}
	equal(t, provenance.Parameters, map[string]string{
		"p1": "policy_assignment_new.json",
		"p2": "archetype_definition_a.json: zone.archetype_config.parameters.new.P2",
		"P3": "archetype_extension_a.json: extend_zone.archetype_config.parameters.new.P3",
		"P4": "policy_default_values: chosen",
		"P5": "overrides: archetype:zone.parameters.new.P5",
		"p6": "overrides: lab.parameters.new.P6",
	})
	equal(t, path.Base(provenance.PlacedBy), "archetype_definition_a.json")
	equal(t, path.Base(provenance.Enforcement), "policy_assignment_new.json")
	equal(t, path.Base(result.Provenance["lab/Regions"].PlacedBy), "archetype_extension_b.yaml")
	equal(t, result.Provenance["contoso-zones/New"].Enforcement, "overrides: zones.enforcement_mode.New")
}

func TestFileOrderAndMapOrderDoNotMatter(t *testing.T) {
	t.Parallel()
	withoutProvenance := func(s scenario) string {
		result := resolveCleanly(t, s.input(t))
		result.Provenance = nil
		return string(encode(t, result))
	}
	base := everyLayer()
	want := withoutProvenance(base)
	rapid.Check(t, func(rt *rapid.T) {
		s := base
		s.custom = files{}
		for i, name := range rapid.Permutation(slices.Sorted(maps.Keys(base.custom))).Draw(rt, "files") {
			s.custom[fmt.Sprintf("%d/%s", i, name)] = base.custom[name]
		}
		for _, object := range []*string{&s.overrides, &s.hierarchy} {
			members := decode[map[string]json.RawMessage](t, cmp.Or(*object, baseHierarchy))
			var pairs []string
			for _, key := range rapid.Permutation(slices.Sorted(maps.Keys(members))).Draw(rt, "keys") {
				pairs = append(pairs, fmt.Sprintf("%q: %s", key, members[key]))
			}
			*object = "{" + strings.Join(pairs, ",") + "}"
		}
		if got := withoutProvenance(s); got != want {
			rt.Fatalf("got %s\nwant %s", got, want)
		}
	})
}

func TestOverrides(t *testing.T) {
	t.Parallel()
	const twins = `{"contoso": {"archetypes": ["top"]}, "lab": {"parent": "contoso", "archetypes": ["zone"]}, "contoso-lab": {"parent": "contoso", "archetypes": ["zone"]}}`
	other := files{"archetype_definition_a.json": `{"other": {"policy_assignments": ["Regions"]}}`}
	runScenarios(t, map[string]scenario{
		"short key": {overrides: `{"Zones": ` + portsOff + `}`, check: unenforcedOn("contoso-zones")},
		"root":      {hierarchy: `{"contoso": {"archetypes": ["top", "zone"]}}`, overrides: `{"root": ` + portsOff + `}`, check: unenforcedOn("contoso")},
		"a group's own entry beats its archetype's": {
			overrides: `{"archetype:zone": ` + portsOff + `, "lab": {"enforcement_mode": {"Deny-Ports": "Default"}}}`,
			check: func(t *testing.T, r *archetype.Result) {
				unenforcedOn("contoso-zones")(t, r)
				equal(t, r.PolicyAssignments["lab/Deny-Ports"].Messages[0].Content, "Ports must be closed.")
				equal(t, r.PolicyAssignments["contoso-zones/Deny-Ports"].Messages[0].Content, "Ports should be closed.")
			},
		},
		"ambiguous key":                {hierarchy: twins, overrides: `{"lab": {}}`, problems: []string{`error: overrides: lab: *"lab" or "contoso-lab". Use the group's ID`}},
		"an ID is unambiguous":         {hierarchy: twins, overrides: `{"` + groupID + `lab": ` + portsOff + `}`, check: unenforcedOn("lab")},
		"root with two tops":           {hierarchy: `{"a": {}, "b": {}}`, overrides: `{"root": {}}`, problems: []string{`error: overrides: root: *"a" or "b"`}},
		"two keys for a group":         {overrides: `{"zones": {}, "contoso-zones": {}}`, problems: []string{`error: overrides: zones: This key and "contoso-zones" both`}},
		"archetype without its prefix": {overrides: `{"top": {}}`, problems: []string{`error: overrides: top: *Did you mean "archetype:top"?`}},
		"unknown archetype":            {overrides: `{"archetype:zon": {}}`, problems: []string{`error: overrides: archetype:zon: *Did you mean "zone"?`}},
		"archetype nobody uses":        {custom: other, overrides: `{"archetype:other": {}}`, problems: []string{`warning: overrides: archetype:other: *no group uses`}},
		"archetype_id swaps an archetype everywhere": {
			custom:    other,
			overrides: `{"archetype:zone": {"archetype_id": "other"}, "archetype:other": {"parameters": {"Regions": {"allowed": []}}}}`,
			check:     hasParameters("lab/Regions", `{"allowed":{"value":[]}}`),
		},
		"parameters keep their types, and null is not set": {
			overrides: `{"lab": {"archetype_id": "", "parameters": {"Deny-Ports": {"effect": null, "ports": [22, "80", true, {"n": 9007199254740993}]}}}}`,
			check:     hasParameters("lab/Deny-Ports", `{"effect":{"value":"Deny"},"ports":{"value":[22,"80",true,{"n":9007199254740993}]}}`),
		},
		"not_scopes takes groups by name and subscriptions by GUID": {
			overrides: `{"lab": {"not_scopes": {"Deny-Ports": ["contoso-zones", "` + subscription + `"]}}}`,
			hierarchy: `{"lab": {"archetypes": ["top", "zone"]}, "contoso-zones": {"parent": "lab"}}`,
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.PolicyAssignments["lab/Deny-Ports"].NotScopes, []string{groupID + "contoso-zones", "/subscriptions/" + subscription})
			},
		},
		"all problems are reported together": {
			hierarchy: `{"contoso": {"archetypes": ["top"], "name": "x"}, "lab": {"parent": "contoso", "archetypes": ["zone"]}}`,
			overrides: `{"lab": {"enforcement_mode": {"Deny-Ports": 0}, "not_scopes": {"Deny-Ports": ["labs"]}, "parameters": []}}`,
			defaults:  `{"nothing": 1}`,
			custom:    files{"role_definition_a.json": "{"},
			problems: []string{
				`error: hierarchy: contoso.name: `, `error: overrides: lab.enforcement_mode.Deny-Ports: Expected true or false, found a number`,
				`error: overrides: lab.not_scopes.Deny-Ports[0]: *Did you mean "lab"?`, `error: overrides: lab.parameters: Expected an object, found a list`,
				`error: policy_default_values: nothing: `, `error: *role_definition_a.json: `,
			},
		},
	})
}

func TestLibrariesCombine(t *testing.T) {
	t.Parallel()
	effect := func(value string) string {
		return `{"extend_zone": {"archetype_config": {"parameters": {"Deny-Ports": {"effect": "` + value + `"}}}}}`
	}
	dependsOn := func(dependency string) files {
		return files{"alz_library_metadata.json": `{"dependencies": [` + dependency + `]}`}
	}
	runScenarios(t, map[string]scenario{
		"a later library's extension wins": {
			custom: files{"archetype_extension_z.json": effect("Audit")}, later: files{"archetype_extension_a.json": effect("Disabled")},
			check: hasParameters("lab/Deny-Ports", `{"effect":{"value":"Disabled"}}`),
		},
		"two extensions in one library disagree": {
			custom:   files{"archetype_extension_a.json": effect("Audit"), "archetype_extension_b.json": effect("Disabled")},
			problems: []string{`error: *archetype_extension_b.json*archetype_extension_a.json disagree about parameters.deny-ports.effect`},
		},
		"a later library brings back what was excluded": {
			custom: files{"archetype_exclusion_a.json": `{"exclude_zone": {"policy_assignments": ["Deny-Ports"]}}`},
			later:  files{"archetype_extension_a.json": `{"extend_zone": {"policy_assignments": ["Deny-Ports"]}}`},
			check:  hasAssignments("Deny-Ports"),
		},
		"an archetype's settings for a non-member": {
			custom:   files{"archetype_extension_a.json": `{"extend_top": {"archetype_config": ` + portsOff + `}}`},
			problems: []string{`warning: *archetype_extension_a.json: *"top" does not hold the assignment "Deny-Ports"`},
		},
		"one name twice in a library": {
			custom:   files{"policy_definition_a.json": definitionFile("X", ""), "policy_definition_b.json": definitionFile("x", "")},
			problems: []string{`error: *policy_definition_b.json: *also defined in *policy_definition_a.json`},
		},
		"YAML beats JSON in a CAF library": {
			custom:   files{"archetype_definition_a.yml": "zone: {}", "archetype_definition_b.json": `{"zone": {"policy_assignments": ["Regions"]}}`},
			problems: []string{`warning: *archetype_definition_b.json: *YAML wins`},
			check:    hasAssignments(),
		},
		"the highest version wins": {
			custom: files{
				"a.alz_policy_definition.json": definitionFile("Ports", `"version": "1.10.0", "displayName": "new", "parameters": {"effect": {}},`),
				"b.alz_policy_definition.json": definitionFile("Ports", `"version": "1.9.0",`),
			},
			problems: []string{`warning: *b.alz_policy_definition.json: *higher version`, `warning: *a.alz_policy_definition.json: The version "1.10.0" is not deployed`},
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.PolicyDefinitions["contoso/Ports"].DisplayName, "new")
			},
		},
		"base archetypes that form a cycle": {
			custom:   files{"a.alz_archetype_override.json": `{"name": "a", "base_archetype": "a"}`},
			problems: []string{`error: *a.alz_archetype_override.json: base_archetype: *cycle`},
		},
		"a default value in the alz provider's wrapping": {
			custom: defaultsFile("Deny-Ports", "ports"), defaults: `{"chosen": "{\"value\": [22]}"}`,
			check: hasParameters("lab/Deny-Ports", `{"effect":{"value":"Deny"},"ports":{"value":[22]}}`),
		},
		"a dependency found by its folder's name": {custom: dependsOn(`{"custom_url": "git::example//libs/base?ref=v1"}`), check: hasAssignments("Deny-Ports")},
		"a dependency that is missing": {
			custom:   dependsOn(`{"path": "platform/alz", "ref": "2026.04.2"}`),
			problems: []string{`error: *dependencies[0]: *"platform/alz"*tag platform/alz/2026.04.2*list that before`},
		},
		"dependencies that form a cycle": {
			custom: dependsOn(`{"custom_url": "../later"}`), later: dependsOn(`{"custom_url": "../custom"}`),
			problems: []string{`error: *custom/alz_library_metadata.json*list "*later" before*cannot depend on each other`},
		},
	})
}
