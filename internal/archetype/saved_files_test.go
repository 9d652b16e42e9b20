package archetype_test

import (
	"strings"
	"testing"
)

func TestATemplateIsRenderedWhateverEndsItsLines(t *testing.T) {
	t.Parallel()
	const yaml = "name: New\nproperties:\n  policyDefinitionId: " + builtIn + "\n  parameters:\n    p:\n      value: ${current_scope_id}\n"
	json := strings.ReplaceAll(assignmentFile("New", builtIn, `"parameters": {"p": {"value": "${current_scope_id}"}},`), "{\"", "{\n\"")
	scenarios := map[string]scenario{}
	for extension, content := range map[string]string{".json": json, ".yaml": yaml} {
		for form, saved := range map[string]string{
			"carriage returns":    strings.ReplaceAll(content, "\n", "\r"),
			"one carriage return": strings.Replace(content, "\n", "\r", 1) + "%{ if true }%{ endif }",
		} {
			scenarios[form+extension] = scenario{
				custom: assigning("policy_assignment_new"+extension, saved),
				check:  hasParameters("lab/New", `{"p":{"value":"lab"}}`),
			}
		}
	}
	runScenarios(t, scenarios)
}

func TestASyntaxErrorNamesTheSlip(t *testing.T) {
	t.Parallel()
	scenarios := map[string]scenario{}
	for name, test := range map[string]struct{ extension, content, advice string }{
		"fenced JSON":            {"json", "```json\n{}\n```", "Markdown fence*line 1."},
		"fenced YAML":            {"yaml", "```yaml\na: 1\n```", "Markdown fence*line 1."},
		"no-break space in JSON": {"json", "{\n\u00a0\"a\": 1}", "no-break space on line 2."},
		"no-break space in YAML": {"yaml", "a:\u00a0b\nc: d", "no-break space on line 1."},
		"tab":                    {"yaml", "a:\n\tb: 1", "replace the tab on line 2."},
		"comment":                {"json", "{\"a\": \"b // c\",\n// Why.\n\"d\": 1}", "no comments*line 2."},
		"trailing comma":         {"json", "{\"a\": \"it's #1,]\",\n\"b\": 1,\n}", "no comma after the last item*line 2."},
		"curly quotes":           {"json", "{\n“a”: 1}", "straight double quotes*line 2."},
	} {
		for _, file := range []string{"policy_assignment_new." + test.extension, "new.alz_policy_assignment." + test.extension} {
			scenarios[name+" in "+file] = scenario{custom: assigning(file, test.content), problems: []string{"error: *" + file + ": *" + test.advice}}
		}
	}
	runScenarios(t, scenarios)
}
