package archetype_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

// valued is a library whose assignment New has the parameter p, written as the given template text.
func valued(value string, others ...files) files {
	return assigning("policy_assignment_new.json.tftpl", assignmentFile("New", builtIn, `"parameters": {"p": {"value": `+value+`}},`), others...)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const yaml = "---\nname: New\nproperties:\n  policyDefinitionId: " + builtIn + "\n  parameters:\n    p:\n      value: Zürich ${current_scope_id}\n"
	json := strings.ReplaceAll(assignmentFile("New", builtIn, `"parameters": {"p": {"value": "Zürich ${current_scope_id}"}},`), ",", ",\n")
	scenarios := map[string]scenario{}
	for extension, text := range map[string]string{".json": json, ".YML": yaml} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		must(t, err)
		for form, saved := range map[string]string{"byte order mark": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": utf16} {
			scenarios[form+extension] = scenario{
				custom: assigning("deep/POLICY_ASSIGNMENT_new"+extension, saved, files{"._policy_assignment_new.json": "\x00"}),
				check:  hasParameters("lab/New", `{"p":{"value":"Zürich lab"}}`),
			}
		}
	}
	scenarios["YAML keeps dates and digits, and merges"] = scenario{
		custom: assigning("policy_assignment_new.yaml", "name: New\nproperties:\n  policyDefinitionId: "+builtIn+
			"\n  parameters:\n    a: &a {value: [2024-04-01, 12345678901234567890123, True, ~, '1']}\n    b: {<<: *a}\n---\n"),
		check: hasParameters("lab/New", strings.ReplaceAll(`{"a":V,"b":V}`, "V", `{"value":["2024-04-01",12345678901234567890123,true,null,"1"]}`)),
	}
	scenarios["a large template just under the limit"] = scenario{
		custom:    valued(strings.Repeat("                    \n", 190_000) + `"${current_scope_id}"`),
		hierarchy: `{"lab": {"archetypes": ["top", "zone"]}}`,
		check:     hasParameters("lab/New", `{"p":{"value":"lab"}}`),
	}
	runScenarios(t, scenarios)
}

func TestBadFiles(t *testing.T) {
	t.Parallel()
	bomb := "a0: &a0 [" + strings.Repeat("lol", 30) + "]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	scenarios := map[string]scenario{}
	for name, test := range map[string]struct{ extension, text, problem string }{
		"JSON syntax":           {"json", "{\n\"a\": 1,\n}", "line 3"},
		"repeated JSON key":     {"json", "{\"a\": 1,\n\"a\": 2}", `line 2*"a" is repeated`},
		"YAML syntax":           {"yaml", "a: 1\nb: 2\n c: 3", "line 3"},
		"YAML's first line":     {"yaml", "a: b: c\nd: 1", "line 1: mapping values"},
		"unknown YAML alias":    {"yaml", "a: 1\nb: [\n*read,\nx]\nc: 1", "line 3: unknown anchor"},
		"control character":     {"yaml", "a: 1\nb: 2\n\x1a", "line 3: control characters"},
		"number for text":       {"yaml", "{name: New, properties: {definitionVersion: 1.0, policyDefinitionId: " + builtIn + "}}", "Put it in quotes"},
		"long with a directive": {"json", strings.Repeat("\n", 10_001) + "%{ if true }{}%{ endif }", "line 10002*past 10000 lines"},
		"long with a typo":      {"json", strings.Repeat("\n", 200_000) + "${a b}", "line 200001*past 10000 lines"},
		"repeated YAML key":     {"yaml", "a: 1\na: 2", `line 2*"a" is repeated`},
		"two YAML documents":    {"yaml", "a: 1\n---\nb: 2", "line 2*second document"},
		"template syntax":       {"json", "{\n\"a\": \"${a b}\"}", "line 2"},
		"unknown function":      {"json", "{\n\n\"a\": \"${uper(location)}\"}", `line 3*no function named "uper"`},
		"empty":                 {"json", "", "must hold one object"},
		"not UTF-8":             {"json", "{\"a\": \"Z\xfcrich\"}", "save it as UTF-8"},
		"past 4 MiB":            {"json", strings.Repeat(" ", 4<<20+1), "the limit is 4 MiB"},
		"endless loops":         {"json", strings.Repeat("%{ for i in range(1000) }", 4) + "x" + strings.Repeat("%{ endfor }", 4), "more than 100000 steps"},
		"endless for":           {"json", "${jsonencode(" + strings.Repeat("[for i in range(1000) : ", 4) + "i]]]])}", "more than 100000 steps"},
		"loop over null":        {"json", "\n%{ for i in null }%{ endfor }", "line 2*null value"},
		"deep JSON":             {"json", strings.Repeat("[", 1<<20), "nested more than 512"},
		"YAML alias bomb":       {"yaml", bomb, "aliases expand"},
		"YAML alias in itself":  {"yaml", "a: &a [*a]", "contains itself"},
	} {
		file := "policy_assignment_new." + test.extension
		scenarios[name] = scenario{custom: assigning(file, test.text), problems: []string{"error: *" + file + ": *" + test.problem}}
	}
	runScenarios(t, scenarios)
}

