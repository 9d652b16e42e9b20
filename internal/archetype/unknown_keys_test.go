package archetype_test

import "testing"

func TestAnUnknownKeyIsAWarningOnlyIfItIsEmpty(t *testing.T) {
	t.Parallel()
	const file = "a.alz_archetype_definition.yaml"
	with := func(value string) files {
		return files{file: "name: a\npolicy_assignments: [Regions]\nrole_assignments: " + value}
	}
	scenarios := map[string]scenario{
		"in an override": {overrides: `{"lab": {"parameter": {}}}`, problems: []string{`warning: overrides: lab.parameter: *Did you mean "parameters"?`}},
	}
	for _, value := range []string{"[]", "{}", `""`, "null", ""} {
		scenarios["empty "+value] = scenario{
			custom: with(value), hierarchy: `{"lab": {"archetypes": ["a"]}}`,
			problems: []string{`warning: *` + file + `: role_assignments: "role_assignments" is not a known key here. It is empty`},
			check:    hasAssignments("Regions"),
		}
	}
	for _, value := range []string{"[Owner]", "{Owner: []}", "false", "0"} {
		scenarios["given "+value] = scenario{custom: with(value), problems: []string{`error: *` + file + `: role_assignments: *not a known key`}}
	}
	runScenarios(t, scenarios)
}
