package policyrule_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

const widgetJSON = `{
	"id": "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/rg-a/providers/My.Things/widgets/w-01",
	"type": "My.Things/widgets", "name": "w-01", "location": "East US 2", "sku": {"name": "Basic"},
	"tags": {"a.b": "dotted", "it's": "quoted", "Env": "Prod"},
	"properties": {
		"on": true, "size": 5, "ratio": 5.0, "none": null, "created": "2026-01-01T01:00:00+02:00", "empty": [], "words": ["x", "y"],
		"rules": [{"name": "r1", "properties": {"port": 22, "from": ["a", "b"]}}, {"name": "r2", "properties": {"from": ["c"]}}]}}`

// expandAliases lets a test write @size for My.Things/widgets/size.
func expandAliases(s string) string { return strings.ReplaceAll(s, "@", "My.Things/widgets/") }

func widget(t failer) policyrule.Input {
	paths := map[string]string{"My.Things/tier": "sku.name", "My.Things/derived": "", expandAliases("@ports"): "properties.rules[*].properties.port"}
	for _, name := range []string{"on", "size", "ratio", "none", "created", "absent", "absent[*]", "empty[*]", "words", "words[*]", "rules[*]", "rules[*].name"} {
		paths[expandAliases("@"+name)] = "properties." + name
	}
	for _, name := range []string{"port", "from[*]"} {
		paths[expandAliases("@rules[*]."+name)] = "properties.rules[*].properties." + name
	}
	return policyrule.Input{Resource: parse(t, widgetJSON), Aliases: policyrule.NewAliases(map[string]map[string]string{
		"my.things/WIDGETS": paths,
		"My.Things/gadgets": {"My.Things/colour": "sku.name", "My.Things/tier": "properties.tier"},
	})}
}

const (
	holds   = policyrule.NonCompliant
	doesNot = policyrule.Compliant
	fails   = policyrule.Error
	unknown = policyrule.Unknown
)

