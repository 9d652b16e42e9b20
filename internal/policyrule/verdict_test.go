package policyrule_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

const (
	always        = `{"value":1,"equals":1}`
	never         = `{"value":1,"equals":2}`
	notApplicable = policyrule.NotApplicable
)

func TestWhatARuleAppliesTo(t *testing.T) {
	t.Parallel()
	const (
		subscription = `{"id":"/subscriptions/00000000-0000-4000-8000-000000000001"}`
		group        = `{"type":"Microsoft.Resources/resourceGroups","name":"g","location":"x"}`
		child        = `{"type":"My.Sql/servers/dbs","name":"d","id":"/subscriptions/s/resourceGroups/g/providers/My.Sql/servers/one/dbs/d"}`
		isWidget     = `{"field":"type","equals":"My.Things/widgets"}`
		otherName    = `{"field":"name","equals":"other"}`
	)
	for name, c := range map[string]struct {
		mode, condition, resource string
		want                      policyrule.Result
	}{
		"another type":                        {"All", `{"allOf":[{"value":"[div(1,0)]","equals":1},` + isWidget + `]}`, child, notApplicable},
		"other conditions pass, even negated": {"All", `{"allOf":[` + isWidget + `,{"not":` + always + `}]}`, widgetJSON, doesNot},
		"a type that is not known":            {"All", `{"allOf":[{"field":"type","equals":"[parameters('t')]"},` + never + `]}`, widgetJSON, unknown},
		"a name alone":                        {"All", otherName, widgetJSON, doesNot},
		"a name with only a type":             {"All", `{"allOf":[` + isWidget + `,` + otherName + `]}`, widgetJSON, doesNot},
		"a name with more":                    {"All", `{"allOf":[` + isWidget + `,` + otherName + `,` + always + `]}`, widgetJSON, notApplicable},
		"All covers a subscription":           {"all", always, subscription, holds},
		"but not with a location":             {"All", `{"field":"location","notIn":["x"]}`, subscription, notApplicable},
		"a resource group's type":             {"All", `{"field":"type","equals":"Microsoft.Resources/subscriptions/resourceGroups"}`, group, holds},
		"Indexed leaves out a group":          {"Indexed", always, group, notApplicable},
		"no mode is Indexed":                  {"", always, subscription, notApplicable},
		"Indexed may leave out a child":       {"Indexed", always, child, unknown},
		"a deployment":                        {"All", always, `{"type":"Microsoft.Resources/deployments"}`, notApplicable},
		"a management group":                  {"All", always, `{"type":"Microsoft.Management/managementGroups"}`, notApplicable},
		"a provider mode":                     {"Microsoft.Kubernetes.Data", always, widgetJSON, unknown},
		"a resource with no type":             {"All", isWidget, `{"name":"w"}`, notApplicable},
		"is not taken for another type":       {"All", `{"not":` + isWidget + `}`, `{"name":"w"}`, unknown},
		"fullName comes from the ID":          {"All", `{"field":"fullName","equals":"one/d"}`, child, holds},
		"fullName needs the ID":               {"All", `{"field":"fullName","equals":"d"}`, `{"type":"My.Sql/servers/dbs","name":"d"}`, unknown},
	} {
		d := denying(t, c.condition)
		d.Mode = c.mode
		if v := evaluate(t, d, policyrule.Input{Resource: parse(t, c.resource)}); v.Result != c.want || len(v.Reasons) == 0 {
			t.Errorf("%s: got %+v, want %s", name, v, c.want)
		}
	}
}

