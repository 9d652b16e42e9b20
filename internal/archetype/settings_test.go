package archetype_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

const (
	sets       = "/providers/Microsoft.Authorization/policySetDefinitions/"
	identityID = "/subscriptions/" + subscription + "/resourceGroups/ids/providers/Microsoft.ManagedIdentity/userAssignedIdentities/policy"
)

// assigningSet is a library whose assignment New, with the given properties, is of a set with the reference IDs a, b and Tls.
func assigningSet(properties string, others ...files) files {
	reference := func(id string) string {
		return fmt.Sprintf(`{"policyDefinitionId": %q, "policyDefinitionReferenceId": %q}`, builtIn, id)
	}
	return assigning("policy_assignment_new.json", assignmentFile("New", groupID+"contoso"+sets+"Set", properties), append(others, files{
		"archetype_extension_set.json": `{"extend_top": {"policy_set_definitions": ["Set"]}}`,
		"policy_set_definition_a.json": `{"name": "Set", "properties": {"policyDefinitions": [` + reference("a") + "," + reference("b") + "," + reference("Tls") + `]}}`,
	})...)
}

// onNew is the overrides that set one key of New: on every group with the archetype zone, and then on lab.
func onNew(key, shared, own string) string {
	return fmt.Sprintf(`{"archetype:zone": {%[1]q: {"New": %[2]s}}, "lab": {%[1]q: {"New": %[3]s}}}`, key, shared, own)
}

// hasEffects checks the overrides of lab/New, each as its value and then its selectors.
func hasEffects(want ...string) func(*testing.T, *archetype.Result) {
	return func(t *testing.T, r *archetype.Result) {
		var got []string
		for _, o := range r.PolicyAssignments["lab/New"].Overrides {
			described := o.Value
			for _, s := range o.Selectors {
				if len(s.In) > 0 {
					described += " in " + strings.Join(s.In, ",")
				} else {
					described += " but " + strings.Join(s.NotIn, ",")
				}
			}
			got = append(got, described)
		}
		equal(t, got, want)
	}
}

func TestEachKeyFollowsThePrecedenceAndHasProvenance(t *testing.T) {
	t.Parallel()
	effects := []string{"Audit", "Deny", "Disabled", "Manual"}
	step := func(i int) string {
		return fmt.Sprintf(`{"exclude": {"New": false}, "identity": {"New": "%[1]s%[2]d"}, "effects": {"New": {"a": %[3]q}}, "non_compliance_message": {"New": "%[2]d"},
			"exemptions": {"New": {"old": {"scope": "lab", "exemption_category": "Waiver", "description": "%[2]d"}}}}`, identityID, i, effects[i])
	}
	for last, source := range []string{
		"archetype_definition_a.json: zone.archetype_config.", "archetype_extension_a.json: extend_zone.archetype_config.", "overrides: archetype:zone.", "overrides: lab.",
	} {
		steps := []string{"{}", "{}", "{}", "{}"}
		for i := range last + 1 {
			steps[i] = step(i)
		}
		r := resolveCleanly(t, scenario{
			custom: assigningSet("", files{
				"archetype_definition_a.json": `{"zone": {"policy_assignments": ["New"], "archetype_config": ` + steps[0] + `}}`,
				"archetype_extension_a.json":  extendZone(steps[1]),
			}),
			overrides: `{"archetype:zone": ` + steps[2] + `, "lab": ` + steps[3] + `}`,
		}.input(t))
		a, p, number := r.PolicyAssignments["lab/New"], r.Provenance["lab/New"], fmt.Sprint(last)
		hasEffects(effects[last]+" in a")(t, r)
		equal(t, []string{a.Identity[0].IDs[0], a.Messages[0].Content, r.PolicyExemptions["lab/New/old"].Description}, []string{identityID + number, number, number})
		for key, got := range map[string]string{
			"exclude.New": p.Exclude, "identity.New": p.Identity, "effects.New.a": p.Effects["a"],
			"non_compliance_message.New": p.Messages["*"], "exemptions.New.old": p.Exemptions["old"],
		} {
			equal(t, path.Base(got), source+key)
		}
	}
}