func TestConditions(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		condition string
		want      policyrule.Result
	}{
		"true equals its text":                   {`{"field":"@on","equals":"True"}`, holds},
		"a number equals its text":               {`{"field":"@size","equals":"5"}`, holds},
		"a leading zero is other text":           {`{"field":"@size","equals":"05"}`, doesNot},
		"a fraction is other text":               {`{"field":"@ratio","equals":5}`, doesNot},
		"text is not an array":                   {`{"field":"@words","equals":"x"}`, doesNot},
		"in compares as equals does":             {`{"field":"@size","in":["4","5"]}`, holds},
		"in needs an array":                      {`{"field":"@size","in":"5"}`, fails},
		"like has no wildcard but the star":      {`{"field":"name","like":"w?01"}`, doesNot},
		"like's two ends do not overlap":         {`{"field":"name","like":"w-0*-01"}`, doesNot},
		"two stars are undocumented":             {`{"field":"name","like":"*-*"}`, unknown},
		"match has case":                         {`{"field":"name","match":"W-##"}`, doesNot},
		"match has three wildcards":              {`{"field":"name","match":"?.##"}`, holds},
		"match covers the whole text":            {`{"field":"name","match":"w-#"}`, doesNot},
		"notMatchInsensitively has no case":      {`{"field":"name","notMatchInsensitively":"W-##"}`, doesNot},
		"ordering mixed types fails":             {`{"field":"@size","less":"6"}`, fails},
		"ordering a boolean fails":               {`{"field":"@on","greater":0}`, fails},
		"text is not in byte order":              {`{"value":"a_","less":"A1"}`, holds},
		"an accent sorts with its letter":        {`{"value":"é","less":"f"}`, holds},
		"times compare as instants":              {`{"field":"@created","less":"2026-01-01T00:00:00Z"}`, holds},
		"exists takes text in any case":          {`{"field":"@none","exists":"FALSE"}`, holds},
		"a missing field is not equal":           {`{"field":"@absent","notEquals":"x"}`, holds},
		"a missing field equals the empty text":  {`{"field":"@absent","equals":""}`, holds},
		"a missing field is not like a star":     {`{"field":"@absent","like":"*"}`, doesNot},
		"a null value is like a star":            {`{"value":"[null()]","like":"*"}`, holds},
		"a missing field has no order":           {`{"field":"@absent","less":1}`, doesNot},
		"a null operand fails":                   {`{"field":"@absent","equals":null}`, fails},
		"a location is normalised on both sides": {`{"field":"location","in":["EastUS 2"]}`, holds},
		"a tag with a dot":                       {`{"field":"tags[a.b]","equals":"dotted"}`, holds},
		"a tag with an apostrophe":               {`{"field":"tags['it''s']","equals":"quoted"}`, holds},
		"a computed field":                       {`{"field":"[concat('tags.', 'env')]","equals":"prod"}`, holds},
		"an alias is looked up by type":          {`{"field":"My.Things/tier","equals":"Basic"}`, holds},
		"another type's short alias is missing":  {`{"field":"My.Things/colour","exists":false}`, holds},
		"another type's alias is missing":        {`{"field":"My.Things/gadgets/size","exists":false}`, holds},
		"an alias with no path":                  {`{"field":"My.Things/derived","exists":false}`, unknown},
		"an unlisted alias":                      {`{"field":"@sise","exists":false}`, unknown},
		"an alias may hide an array":             {`{"field":"@ports","in":[22,""]}`, holds},
		"every member must pass":                 {`{"field":"@words[*]","equals":"x"}`, doesNot},
		"negation is for each member":            {`{"field":"@words[*]","notEquals":"x"}`, doesNot},
		"a missing array passes anything":        {`{"allOf":[{"field":"@absent[*]","equals":"x"},{"field":"@empty[*]","exists":true}]}`, holds},
		"a leaf sees a member's missing value":   {`{"field":"@rules[*].port","exists":true}`, doesNot},
		"field() leaves that member out":         {`{"value":"[length(field('@rules[*].port'))]","equals":1}`, holds},
		"field() of a missing property":          {`{"value":"[equals(field('@absent'), '')]","equals":true}`, holds},
		"current() of a missing property":        {`{"count":{"field":"@rules[*]","where":{"value":"[equals(current('@rules[*].port'), '')]","equals":true}},"equals":1}`, holds},
		"field() in a count is an array of one":  {`{"count":{"field":"@words[*]","where":{"value":"[length(field('@words[*]'))]","equals":1}},"equals":2}`, holds},
		"a nested count sees one member":         {`{"count":{"field":"@rules[*]","where":{"count":{"field":"@rules[*].from[*]"},"equals":2}},"equals":1}`, holds},
		"a value count's default name":           {`{"count":{"value":[1,2],"where":{"value":"[current('default')]","equals":2}},"equals":1}`, holds},
		"a value's name inside a computed count": {`{"count":{"value":[1],"name":"n","where":{"count":{"field":"[concat('@words', '[*]')]","where":{"value":"[current('n')]","equals":1}},"equals":2}},"equals":1}`, holds},
		"contains has no case":                   {`{"allOf":[{"field":"name","contains":"W-"},{"field":"tags","containsKey":"ENV"}]}`, holds},
		"an expression inside an array":          {`{"field":"name","in":["[concat('w-', '01')]"]}`, holds},
		"a doubled bracket is a literal":         {`{"value":"[[x]","match":"[[?]"}`, holds},
		"the ID gives the resource group":        {`{"value":"[resourceGroup().name]","equals":"rg-a"}`, holds},
		"the ID does not give its location":      {`{"value":"[resourceGroup().location]","equals":"x"}`, unknown},
		"a false condition outweighs a doubt":    {`{"allOf":[{"value":"[utcNow()]","equals":"x"},{"field":"@on","equals":false}]}`, doesNot},
		"a true one does not":                    {`{"allOf":[{"value":"[utcNow()]","equals":"x"},{"field":"@on","equals":true}]}`, unknown},
		"allOf stops before a failure":           {`{"allOf":[{"field":"@on","equals":false},{"value":"[div(1,0)]","equals":1}]}`, doesNot},
		"a doubt may stop before a failure":      {`{"allOf":[{"value":"[utcNow()]","equals":"x"},{"value":"[div(1,0)]","equals":1}]}`, unknown},
		"a count that no doubt can change":       {`{"count":{"value":[1,2],"where":{"value":"[utcNow()]","equals":"x"}},"less":3}`, holds},
		"a count that a doubt can change":        {`{"count":{"value":[1,2],"where":{"value":"[utcNow()]","equals":"x"}},"less":2}`, unknown},
		"a failure inside a count":               {`{"count":{"value":[1,0],"where":{"value":"[div(1,current())]","equals":1}},"less":9}`, fails},
		"a forbidden function":                   {`{"value":"[newGuid()]","equals":"x"}`, fails},
		"an unknown function":                    {`{"value":"[shout('x')]","equals":"x"}`, unknown},
	} {
		v := evaluate(t, denying(t, expandAliases(c.condition)), widget(t))
		if v.Result != c.want || v.Denied != (c.want == holds || c.want == fails) || len(v.Reasons) == 0 {
			t.Errorf("%s: got %+v, want %s", name, v, c.want)
		}
	}
}

