package armexpr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/armexpr"
)

func lookup(name string) (any, error) {
	value, ok := map[string]any{"region": "westeurope", "blank": "", "list": []any{"a", "b"}, "codes": map[string]any{"WestEurope": "we"}}[name]
	if !ok {
		return nil, fmt.Errorf("no parameter %q", name)
	}
	return value, nil
}

var expressions = map[string]string{
	"plain":                                            "plain",
	"[[not evaluated]":                                 "[not evaluated]",
	"['it''s, (fine)']":                                "it's, (fine)",
	"[ Parameters( 'region' ) ]":                       "westeurope",
	"[parameters('codes').westeurope]":                 "we",
	"[parameters('codes')[parameters('region')]]":      "we",
	"[split('a/b', '/')[1]]":                           "b",
	"[concat('a', 1, toUpper(trim(' b ')))]":           "a1B",
	"[concat(parameters('list'), parameters('list'))]": "[a b a b]",
	"[format('{1}/{0}', '{1}', toLower('B'))]":         "b/{1}",
	"[replace('a-a', 'a', 'b')]":                       "b-b",
	"[if(equals(parameters('blank'), ''), 'yes', parameters('absent'))]": "yes",
	"[if(and(true(), not(empty(parameters('list')))), 1, 2)]":            "1",
	"[if(or(false(), empty(parameters('codes'))), 1, 2)]":                "2",
	"[parameters('absent')]":                                             `error: no parameter "absent"`,
	"[subscription().id]":                                                "error: subscription() cannot be evaluated offline",
	"[parameters('list')[2]]":                                            `error: there is no property or item "2"`,
	"[toLower(1)]":                                                       "error: toLower(): its arguments are of the wrong type or number",
	"[if('x', 1, 2)]":                                                    "error: if(): its arguments are of the wrong type or number",
	"[concat('a' 'b')]":                                                  `error: the expression cannot be read at "'b')"`,
	"[" + strings.Repeat("not(", 100) + "]":                              "error: the expression nests too deeply",
}

func TestEvaluate(t *testing.T) {
	t.Parallel()
	for expression, want := range expressions {
		value, err := armexpr.Evaluate(expression, lookup)
		got := fmt.Sprint(value)
		if err != nil {
			got = "error: " + err.Error()
		}
		if got != want {
			t.Errorf("%s = %s, want %s", expression, got, want)
		}
	}
}

// FuzzEvaluate checks that any text can be quoted and read back, and that no expression panics.
func FuzzEvaluate(f *testing.F) {
	for expression := range expressions {
		f.Add(expression)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = armexpr.Evaluate(text, lookup)
		if got, err := armexpr.Evaluate("['"+strings.ReplaceAll(text, "'", "''")+"']", lookup); got != text || err != nil {
			t.Errorf("%q read back as %q, %v", text, got, err)
		}
	})
}
