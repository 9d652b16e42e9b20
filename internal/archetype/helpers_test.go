package archetype_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

const (
	groupID      = "/providers/Microsoft.Management/managementGroups/"
	definitions  = "/providers/Microsoft.Authorization/policyDefinitions/"
	builtIn      = definitions + "e56962a6-4747-49cd-b67b-bf8b01975c4c"
	subscription = "11111111-5ab5-4c00-8000-00000000abcd"
	alice        = "a11ce000-0000-4000-8000-000000000001"
	bob          = "b0b00000-0000-4000-8000-000000000002"
	roleSeed     = "3485cc09-cc28-5b69-9679-1732b147a79a"
)

// files is a library: text by path.
type files map[string]string

func definitionFile(name, properties string) string {
	return fmt.Sprintf(`{"name": %q, "properties": {%s "policyRule": {"if": {"field": "type", "equals": "x"}, "then": {"effect": "deny"}}}}`, name, properties)
}

func assignmentFile(name, definitionID, properties string) string {
	return fmt.Sprintf(`{"name": %q, "properties": {%s "policyDefinitionId": %q}}`, name, properties, definitionID)
}

// baseLibrary is the first library of every scenario. Its archetypes are top and zone.
var baseLibrary = files{
	"policy_definition_ports.json": definitionFile("Ports", `"mode": "All", "parameters": {"effect": {"type": "String"}, "ports": {"type": "Array"}},`),
	"policy_assignment_ports.json": assignmentFile("Deny-Ports", "${root_scope_resource_id}"+definitions+"Ports",
		`"scope": "${current_scope_resource_id}", "parameters": {"effect": {"value": "Deny"}}, "notScopes": ["/subscriptions/`+subscription+`"],
		"nonComplianceMessages": [{"message": "Ports {enforcementMode} be closed."}],`),
	"policy_assignment_regions.json": assignmentFile("Regions", builtIn, `"parameters": {"allowed": {"value": ["${default_location}"]}},`),
	"role_definition_ops.json":       `{"name": "` + roleSeed + `", "properties": {"roleName": "Ops", "permissions": [{"actions": ["*/read"]}]}}`,
	"archetype_definition_top.json":  `{"top": {"policy_definitions": ["Ports"], "role_definitions": ["Ops"]}}`,
	"archetype_definition_zone.json": `{"zone": {"policy_assignments": ["Deny-Ports"]}}`,
}

const baseHierarchy = `{
	"contoso":       {"parent": null, "archetypes": ["top"]},
	"contoso-zones": {"parent": "contoso", "archetypes": ["zone"]},
	"lab":           {"parent": "contoso", "archetypes": ["zone"]}}`

// scenario is the base library and hierarchy, with a change.
type scenario struct {
	custom, later files // A second and a third library.
	hierarchy     string
	overrides     string
	variables     string
	defaults      string
	adjust        func(*testing.T, *archetype.Input)
	// problems has a pattern for each expected problem, in which * matches anything.
	problems []string
	check    func(*testing.T, *archetype.Result)
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, problems := archetype.Resolve(s.input(t))
			expectProblems(t, problems, s.problems...)
			if (result == nil) != problems.HasError() {
				t.Fatalf("result %v with problems %v", result, problems)
			}
			if s.check != nil && !t.Failed() {
				s.check(t, result)
			}
		})
	}
}

func (s scenario) input(t *testing.T) archetype.Input {
	t.Helper()
	in := archetype.Input{
		DefaultLocation:     "West Europe",
		Hierarchy:           json.RawMessage(cmp.Or(s.hierarchy, baseHierarchy)),
		Overrides:           json.RawMessage(s.overrides),
		TemplateVariables:   json.RawMessage(s.variables),
		PolicyDefaultValues: json.RawMessage(s.defaults),
	}
	root := t.TempDir()
	for i, library := range []files{baseLibrary, s.custom, s.later} {
		if library != nil {
			in.Libraries = append(in.Libraries, library.write(t, filepath.Join(root, []string{"base", "custom", "later"}[i])))
		}
	}
	if s.adjust != nil {
		s.adjust(t, &in)
	}
	return in
}

func (f files) write(t *testing.T, folder string) string {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return folder
}

// assigning is a library that adds one assignment file, named New, to the archetype zone.
func assigning(name, text string, others ...files) files {
	library := files{name: text, "archetype_extension_new.json": `{"extend_zone": {"policy_assignments": ["New"]}}`}
	for _, other := range others {
		maps.Copy(library, other)
	}
	return library
}

func expectProblems(t *testing.T, problems archetype.Problems, patterns ...string) {
	t.Helper()
	left := slices.Clone(problems)
	for _, pattern := range patterns {
		matcher := regexp.MustCompile("^(?s)" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"))
		i := slices.IndexFunc(left, func(p archetype.Problem) bool { return matcher.MatchString(p.String()) })
		if i < 0 {
			t.Errorf("missing problem: %s", pattern)
			continue
		}
		left = slices.Delete(left, i, i+1)
	}
	for _, p := range left {
		t.Errorf("unexpected problem: %s", p)
	}
}

func resolveCleanly(tb testing.TB, in archetype.Input) *archetype.Result {
	tb.Helper()
	result, problems := archetype.Resolve(in)
	if len(problems) > 0 {
		tb.Fatalf("problems: %v", problems)
	}
	return result
}

// hasParameters checks the parameters of the assignment with the key.
func hasParameters(key, want string) func(*testing.T, *archetype.Result) {
	return func(t *testing.T, r *archetype.Result) { equal(t, r.PolicyAssignments[key].Parameters, want) }
}

// hasAssignments checks the names of the assignments on the group lab.
func hasAssignments(want ...string) func(*testing.T, *archetype.Result) {
	return func(t *testing.T, r *archetype.Result) {
		equal(t, strings.Join(namesOn("lab", r.PolicyAssignments), " "), strings.Join(want, " "))
	}
}

// unenforcedOn checks which groups have Deny-Ports turned off.
func unenforcedOn(want ...string) func(*testing.T, *archetype.Result) {
	return func(t *testing.T, r *archetype.Result) {
		var groups []string
		for _, group := range slices.Sorted(maps.Keys(r.ManagementGroups)) {
			if a, ok := r.PolicyAssignments[group+"/Deny-Ports"]; ok && !a.Enforce {
				groups = append(groups, group)
			}
		}
		equal(t, groups, want)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func decode[T any](tb testing.TB, text string) T {
	tb.Helper()
	var value T
	must(tb, json.Unmarshal([]byte(text), &value))
	return value
}

func encode[T any](tb testing.TB, value T) json.RawMessage {
	tb.Helper()
	text, err := json.Marshal(value)
	must(tb, err)
	return text
}