func TestEffects(t *testing.T) {
	t.Parallel()
	const (
		existence = `{"effect":"AuditIfNotExists","details":{"type":"My.Logs/settings","name":"w/main",
			"existenceCondition":{"field":"My.Logs/settings/target","equals":"[field('name')]"}}}`
		add      = `{"effect":"modify","details":{%s"operations":[{"operation":%q,"field":"tags.env","value":"dev"}]}}`
		replace  = `{"effect":"modify","details":{"operations":[{"operation":"addOrReplace","field":"tags.env","value":%q,"condition":"[%t()]"}]}}`
		sameType = `{"effect":"deployIfNotExists","details":{"type":"My.Things/widgets","name":%q,"existenceCondition":{"field":"@on","equals":true}}}`
	)
	for name, c := range map[string]struct{ condition, then, related, context, want string }{
		"audit":                           {then: `{"effect":"Audit"}`, want: "audit non_compliant false"},
		"a failure denies under audit":    {condition: `{"value":"[int('')]","equals":1}`, then: `{"effect":"audit"}`, want: "audit error true"},
		"disabled evaluates nothing":      {condition: `{"value":"[int('')]","equals":1}`, then: `{"effect":"Disabled"}`, want: "disabled not_applicable false"},
		"an unknown effect":               {then: `{"effect":"block"}`, want: "block unknown false"},
		"an effect with no value":         {then: `{"effect":"[parameters('e')]"}`, want: " unknown false"},
		"manual":                          {then: `{"effect":"manual"}`, want: "manual unknown false"},
		"manual's default state":          {then: `{"effect":"manual","details":{"defaultState":"Non-compliant"}}`, want: "manual non_compliant false"},
		"denyAction allows a write":       {then: `{"effect":"denyAction"}`, want: "denyAction non_compliant false"},
		"denyAction denies a delete":      {then: `{"effect":"denyAction"}`, context: `{"request":{"method":"delete"}}`, want: "denyAction non_compliant true"},
		"deny allows a delete":            {then: `{"effect":"deny"}`, context: `{"request":{"method":"DELETE"}}`, want: "deny not_applicable false"},
		"append sets a field":             {then: `{"effect":"append","details":[{"field":"tags.new","value":"x"},{"field":"@words[*]","value":"z"}]}`, want: "append non_compliant false"},
		"append meets the same value":     {then: `{"effect":"append","details":[{"field":"tags.env","value":"Prod"}]}`, want: "append non_compliant false"},
		"append meets another value":      {then: `{"effect":"append","details":[{"field":"@size","value":6}]}`, want: "append non_compliant true"},
		"add meets another value":         {then: fmt.Sprintf(add, "", "add"), want: "modify non_compliant true"},
		"a conflict is only audited":      {then: fmt.Sprintf(add, `"conflictEffect":"audit",`, "add"), want: "modify non_compliant false"},
		"addOrReplace replaces it":        {then: fmt.Sprintf(add, "", "addOrReplace"), want: "modify non_compliant false"},
		"existence with a false if":       {condition: never, then: existence, want: "auditIfNotExists not_applicable false"},
		"related is not given":            {then: existence, want: "auditIfNotExists unknown false"},
		"nothing is related":              {then: existence, related: `[]`, want: "auditIfNotExists non_compliant false"},
		"field() reads the original":      {then: existence, related: `[{"properties":{"target":"no"}},{"name":"main","properties":{"target":"w-01"}}]`, want: "auditIfNotExists compliant false"},
		"a value that fails denies":       {then: fmt.Sprintf(replace, "[split(field('name'), '-')[2]]", true), want: "modify error true"},
		"unless its operation is skipped": {then: fmt.Sprintf(replace, "[split(field('name'), '-')[2]]", false), want: "modify non_compliant false"},
		"a replacement need not be known": {then: fmt.Sprintf(replace, "[utcNow()]", true), want: "modify non_compliant false"},
		"a new member that fails denies":  {then: `{"effect":"append","details":[{"field":"@words[*]","value":"[int('')]"}]}`, want: "append error true"},
		"a skipped add needs no alias": {
			then: `{"effect":"modify","details":{"operations":[{"operation":"add","field":"@unlisted","value":1,"condition":"[false()]"}]}}`,
			want: "modify non_compliant false",
		},
		"an unknown conflictEffect": {then: fmt.Sprintf(add, `"conflictEffect":"denny",`, "add"), want: "modify unknown false"},
		"an existence check fails after the write": {
			then: `{"effect":"auditIfNotExists","details":{"type":"A.B/c","existenceCondition":{"value":1,"less":"2"}}}`, related: `[{}]`,
			want: "auditIfNotExists error false",
		},
		"its if fails before": {condition: `{"value":1,"less":"2"}`, then: existence, want: "auditIfNotExists error true"},
		"a false if needs no type": {
			condition: `{"allOf":[{"field":"type","equals":"[parameters('t')]"},` + never + `]}`, then: existence, want: "auditIfNotExists not_applicable false",
		},
		"the resource is its own related one": {then: fmt.Sprintf(sameType, "[field('name')]"), want: "deployIfNotExists compliant false"},
		"a sibling is not":                    {then: fmt.Sprintf(sameType, "w-02"), want: "deployIfNotExists unknown false"},
		"another name or type": {
			then: existence, related: `[{"name":"other","properties":{"target":"w-01"}},{"type":"My.Logs/other","properties":{"target":"w-01"}}]`,
			want: "auditIfNotExists non_compliant false",
		},
	} {
		in := widget(t)
		in.Related = parse(t, c.related)
		in.Context, _ = policyrule.ParseContext(parse(t, c.context))
		v := evaluate(t, definition(t, cmp.Or(c.condition, always), expandAliases(c.then)), in)
		if got := fmt.Sprint(v.Effect, " ", v.Result, " ", v.Denied); got != c.want {
			t.Errorf("%s: got %+v, want %s", name, v, c.want)
		}
	}
}

