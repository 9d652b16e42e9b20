package policyjson_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func TestRuleUsage(t *testing.T) {
	declarations := mustParse(t, `{"Tag":{"type":"String"}}`)
	for name, c := range map[string]struct{ rule, undeclared, unused string }{
		"another case":      {`{"field":"[concat('tags[', PARAMETERS( 'tag' ), ']')]"}`, "", ""},
		"in a key":          {`{"[parameters('tag')]":1}`, "", ""},
		"undeclared, once":  {`{"in":["[parameters('x')]","[parameters('X')]"]}`, "x", "Tag"},
		"plain text":        {`{"a":"parameters('tag')"}`, "", "Tag"},
		"escaped":           {`{"a":"[[parameters('x')]"}`, "", "Tag"},
		"inside a literal":  {`{"a":"[concat('parameters(''x'')', parameters('tag'))]"}`, "", ""},
		"computed name":     {`{"a":"[parameters(concat('t', 'ag'))]"}`, "", ""},
		"nested template":   {`{"then":{"details":{"Deployment":{"properties":{"template":{"a":"[parameters('tag')]","b":"[parameters('x')]"}}}}}}`, "", "Tag"},
		"template's inputs": {`{"then":{"details":{"deployment":{"properties":{"parameters":{"x":{"value":"[parameters('tag')]"}}}}}}}`, "", ""},
		"another template":  {`{"if":{"template":"[parameters('tag')]"}}`, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			usage := policyjson.RuleUsage(mustParse(t, c.rule))
			undeclared, unused := strings.Join(usage.Undeclared(declarations), ","), strings.Join(usage.Unused(declarations), ",")
			if undeclared != c.undeclared || unused != c.unused {
				t.Errorf("undeclared %q and unused %q, want %q and %q", undeclared, unused, c.undeclared, c.unused)
			}
		})
	}
}

func TestAReferenceWithUnknownArgumentsMayUseAnyParameter(t *testing.T) {
	usage := policyjson.ReferenceUsage([]policyjson.Reference{{Unknown: policyjson.Unknown{ParameterValues: true}}})
	if unused := usage.Unused(mustParse(t, `{"a":{}}`)); len(unused) > 0 {
		t.Errorf("%v reported as unused", unused)
	}
}

func TestRefusedUpdates(t *testing.T) {
	before := mustParse(t, `{"a":{"type":"String"}}`)
	for after, want := range map[string][]string{
		`{"A":{"type":"String"},"b":{"type":"String","defaultValue":""}}`: nil,
		``: {`the parameter "a" is removed or renamed`},
		`{"b":{"type":"String","defaultValue":"x"}}`:    {`the parameter "a" is removed or renamed`},
		`{"a":{"type":"String"},"b":{"type":"String"}}`: {`the new parameter "b" has no default value`},
	} {
		if got := policyjson.RefusedUpdates(before, mustParse(t, after)); !slices.Equal(got, want) {
			t.Errorf("to %s: got %q, want %q", after, got, want)
		}
	}
}

func TestCheckParameterValues(t *testing.T) {
	declarations := mustParse(t, `{
		"effect": {"type": "String", "allowedValues": ["Audit", "Deny"]},
		"regions": {"type": "Array", "allowedValues": ["a", "b"], "defaultValue": []},
		"pairs": {"type": "Array", "allowedValues": [["a", "b"], ["c"]], "defaultValue": ["c"]}}`)
	for values, want := range map[string]string{
		`{"EFFECT":{"value":"Deny"},"regions":{"value":["b"]},"pairs":{"value":["a","b"]}}`: "",
		`{"effect":{"value":"[parameters('x')]"}}`:                                          "",
		`{}`:                          `"effect" has no default`,
		`{"effect":{"value":"deny"}}`: `"effect" does not allow the value given. It allows, in this letter case, ["Audit","Deny"]`,
		`{"effect":{"value":"Deny"},"region":{"value":[]}}`:         `no parameter "region". Did you mean "regions"?`,
		`{"effect":{"value":"Deny"},"regions":{"value":["a","z"]}}`: `"regions" does not allow`,
		`{"effect":{"value":"Deny"},"pairs":{"value":["a"]}}`:       `"pairs" does not allow`,
	} {
		got := policyjson.CheckParameterValues(declarations, mustParse(t, values))
		if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("%s: got %q, want %q", values, got, want)
		}
	}
}

func TestEffectFollowsArgumentsThroughASet(t *testing.T) {
	rule := mustParse(t, `{"then":{"effect":"[parameters('Effect')]"}}`)
	declarations := mustParse(t, `{"effect":{"defaultValue":"Audit"}}`)
	set := mustParse(t, `{"mode":{"defaultValue":"Modify"}}`)
	reference := policyjson.Reference{ParameterValues: mustParse(t, `{"effect":{"value":"[parameters('mode')]"}}`)}
	for want, values := range map[string]policyjson.Value{
		"Audit":    {},
		"Modify":   reference.ResolveParameterValues(set, policyjson.Value{}),
		"Disabled": reference.ResolveParameterValues(set, mustParse(t, `{"mode":{"value":"Disabled"}}`)),
	} {
		if got := policyjson.Effect(rule, declarations, values); got != want || policyjson.NeedsIdentity(got) != (want == "Modify") {
			t.Errorf("got %q, want %q, needing an identity only for Modify", got, want)
		}
	}
}