func TestExclude(t *testing.T) {
	t.Parallel()
	const excluded = `{"exclude": ["deny-ports"]}`
	runScenarios(t, map[string]scenario{
		"a list, on one group": {overrides: `{"lab": ` + excluded + `}`, check: func(t *testing.T, r *archetype.Result) {
			equal(t, slices.Collect(maps.Keys(r.PolicyAssignments)), []string{"contoso-zones/Deny-Ports"})
			equal(t, r.Provenance["lab/Deny-Ports"].Exclude, "overrides: lab.exclude[0]")
		}},
		"false brings it back": {
			custom: files{"archetype_extension_a.json": extendZone(excluded)}, overrides: `{"archetype:zone": ` + portsOff + `, "lab": {"exclude": {"Deny-Ports": false}}}`,
			check: func(t *testing.T, r *archetype.Result) {
				unenforcedOn("lab")(t, r)
				equal(t, len(r.PolicyAssignments), 1)
			},
		},
		"it takes its placeholders and exemptions along": {
			overrides: `{"archetype:zone": {"exclude": {"Deny-Ports": true}, "parameters": {"Deny-Ports": {"effect": "placeholder"}},
				"exemptions": {"Deny-Ports": {"old": {"scope": "lab", "exemption_category": "Waiver"}}}}}`,
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, len(r.PolicyAssignments)+len(r.UnresolvedPlaceholders)+len(r.PolicyExemptions), 0)
			},
		},
		"a later setting": {
			overrides: `{"archetype:zone": ` + excluded + `, "lab": ` + portsOff + `}`,
			problems:  []string{`warning: overrides: lab.enforcement_mode.Deny-Ports: *an earlier step excludes`},
		},
		"a misspelt name":   {overrides: `{"lab": {"exclude": ["Deny-Port"]}}`, problems: []string{`error: overrides: lab.exclude[0]: *Did you mean "Deny-Ports"?`}},
		"an inherited name": {overrides: `{"root": ` + excluded + `}`, problems: []string{`error: overrides: root.exclude[0]: *assigned on "contoso-zones"`}},
		"a bare name":       {overrides: `{"lab": {"exclude": "Deny-Ports"}}`, problems: []string{`error: overrides: lab.exclude: Expected a list`}},
	})
}

func TestIdentity(t *testing.T) {
	t.Parallel()
	has := func(location string, want ...archetype.Identity) func(*testing.T, *archetype.Result) {
		return func(t *testing.T, r *archetype.Result) {
			equal(t, r.PolicyAssignments["lab/New"].Identity, append([]archetype.Identity{}, want...))
			equal(t, r.PolicyAssignments["lab/New"].Location, location)
		}
	}
	library, id := assigningSet(""), `"`+identityID+`"`
	runScenarios(t, map[string]scenario{
		"an ID brings the default location": {custom: library, overrides: onNew("identity", id, "null"), check: has("westeurope", archetype.Identity{Type: "UserAssigned", IDs: []string{identityID}})},
		"a late ID":                         {custom: library, overrides: onNew("identity", id, `"{{late:id}}"`), check: has("westeurope", archetype.Identity{Type: "UserAssigned", IDs: []string{"{{late:id}}"}})},
		"back to the system's":              {custom: library, overrides: onNew("identity", id, `"systemassigned"`), check: has("westeurope", archetype.Identity{Type: "SystemAssigned"})},
		"back to none":                      {custom: library, overrides: onNew("identity", id, `"None"`), check: has("")},
		"no identity": {custom: library, overrides: onNew("identity", `"`+alice+`"`, `"SystemAsigned"`), problems: []string{
			`error: overrides: archetype:zone.identity.New: *userAssignedIdentities`, `error: overrides: lab.identity.New: *Did you mean "SystemAssigned"?`,
		}},
		"no location": {
			custom: assigningSet("", files{"policy_assignment_regions.json": assignmentFile("Regions", builtIn, "")}), overrides: onNew("identity", id, "null"),
			adjust: func(t *testing.T, in *archetype.Input) {
				in.DefaultLocation = ""
				files{"policy_assignment_regions.json": assignmentFile("Regions", builtIn, "")}.write(t, in.Libraries[0])
			},
			problems: []string{`error: default_location: A value is required`},
		},
	})
}

