package policyrule_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

func TestCheckDeclarations(t *testing.T) {
	t.Parallel()
	for declaration, want := range map[string]string{
		`{"Type":"float","DefaultValue":1,"allowedValues":null,"metadata":{"any":1},"schema":{}}`: "",
		`{"type":"Int"}`:                                                          `error|p.type|Did you mean "Integer"?`,
		`{"type":"Integer","maxValue":9}`:                                         "error|p.maxValue|Valid: type, defaultValue",
		`{"type":"String","default":"a"}`:                                         `error|p.default|Did you mean "defaultValue"?`,
		`{"type":"Array","defaultValue":"` + secret + `"}`:                        "error|p.defaultValue|has the type Array, but its default is a string",
		`{"type":"Integer","defaultValue":1.5}`:                                   "error|p.defaultValue|not an integer",
		`{"type":"String","allowedValues":"a"}`:                                   "error|p.allowedValues|Expected an array",
		`{"type":"String","defaultValue":[]}`:                                     "warning|p.defaultValue|its default is an array",
		`{"type":"String","defaultValue":"` + secret + `","allowedValues":["a"]}`: "warning|p.defaultValue|not among the allowedValues",
	} {
		expectOne(t, declaration, policyrule.CheckDeclarations(parse(t, `{"p":`+declaration+`}`)), want)
	}
}

func TestCheckParameterValues(t *testing.T) {
	t.Parallel()
	declarations := parse(t, `{
		"effect": {"type": "String", "allowedValues": ["Audit", "Deny"]},
		"regions": {"type": "Array", "allowedValues": ["a", "b"], "defaultValue": []},
		"pairs": {"type": "Array", "allowedValues": [["a", "b"], ["c"]], "defaultValue": ["c"]}}`)
	for values, want := range map[string]string{
		`{"EFFECT":{"value":"Deny"},"regions":{"value":["b"]},"pairs":{"value":["a","b"]}}`: "",
		`{"effect":{"value":"[parameters('x')]"},"regions":{"value":"[array('z')]"}}`:       "",
		`{}`:                          `"effect" has no default`,
		`{"effect":{"value":"deny"}}`: `It allows, in this letter case, ["Audit","Deny"]`,
		`{"effect":{"value":"Deny"},"region":{"value":[]}}`:                      `no parameter "region". Did you mean "regions"?`,
		`{"effect":{"value":"Deny"},"regions":{"value":["a","` + secret + `"]}}`: `"regions" does not allow`,
		`{"effect":{"value":"Deny"},"regions":{"value":"` + secret + `"}}`:       `"regions" has the type Array, but is given a string`,
		`{"effect":{"value":"Deny"},"regions":{"value":"[\"a\"]"}}`:              `"regions" has the type Array, but is given a string`,
		`{"effect":{"value":"Deny"},"pairs":{"value":["a"]}}`:                    `"pairs" does not allow`,
	} {
		problems := policyrule.CheckParameterValues(declarations, parse(t, values))
		if got := strings.Join(problems, ""); len(problems) != min(len(want), 1) || !strings.Contains(got, want) || strings.Contains(got, secret) {
			t.Errorf("%s: got %q, want %q", values, got, want)
		}
	}
}

func TestRuleUsage(t *testing.T) {
	t.Parallel()
	declarations := parse(t, `{"Tag":{"type":"String"}}`)
	for name, c := range map[string]struct{ rule, undeclared, unused string }{
		"another case":      {`{"field":"[concat('tags[', PARAMETERS( 'tag' ), ']')]"}`, "", ""},
		"in a key":          {`{"[parameters('tag')]":1}`, "", ""},
		"undeclared, once":  {`{"in":["[parameters('x')]","[parameters('X')]"]}`, "x", "Tag"},
		"plain text":        {`{"a":"parameters('tag')"}`, "", "Tag"},
		"escaped":           {`{"a":"[[parameters('x')]"}`, "", "Tag"},
		"malformed":         {`{"a":"[concat(parameters('tag')]"}`, "", ""},
		"inside a literal":  {`{"a":"[concat('parameters(''x'')', parameters('tag'))]"}`, "", ""},
		"computed name":     {`{"a":"[parameters(concat('t', 'ag'))]"}`, "", ""},
		"nested template":   {`{"then":{"details":{"Deployment":{"properties":{"template":{"a":"[parameters('tag')]","b":"[parameters('x')]"}}}}}}`, "", "Tag"},
		"template's inputs": {`{"then":{"details":{"deployment":{"properties":{"parameters":{"x":{"value":"[parameters('tag')]"}}}}}}}`, "", ""},
		"another template":  {`{"if":{"template":"[parameters('tag')]"}}`, "", ""},
	} {
		usage := policyrule.RuleUsage(parse(t, c.rule))
		undeclared, unused := strings.Join(usage.Undeclared(declarations), ","), strings.Join(usage.Unused(declarations), ",")
		if undeclared != c.undeclared || unused != c.unused || (usage.Hint() != "") != (name == "escaped") {
			t.Errorf("%s: undeclared %q and unused %q, want %q and %q", name, undeclared, unused, c.undeclared, c.unused)
		}
	}
}

func TestAReferenceWithUnknownValuesMayUseAnyParameter(t *testing.T) {
	t.Parallel()
	usage := policyrule.ReferenceUsage([]policyjson.Reference{{Unknown: policyjson.Unknown{ParameterValues: true}}})
	if unused := usage.Unused(parse(t, `{"a":{}}`)); len(unused) > 0 {
		t.Errorf("%v reported as unused", unused)
	}
}

func TestEffectFollowsValuesThroughASet(t *testing.T) {
	t.Parallel()
	rule := parse(t, `{"then":{"effect":"[parameters('Effect')]"}}`)
	declarations := parse(t, `{"effect":{"defaultValue":"Audit"}}`)
	set := parse(t, `{"mode":{"defaultValue":"Modify"}}`)
	reference := policyjson.Reference{ParameterValues: parse(t, `{"effect":{"value":"[parameters('mode')]"}}`)}
	for want, values := range map[string]policyjson.Value{
		"Audit":    {},
		"Modify":   policyrule.ResolveParameterValues(reference, set, policyjson.Value{}),
		"Disabled": policyrule.ResolveParameterValues(reference, set, parse(t, `{"mode":{"value":"Disabled"}}`)),
	} {
		if got := policyrule.Effect(rule, declarations, values); got != want || policyjson.NeedsIdentity(got) != (want == "Modify") {
			t.Errorf("got %q, want %q, needing an identity only for Modify", got, want)
		}
	}
}
