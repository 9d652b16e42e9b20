package archetype_test

import "testing"

func TestChangesThatReachNoGroup(t *testing.T) {
	t.Parallel()
	overrides := files{
		"mine.alz_archetype_override.json":  `{"name": "mine", "base_archetype": "zone", "policy_assignments_to_add": ["Regions"]}`,
		"later.alz_archetype_override.json": `{"name": "later", "base_archetype": "mine"}`,
	}
	runScenarios(t, map[string]scenario{
		"override files": {custom: overrides, problems: []string{
			`warning: *mine.alz_archetype_override.json: *"mine", which no group uses. Its base, "zone", stays as it is on "contoso-zones", "lab".`,
			`warning: *later.alz_archetype_override.json: *No group lists its base, "mine", either.`,
		}},
		"one is used through archetype_id, and the other as its base": {custom: overrides, overrides: `{"lab": {"archetype_id": "later"}}`, check: hasAssignments("Deny-Ports", "Regions")},
		"an extension, but not an empty exclusion": {
			custom:    files{"archetype_extension_a.json": extendZone(portsOff), "archetype_exclusion_a.json": `{"exclude_zone": {"policy_assignments": []}}`},
			hierarchy: `{"contoso": {"archetypes": ["top"]}}`,
			problems:  []string{`warning: *archetype_extension_a.json: extend_zone: *no group uses the archetype "zone"`},
		},
	})
}