func TestEffects(t *testing.T) {
	t.Parallel()
	plain := assigningSet("")
	shipped := assigningSet(`"overrides": [
		{"kind": "policyEffect", "value": "Audit", "selectors": [{"kind": "policyDefinitionReferenceId", "in": ["a", "b"]}]},
		{"kind": "policyEffect", "value": "Manual", "selectors": [{"kind": "resourceLocation", "in": ["eastus"]}]},
		{"kind": "definitionVersion", "value": "2.*.*"}],`)
	ofBuiltInSet := assigning("policy_assignment_new.json", assignmentFile("New", sets+alice, ""))
	many := func(count int) string {
		effects := map[string]string{}
		for i := range count {
			effects[fmt.Sprint("r", i)] = "Disabled"
		}
		return string(encode(t, effects))
	}
	runScenarios(t, map[string]scenario{
		"for all": {custom: plain, overrides: onNew("effects", `"Audit"`, "null"), check: hasEffects("Audit")},
		"by reference ID, in the set's spelling": {
			custom: plain, overrides: onNew("effects", `{"a": "Audit", "b": "Deny"}`, `{"tls": "Audit"}`), check: hasEffects("Audit in a,Tls", "Deny in b"),
		},
		"all but some, with no overlap": {custom: plain, overrides: onNew("effects", `{"*": "Audit", "a": "Deny"}`, `{"b": false}`), check: hasEffects("Audit but a,b", "Deny in a")},
		"a later one for all wins":      {custom: shipped, overrides: onNew("effects", `{"a": "Deny"}`, `"Disabled"`), check: hasEffects("2.*.*", "Disabled")},
		"false takes all away":          {custom: shipped, overrides: onNew("effects", `{"a": "Deny"}`, "false"), check: hasEffects("2.*.*")},
		"the file's give way, on that group alone": {custom: shipped, overrides: onNew("effects", "null", `{"a": "Deny"}`), check: func(t *testing.T, r *archetype.Result) {
			hasEffects("Audit in b", "Manual in eastus but a", "2.*.*", "Deny in a")(t, r)
			equal(t, r.PolicyAssignments["contoso-zones/New"].Overrides[0].Selectors[0].In, []string{"a", "b"})
		}},
		"an override that loses its last reference goes": {custom: plain, overrides: onNew("effects", `{"a": "Deny"}`, `{"A": "false"}`), check: hasEffects()},
		"false with nothing to take":                     {custom: plain, overrides: onNew("effects", "null", "false"), problems: []string{`warning: overrides: lab.effects.New: *write "Disabled"`}},
		"no effect": {custom: plain, overrides: onNew("effects", `"Audti"`, `{"a": "", "b": true}`), problems: []string{
			`error: overrides: archetype:zone.effects.New: *Did you mean "audit"?`, `error: overrides: lab.effects.New.a: *write false`, `error: overrides: lab.effects.New.b: Expected a string`,
		}},
		"fifty reference IDs to an override": {custom: ofBuiltInSet, overrides: onNew("effects", "null", many(500)), check: func(t *testing.T, r *archetype.Result) {
			overrides := r.PolicyAssignments["lab/New"].Overrides
			equal(t, []int{len(overrides), len(overrides[9].Selectors[0].In)}, []int{10, 50})
		}},
		"too many overrides":  {custom: ofBuiltInSet, overrides: onNew("effects", "null", many(501)), problems: []string{`error: overrides: lab.effects.New.*11 overrides`}},
		"too many exceptions": {custom: ofBuiltInSet, overrides: onNew("effects", `"Audit"`, many(51)), problems: []string{`error: overrides: lab.effects.New.*51 exceptions`}},
		"two extensions with different reference IDs": {
			custom: assigningSet("", files{"archetype_extension_a.json": extendZone(`{"effects": {"New": {"a": "Deny"}}}`), "archetype_extension_b.json": extendZone(`{"effects": {"New": {"b": "Deny"}}}`)}),
			check:  hasEffects("Deny in a,b"),
		},
		"two extensions, one of them for all": {
			custom:   assigningSet("", files{"archetype_extension_a.json": extendZone(`{"effects": {"New": {"a": "Deny"}}}`), "archetype_extension_b.json": extendZone(`{"effects": {"New": "Audit"}}`)}),
			problems: []string{`error: *archetype_extension_b.json*disagree about effects.new.`},
		},
	})
}