func TestWithoutAliasesOnlyAValueShowsWhereOneIs(t *testing.T) {
	t.Parallel()
	for condition, want := range map[string]policyrule.Result{
		`{"field":"@size","equals":5}`:                       holds,
		`{"field":"@sku.name","equals":"Basic"}`:             holds,
		`{"field":"@none","exists":false}`:                   holds,
		`{"field":"@rules[*].name","like":"r*"}`:             holds,
		`{"field":"@rules[*].port","equals":22}`:             doesNot,
		`{"count":{"field":"@rules[*].from[*]"},"equals":3}`: holds,
		`{"field":"@empty[*].any.thing","equals":1}`:         holds,
		`{"field":"Other.Things/size","exists":false}`:       holds,
		`{"field":"@absent","exists":false}`:                 unknown,
		`{"field":"@absent[*]","equals":1}`:                  unknown,
		`{"field":"@rules[*].absent","exists":false}`:        unknown,
		`{"field":"@rules.port","equals":22}`:                unknown,
		`{"field":"@type","exists":true}`:                    unknown,
		`{"field":"My.Things/tier","exists":false}`:          unknown,
	} {
		v := evaluate(t, denying(t, expandAliases(condition)), policyrule.Input{Resource: parse(t, widgetJSON)})
		if v.Result != want || want == unknown && !strings.Contains(v.Reasons[0].Message, "Supply options.aliases") {
			t.Errorf("%s: got %+v, want %s", condition, v, want)
		}
	}
}

func TestWhatIsLackingIsNamedAndThenDecides(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ expression, supply, context, parameters, want string }{
		{"utcNow()", "options.context.time", `{"time":"2026-03-01T13:00:00+01:00"}`, "", "2026-03-01T12:00:00.0000000Z"},
		{"requestContext().apiVersion", "options.context.request.apiVersion", `{"request":{"apiVersion":"v"}}`, "", "v"},
		{"resourceGroup().tags['owner']", "options.context.resource_group.tags", `{"resource_group":{"tags":{}}}`, "", ""},
		{"subscription().displayName", "options.context.subscription.displayName", `{"subscription":{"displayName":"s"}}`, "", "s"},
		{"policy().assignmentId", "options.context.policy.assignmentId", `{"policy":{"assignmentId":"a"}}`, "", "a"},
		{"tryGet(claims(), 'ok')", "options.context.claims", `{"claims":{"ok":"yes"}}`, "", "yes"},
		{"parameters('p')", "options.parameters", "", `{"P":"given"}`, "given"},
	} {
		d, in := denying(t, fmt.Sprintf(`{"value":"[%s]","match":%q}`, c.expression, c.want)), widget(t)
		if v := evaluate(t, d, in); v.Result != unknown || v.Denied || !strings.Contains(v.Reasons[0].Message, c.supply) {
			t.Errorf("%s: got %+v, want a request for %s", c.expression, v, c.supply)
		}
		context, err := policyrule.ParseContext(parse(t, c.context))
		in.Context, in.Parameters = context, parse(t, c.parameters)
		if v := evaluate(t, d, in); err != nil || v.Result != holds {
			t.Errorf("%s, once supplied: got %+v, %v", c.expression, v, err)
		}
	}
}

func TestReasonsAreTheConditionsThatDecided(t *testing.T) {
	t.Parallel()
	for condition, want := range map[string]string{
		`{"allOf":[{"field":"@on","equals":true},{"anyOf":[{"field":"@size","less":1},{"field":"@size","less":9}]}]}`: `if.allOf[0] true equals true; if.allOf[1].anyOf[1] 5 less 9; `,
		`{"allOf":[{"field":"@on","equals":true},{"not":{"field":"tags.env","in":["prod"]}}]}`:                        `if.allOf[1].not "Prod" in ["prod"]; `,
		`{"field":"@words[*]","equals":"x"}`:                                               `if "y" equals "x"; `,
		`{"count":{"field":"@words[*]","where":{"field":"@on","exists":true}},"equals":2}`: `if 2 equals 2; `,
	} {
		got := ""
		for _, r := range evaluate(t, denying(t, expandAliases(condition)), widget(t)).Reasons {
			got += fmt.Sprintf("%s %s %s %s; ", r.Place, r.Found, r.Operator, r.Expected)
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", condition, got, want)
		}
	}
}