func TestTemplates(t *testing.T) {
	t.Parallel()
	gives := func(want string) func(*testing.T, *archetype.Result) {
		return hasParameters("lab/New", `{"p":{"value":`+want+`}}`)
	}
	runScenarios(t, map[string]scenario{
		"each group gets its own rendering": {
			custom: valued(`"${current_scope_resource_id}"`),
			check: func(t *testing.T, r *archetype.Result) {
				gives(`"`+groupID+`lab"`)(t, r)
				hasParameters("contoso-zones/New", `{"p":{"value":"`+groupID+`contoso-zones"}}`)(t, r)
			},
		},
		"so does an archetype": {
			custom: files{"archetype_extension_a.json": `{"extend_zone": {"policy_assignments": [%{ if current_scope_id == "lab" }"Regions"%{ endif }]}}`},
			check: func(t *testing.T, r *archetype.Result) {
				hasAssignments("Deny-Ports", "Regions")(t, r)
				equal(t, namesOn("contoso-zones", r.PolicyAssignments), []string{"Deny-Ports"})
			},
		},
		"each top group is a root": {
			custom: valued(`"${root_scope_id}"`), hierarchy: `{"a": {}, "b": {"archetypes": ["top"]}, "lab": {"parent": "b", "archetypes": ["zone"]}}`,
			check: gives(`"b"`),
		},
		"escapes": {custom: valued(`"$${kept} ${location}"`), check: gives(`"${kept} westeurope"`)},
		"an expression over several lines": {
			custom: valued("${jsonencode([\nfor p in ports : p + 1\n])}"), variables: `{"ports": [1, 2]}`, check: gives(`[2,3]`),
		},
		"functions behave as Terraform's": {
			custom: valued(`${jsonencode([length("abc"), length({a = 1}), replace("a1", "/[0-9]/", "b"), coalesce("", "c"), basename("a/b"), try(tonumber("x"), 0)])}`),
			check:  gives(`[3,1,"ab","c","b",0]`),
		},
		"files within the libraries can be included": {
			custom: valued(`[${file("${custom}/data/ports.json")}, ${templatefile("${custom}/part.tftpl", {n = 2})}, ${fileexists("${builtin}/none")}]`,
				files{"data/ports.json": "[22]", "part.tftpl": "${n * 2}"}),
			check: gives(`[[22],4,false]`),
		},
		"a template that includes itself": {
			custom:   valued(`${templatefile("${custom}/part.tftpl", {c = custom})}`, files{"part.tftpl": `${templatefile("${c}/part.tftpl", {c = c})}`}),
			problems: []string{`error: *includes itself`},
		},
		"a misspelt variable is one error and one warning": {
			custom: valued(`"${workspace}"`), variables: `{"worksapce": "x"}`,
			problems: []string{
				`error: template_variables: workspace: *policy_assignment_new.json.tftpl. Did you mean "worksapce"?`,
				`warning: template_variables: worksapce: *Did you mean "workspace"?`,
			},
		},
		"a variable that breaks out of its quotes": {
			custom: valued(`"${team}"`), variables: `{"team": "the \"A\" team"}`,
			problems: []string{`error: *policy_assignment_new.json.tftpl: *write ${jsonencode(team)} in place of "${team}"`},
		},
		"no default_location": {
			adjust:   func(_ *testing.T, in *archetype.Input) { in.DefaultLocation = "" },
			problems: []string{`error: default_location: *policy_assignment_regions.json`},
		},
		"a name that depends on the group": {
			custom:   assigning("policy_assignment_new.json", assignmentFile("%{ if current_scope_id == root_scope_id }New%{ else }Other%{ endif }", builtIn, "")),
			problems: []string{`error: *policy_assignment_new.json: The name "New" changes from group to group`},
		},
	})
}

func TestALibraryCannotReadOutsideItsFolders(t *testing.T) {
	t.Parallel()
	const secret = "hunter2"
	// The folder outside is a sibling of the library, and its name starts with the library's.
	for name, test := range map[string]struct{ value, link, target, problem string }{
		"parent path":           {value: `${file("${custom}/../custom-outside/secret")}`, problem: "error: *outside the library folders"},
		"sibling by prefix":     {value: `${file("${custom}-outside/secret")}`, problem: "error: *outside the library folders"},
		"working directory":     {value: `${file("files_test.go")}`, problem: "error: *outside the library folders"},
		"templatefile":          {value: `${templatefile("${custom}-outside/secret", {})}`, problem: "error: *outside the library folders"},
		"fileexists":            {value: `${fileexists("${custom}-outside/secret")}`, problem: "error: *outside the library folders"},
		"link to a file":        {value: `${file("${custom}/link")}`, link: "link", target: "../custom-outside/secret", problem: "error: *escapes"},
		"absolute link":         {value: `${file("${custom}/link")}`, link: "link", target: "/custom-outside/secret", problem: "error: *escapes"},
		"through a link":        {value: `${file("${custom}/link/secret")}`, link: "link", target: "../custom-outside", problem: "error: *escapes"},
		"library file as link":  {value: "1", link: "archetype_definition_x.json", target: "../custom-outside/archetype_definition_x.json", problem: "error: *escapes"},
		"library folder linked": {value: "1", link: "link", target: "../custom-outside", problem: "warning: */link: *not followed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := scenario{custom: valued(test.value)}.input(t)
			custom := in.Libraries[1]
			files{"secret": `"` + secret + `"`, "archetype_definition_x.json": `{"x": {"` + secret + `": 1}}`}.write(t, custom+"-outside")
			if target := test.target; target != "" {
				if strings.HasPrefix(target, "/") {
					target = filepath.Dir(custom) + target
				}
				must(t, os.Symlink(target, filepath.Join(custom, test.link)))
			}
			result, problems := archetype.Resolve(in)
			expectProblems(t, slices.DeleteFunc(slices.Clone(problems), func(p archetype.Problem) bool { return p.Warning && problems.HasError() }), test.problem)
			if strings.Contains(string(encode(t, result))+fmt.Sprint(problems), secret) {
				t.Error("the secret was read")
			}
		})
	}
}