func TestMessages(t *testing.T) {
	t.Parallel()
	const key = "non_compliance_message"
	shipped := assigningSet(`"nonComplianceMessages": [{"message": "any"}, {"message": "one", "policyDefinitionReferenceId": "a"}],`)
	has := func(want ...archetype.Message) func(*testing.T, *archetype.Result) {
		return func(t *testing.T, r *archetype.Result) {
			equal(t, r.PolicyAssignments["lab/New"].Messages, append([]archetype.Message{}, want...))
		}
	}
	runScenarios(t, map[string]scenario{
		"for all": {custom: shipped, overrides: onNew(key, "null", `"It {enforcementMode}."`), check: has(archetype.Message{Content: "It must."})},
		"by reference ID": {
			custom: shipped, overrides: onNew(key, `{"b": "two"}`, `{"a": false}`),
			check: has(archetype.Message{Content: "any"}, archetype.Message{Content: "two", ReferenceID: "b"}),
		},
		"false takes all away": {custom: shipped, overrides: onNew(key, `{"b": "two"}`, "false"), check: has()},
		"a mode that takes none": {
			custom:    files{"policy_definition_a.json": definitionFile("Ports", `"mode": "Microsoft.KeyVault.Data", "parameters": {"effect": {"type": "String"}},`)},
			overrides: `{"archetype:zone": {"non_compliance_message": {"Deny-Ports": "No."}}}`,
			problems:  []string{`warning: overrides: archetype:zone.non_compliance_message.Deny-Ports: *not deployed`},
		},
	})
}

