package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

func guide(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile(needs.Repository("scripts", "docs", "templates", "guides", "adopting.md"))
	check(t, err)
	return string(content)
}

func TestItPointsOutEachValueThatTheGuideListsAsDiffering(t *testing.T) {
	t.Parallel()
	const set, other = "azurerm_policy_set_definition.s", "data.azurerm_policy_set_definition.s"
	// By the first word of the guide's row, which starts the note too.
	examples := map[string]struct{ affected, unaffected string }{
		"policy_group_names": {"[for r in " + set + ".policy_definition_reference : r.policy_group_names]", "var.reference.policy_group_names"},
		"metadata":           {"jsondecode(" + set + "[0].metadata).createdBy", other + ".metadata"},
		"JSON,":              {"var.id == " + set + "[each.key].id ? 1 : 0", "lower(" + set + ".id) == var.id || " + set + ".name != null"},
	}
	_, table, _ := strings.Cut(guide(t), "### Values that you read\n\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := strings.Split(table, "\n")[2:]
	if len(rows) != len(examples) {
		t.Errorf("the guide has %d rows, and this test %d", len(rows), len(examples))
	}
	for _, row := range rows {
		name := strings.Trim(strings.Fields(row)[1], "`")
		example, isKnown := examples[name]
		if !isKnown {
			t.Errorf("azscope-adopt does not look for this: %s", row)
			continue
		}
		output := newFolder(t, files{
			"main.tf":      defaultBlock + `resource "azurerm_policy_set_definition" "s" {}`,
			"read.tf":      fmt.Sprintf("locals {\n a = %s\n b = %s\n}", example.unaffected, example.affected),
			"read.tf.json": fmt.Sprintf("{\"locals\": {\n\"c\": \"${%s}\",\n\"d\": [\"${%s}\"]}}", example.unaffected, example.affected),
		}).succeed()
		if expectAll(t, output, "read.tf:3: "+name, "read.tf.json:3: "+name); strings.Count(output, "Note:") != 2 {
			t.Errorf("it printed:\n%s", output)
		}
	}
}

func TestTheGuideHasEveryFlag(t *testing.T) {
	t.Parallel()
	flags := strings.Split(newFolder(t, nil).succeed("-help"), "\n  -")[1:]
	if rows := strings.Count(guide(t), "\n| `-"); rows != len(flags) || rows == 0 {
		t.Errorf("the guide has %d flags and the program %d", rows, len(flags))
	}
	for _, flag := range flags {
		expectAll(t, guide(t), "| `-"+strings.Fields(flag)[0])
	}
}