func TestPlainParameterValuesAreChecked(t *testing.T) {
	t.Parallel()
	d := denying(t, `{"field":"location","in":"[parameters('regions')]"}`)
	bare, _ := policyrule.Parse(d)
	d.Parameters = parse(t, `{"regions":{"type":"Array","allowedValues":["a"]}}`)
	declared, _ := policyrule.Parse(d)
	for _, c := range []struct {
		policy       *policyrule.Policy
		values, want string
	}{
		{declared, `{"Regions":["a"]}`, "<nil>"},
		{declared, `{"region":["a"]}`, `Did you mean "regions"?`},
		{declared, `{"regions":["b"]}`, "does not allow"},
		{declared, `{"regions":{"value":["a"]}}`, "Give the plain value"},
		{bare, `{"regions":["b"]}`, "<nil>"},
		{bare, `{"region":["b"]}`, `Did you mean "regions"?`},
	} {
		if got := fmt.Sprint(c.policy.CheckParameters(parse(t, c.values))); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.values, got, c.want)
		}
	}
}

func TestDefaultsFillInUnlessTheyAreExpressions(t *testing.T) {
	t.Parallel()
	for fallback, want := range map[string]policyrule.Result{"w-01": holds, "[w-01]": doesNot, "[concat('w-01')]": unknown} {
		d := denying(t, `{"field":"name","equals":"[parameters('p')]"}`)
		d.Parameters = parse(t, fmt.Sprintf(`{"P":{"type":"String","defaultValue":%q}}`, fallback))
		if v := evaluate(t, d, widget(t)); v.Result != want {
			t.Errorf("%s: got %+v, want %s", fallback, v, want)
		}
	}
}

func TestAnUndeclaredParameterIsNotAskedFor(t *testing.T) {
	t.Parallel()
	d := denying(t, `{"field":"name","equals":"[parameters('wrod')]"}`)
	d.Parameters = parse(t, declarations)
	if v := evaluate(t, d, widget(t)); v.Result != unknown || !strings.Contains(v.Reasons[0].Message, `Did you mean "word"?`) {
		t.Errorf("got %+v", v)
	}
}