func TestExemptions(t *testing.T) {
	t.Parallel()
	library := assigningSet("")
	waiver := func(scope, more string) string {
		return fmt.Sprintf(`{"scope": %q, "exemption_category": "waiver"%s}`, scope, more)
	}
	has := func(want ...string) func(*testing.T, *archetype.Result) {
		return func(t *testing.T, r *archetype.Result) { equal(t, slices.Sorted(maps.Keys(r.PolicyExemptions)), want) }
	}
	runScenarios(t, map[string]scenario{
		"every attribute": {
			custom: library, overrides: onNew("exemptions", "null", `{"old": `+waiver(subscription, `, "expires_on": "2030-03-31T00:00:00Z", "policy_definition_reference_ids": ["TLS"]`)+`}`),
			check: func(t *testing.T, r *archetype.Result) {
				equal(t, r.PolicyExemptions["lab/New/old"], archetype.PolicyExemption{
					Name: "old-94b547d2", Scope: "/subscriptions/" + subscription, AssignmentID: r.PolicyAssignments["lab/New"].ID, Category: "Waiver",
					ExpiresOn: "2030-03-31T00:00:00Z", ReferenceIDs: []string{"Tls"}, DisplayName: "old", ScopeValidation: "DoNotValidate",
				})
			},
		},
		"one name and scope for two assignments": {custom: library, overrides: onNew("exemptions", `{"old": `+waiver(subscription, "")+`}`, "null"), check: func(t *testing.T, r *archetype.Result) {
			if a, b := r.PolicyExemptions["lab/New/old"], r.PolicyExemptions["contoso-zones/New/old"]; a.Name == b.Name || a.Scope != b.Scope {
				t.Errorf("got %v and %v", a, b)
			}
		}},
		"a group is exempt only from the assignment above it": {custom: library, overrides: onNew("exemptions", `{"old": `+waiver("lab", "")+`}`, "null"), check: has("lab/New/old")},
		"they merge by name": {
			custom: library, overrides: onNew("exemptions", `{"a": `+waiver("lab", "")+`, "b": `+waiver("lab", "")+`}`, `{"A": false, "c": `+waiver("{{late:scope}}", "")+`}`),
			check: has("lab/New/b", "lab/New/c"),
		},
		"false takes all away":       {custom: library, overrides: onNew("exemptions", `{"a": `+waiver(subscription, "")+`}`, "false"), check: has("contoso-zones/New/a")},
		"false with nothing to take": {custom: library, overrides: onNew("exemptions", "null", `{"a": false}`), problems: []string{`warning: overrides: lab.exemptions.New.a: This takes nothing away`}},
		"a scope on another branch": {
			custom: library, overrides: onNew("exemptions", "null", `{"a": `+waiver("contoso-zones", "")+`, "b": `+waiver("labs", "")+`}`),
			problems: []string{`error: overrides: lab.exemptions.New.a.scope: This exempts nothing`, `error: overrides: lab.exemptions.New.b.scope: *Did you mean "lab"?`},
		},
		"a list, or one with no name": {
			custom: library, overrides: onNew("exemptions", `[`+waiver("lab", "")+`]`, `{"scope": "lab"}`),
			problems: []string{`error: overrides: archetype:zone.exemptions.New: Exemptions go by name`, `error: overrides: lab.exemptions.New.scope: Exemptions go by name`},
		},
		"bad attributes": {
			custom: library, overrides: onNew("exemptions", "null", `{"a/b": {"expires_on": "2030-03-31", "policy_definition_reference_ids": [], "scopes": ["lab"]}}`),
			problems: []string{
				`error: *New.a/b: An exemption's name`, `error: *.exemption_category: *Waiver or Mitigated`, `error: *.expires_on: *not an instant`,
				`error: *.policy_definition_reference_ids: *every reference`, `error: *.scope: A value is required`, `error: *.scopes: *Did you mean "scope"?`,
			},
		},
	})
}

func TestReferenceIDsThatASetLacks(t *testing.T) {
	t.Parallel()
	everyKey := func(assignment, id string) string {
		return fmt.Sprintf(`{"lab": {"effects": {%[1]q: {%[2]q: "Audit"}}, "non_compliance_message": {%[1]q: {%[2]q: "No."}},
			"exemptions": {%[1]q: {"old": {"scope": "lab", "exemption_category": "Waiver", "policy_definition_reference_ids": [%[2]q]}}}}}`, assignment, id)
	}
	inEveryKey := func(message string) []string {
		return []string{`error: overrides: lab.effects.*` + message, `error: overrides: lab.non_compliance_message.*` + message, `error: overrides: lab.exemptions.*[0]: *` + message}
	}
	const message = `"nonComplianceMessages": [{"message": "No.", "policyDefinitionReferenceId": "tsl"}],`
	runScenarios(t, map[string]scenario{
		"in a file": {
			custom:   assigningSet(message + `"overrides": [{"value": "Audit", "selectors": [{"kind": "policyDefinitionReferenceId", "notIn": ["gone"]}]}],`),
			problems: []string{`warning: *policy_assignment_new.json: The set "Set"*no reference ID "tsl". Did you mean "Tls"?`, `warning: *no reference ID "gone". Valid: Tls, a, b.`},
		},
		"in a file, and taken away": {custom: assigningSet(message), overrides: onNew("non_compliance_message", `{"tsl": false}`, "null")},
		"in settings":               {custom: assigningSet(""), overrides: everyKey("New", "tsl"), problems: inEveryKey(`Did you mean "Tls"?`)},
		"of a single definition":    {overrides: everyKey("Deny-Ports", "a"), problems: inEveryKey("single policy definition")},
		"of a built-in set":         {custom: assigning("policy_assignment_new.json", assignmentFile("New", sets+alice, "")), overrides: everyKey("New", "any")},
	})
}
