package policyrule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

const declarations = `{"list":{"type":"Array"},"word":{"type":"String"},
	"mixed":{"type":"String","defaultValue":"Audit","allowedValues":["Audit","Modify"]},"odd":{"type":"String","defaultValue":"` + secret + `"}}`

// expectOne checks for the one problem "severity|place|part of the message", or none if that is "".
func expectOne(t *testing.T, input string, problems policyrule.Problems, want string) {
	t.Helper()
	if want == "" && len(problems) == 0 {
		return
	}
	parts := append(strings.SplitN(want, "|", 3), "", "")
	if len(problems) != 1 || problems[0].Warning != (parts[0] == "warning") || problems[0].Place != parts[1] ||
		!strings.Contains(problems[0].Message, parts[2]) || strings.Contains(problems[0].Message, secret) {
		t.Errorf("%.200s:\n got %.600v\nwant %s", input, fmt.Sprintf("%#v", problems), want)
	}
}

func repeated(item string, n int) string { return strings.Join(slices.Repeat([]string{item}, n), ",") }
func allOf(item string, n int) string    { return `{"allOf":[` + repeated(item, n) + `]}` }
func valueOf(expression string) string   { return `{"value":"[` + expression + `]","equals":1}` }
func nested(open, inside, end string, n int) string {
	return strings.Repeat(open, n) + inside + strings.Repeat(end, n)
}

var checkedConditions = map[string]string{
	`{"ALLOF":[{"Field":"NAME","NotEquals":"[Parameters('word')]"}]}`:           "",
	`{"field":"name","equals":"x","in":null,"value":null}`:                      "",
	`{"not":` + always + `,"field":null,"equals":null}`:                         "",
	`{"field":"name","equals":"[[literal]"}`:                                    "",
	`{"allOf":[` + always + `,` + always + `,{"field":"name","notEqual":"x"}]}`: `error|if.allOf[2].notEqual|Did you mean "notEquals"?`,
	`{"field":"name","lessThan":1}`:                                             `error|if.lessThan|Did you mean "less"?`,
	`{"feild":"name","equals":1}`:                                               `error|if.feild|Did you mean "field"?`,
	`{"or":[]}`:                                                                 `error|if.or|Did you mean "anyOf"?`,
	`{"field":"name","equals":"a","like":"b"}`:                                  "error|if|has equals and like",
	`{"field":"name","value":"a","equals":"b"}`:                                 "error|if|has field and value",
	`{"not":` + always + `,"equals":"b"}`:                                       "error|if|cannot stand beside not",
	`{"field":"name"}`:                                                          "error|if|needs an operator",
	`{}`:                                                                        "error|if|needs one of field",
	`{"not":[` + always + `]}`:                                                  "error|if.not|this is an array",
	`{"anyOf":` + always + `}`:                                                  "error|if.anyOf|Expected an array",
	`{"field":["name"],"equals":1}`:                                             "error|if.field|Expected a field's name",
	valueOf("concat('a'"):                                                       `error|if.value|expected "," or ")"`,
	`{"field":"name","in":["a","[b]"]}`:                                         `error|if.in[1]|start it with "[["`,
	valueOf("resourceId('a')"):                                                  "error|if.value|may not call resourceId()",
	valueOf("listKeys('a').key"):                                                "error|if.value|may not call listKeys()",
	valueOf("my.own()"):                                                         "error|if.value|may not call my.own()",
	valueOf("current()"):                                                        "error|if.value|only inside the where",
	`{"count":{"value":[1]},"equals":"[current()]"}`:                            "error|if.equals|only inside the where",
	`{"field":"name","in":"a"}`:                                                 "error|if.in|takes an array, but this is a string",
	`{"field":"name","notIn":"[parameters('word')]"}`:                           `error|if.notIn|the parameter "word" is a string`,
	`{"field":"name","equals":"[parameters('list')]"}`:                          "error|if.equals|use in or notIn",
	`{"field":"name","like":["a"]}`:                                             "error|if.like|takes a string",
	`{"field":"name","exists":"yes"}`:                                           "error|if.exists|true or false",
	`{"field":"name","in":"[[parameters('list')]"}`:                             `error|if.in|remove one "["`,
	`{"count":{"value":"[[parameters('list')]"},"less":1}`:                      `error|if.count.value|remove one "["`,
	`{"count":{"value":[1],"were":{}},"less":1}`:                                `error|if.count.were|Did you mean "where"?`,
	`{"count":{},"less":1}`:                                                     "error|if.count|either field or value",

	`{"field":"name","equals":"[[parameters('word')]"}`:              `warning|if.equals|remove one "["`,
	valueOf("toLowr('a')"):                                           `warning|if.value|Did you mean "toLower"?`,
	valueOf("utcNow('u')"):                                           "warning|if.value|must be 0, but is 1",
	`{"value":" [true()]","equals":1}`:                               "warning|if.value|space outside",
	`{"value":"[true()","equals":1}`:                                 "warning|if.value|does not end",
	`{"field":"locaton","equals":1}`:                                 `warning|if.field|Did you mean "location"?`,
	valueOf("field('properties.a')"):                                 "warning|if.value|neither a field nor an alias",
	`{"field":"name","equals":null}`:                                 "warning|if.equals|use exists",
	`{"field":"name","equals":["a"]}`:                                "warning|if.equals|use in or notIn",
	`{"field":"name","less":true}`:                                   "warning|if.less|a number or a string",
	`{"field":"name","like":"*a*"}`:                                  "warning|if.like|at most",
	`{"source":"action","like":"a"}`:                                 "warning|if.source|retired",
	`{"field":"identity.tpye","equals":1}`:                           `warning|if.field|Did you mean "identity.type"?`,
	`{"field":"tags['a]","equals":1}`:                                "warning|if.field|tags['name']",
	`{"field":"tags.","equals":1}`:                                   "warning|if.field|tags['name']",
	`{"field":"tags[parameters('word')]","equals":1}`:                "warning|if.field|concat(",
	`{"field":"[parameters('list')]","equals":1}`:                    "warning|if.field|takes a string, but this gives an array",
	`{"field":"name","in":"[concat('a', parameters('word'))]"}`:      "warning|if.in|takes an array, but this gives a string",
	`{"field":"name","in":"[concat(parameters('list'), array(1))]"}`: "",
	`{"field":"name","like":"[split('a,b', ',')]"}`:                  "warning|if.like|gives an array",
	`{"count":{"value":"[length(parameters('list'))]"},"less":1}`:    "warning|if.count.value|gives a number",
	valueOf("toLower(parameters('list'))"):                           "warning|if.value|argument 1 of toLower() must be a string, but is an array",
	valueOf("and(true(), 'true')"):                                   "warning|if.value|argument 2 of and() must be a boolean",
	valueOf("if(field('name'), add(length('a'), 1), 2)"):             "",
	`{"allOf":[]}`:                                  "warning|if.allOf|no conditions",
	`{"count":{"field":"A.B/c/d"},"less":1}`:        "warning|if.count.field|ends with [*]",
	`{"count":{"value":[1]},"less":"1"}`:            "warning|if.less|A count is a number",
	`{"count":{"value":[1],"name":"a-b"},"less":1}`: "warning|if.count.name|letters and digits",
	`{"count":{"value":[1],"name":"port","where":` + valueOf("current('prot')") + `},"less":1}`: `warning|if.count.where.value|Did you mean "port"?`,
}

func TestCheckConditions(t *testing.T) {
	t.Parallel()
	for condition, want := range checkedConditions {
		d := denying(t, condition)
		d.Parameters = parse(t, declarations)
		expectOne(t, condition, d.Check().Problems, want)
	}
}

func TestEachLimitAllowsItsLastAndRefusesTheNext(t *testing.T) {
	t.Parallel()
	rule := func(condition string) policyrule.Definition { return denying(t, condition) }
	for limit, c := range map[int]struct {
		place string
		make  func(n int) policyrule.Definition
	}{
		4096:  {"if", func(n int) policyrule.Definition { return rule(allOf(always, n)) }},
		2048:  {"if.allOf[2048].value", func(n int) policyrule.Definition { return rule(allOf(valueOf("true()"), n)) }},
		64:    {"if.value", func(n int) policyrule.Definition { return rule(valueOf(nested("trim(", "'a'", ")", n))) }},
		81920: {"if.value", func(n int) policyrule.Definition { return rule(valueOf("'" + strings.Repeat("é", n-4) + "'")) }},
		5:     {"if.allOf[5].count", func(n int) policyrule.Definition { return rule(allOf(`{"count":{"field":"A.B/c/d[*]"},"less":1}`, n)) }},
		10:    {"if.allOf[10].count", func(n int) policyrule.Definition { return rule(allOf(`{"count":{"value":[]},"less":1}`, n)) }},
		100: {"if.count.value", func(n int) policyrule.Definition {
			return rule(`{"count":{"value":[` + repeated("1", n) + `]},"less":1}`)
		}},
		128: {"if.value", func(n int) policyrule.Definition { return rule(valueOf("concat(" + repeated("1", n) + ")")) }},
	} {
		expectOne(t, fmt.Sprint(limit), c.make(limit).Check().Problems, "")
		expectOne(t, fmt.Sprint(limit+1), c.make(limit+1).Check().Problems, fmt.Sprintf("error|%s| %d", c.place, limit))
	}
	for n, want := range map[int]string{128: "", 129: "error|then.details.existenceCondition|the 128 conditions"} {
		then := `{"effect":"auditIfNotExists","details":{"type":"A.B/c","existenceCondition":` + allOf(always, n) + `}}`
		expectOne(t, then, definition(t, always, then).Check().Problems, want)
	}
}

func TestCheckEffects(t *testing.T) {
	t.Parallel()
	const deploy = `{"effect":"deployIfNotExists","details":{"type":"A.B/c","roleDefinitionIds":["r"],"deployment":{"properties":{"%s":{"a":"[variables('x')]"}}}}}`
	const details = `{"effect":"audit","details":{%s}}`
	operation := fmt.Sprintf(details, `"operations":[{"operation":"remove","field":"tags.a",%q:%q}]`)
	for then, want := range map[string]string{
		fmt.Sprintf(deploy, "template"):                 "",
		fmt.Sprintf(deploy, `template":{},"parameters`): "error|then.details.deployment.properties.parameters.a|may not call variables()",
		`{}`:                                   "error|then|needs an effect",
		`{"efect":"deny"}`:                     `error|then.efect|Did you mean "effect"?`,
		`{"effect":"Modify"}`:                  "error|then.details|needs details with operations",
		`{"effect":"auditIfNotExists"}`:        "error|then.details|needs details with type",
		`{"effect":"denyAction","details":{}}`: "error|then.details|actionNames",
		`{"effect":"append","details":{}}`:     "error|then.details|an array",
		`{"effect":"deployIfNotExists","details":{"type":"A.B/c"}}`:                                                "error|then.details|needs details with deployment",
		`{"effect":"auditIfNotExists","details":{"type":"A.B/c","existenceCondition":{"field":"name","equal":1}}}`: `error|then.details.existenceCondition.equal|"equals"`,
		`{"effect":"denny"}`:                 `warning|then.effect|Did you mean "deny"?`,
		`{"effect":"[parameters('odd')]"}`:   `warning|then.effect|The default of the parameter "odd" is not a known effect`,
		`{"effect":"[parameters('mixed')]"}`: "warning|then.details|modify needs details",
		`{"effect":"[[parameters('word')]"}`: `warning|then.effect|remove one "["`,
		`{"effect":"modify","details":{"operations":[{"operation":"remove","field":"tags.a"}]}}`: "warning|then.details|roleDefinitionIds",
		`{"effect":"audit","details":{"existanceCondition":{}}}`:                                 `warning|then.details.existanceCondition|"existenceCondition"`,
		`{"effect":"[parameters('list')]"}`:                                                      "warning|then.effect|gives an array",
		`{"effect":"mutate"}`:                                                                    "warning|then.effect|resource provider mode",
		`{"effect":"append","details":[]}`:                                                       "warning|then.details|no changes",
		`{"effect":"denyAction","details":{"actionNames":["write"]}}`:                            "warning|then.details.actionNames[0]|delete",
		`{"effect":"manual","details":{"defaultState":"Complaint"}}`:                             `warning|then.details.defaultState|Did you mean "Compliant"?`,
		fmt.Sprintf(details, `"existenceScope":"Subscrption"`):                                   `warning|then.details.existenceScope|Did you mean "Subscription"?`,
		fmt.Sprintf(details, `"conflictEffect":"audti"`):                                         `warning|then.details.conflictEffect|Did you mean "audit"?`,
		fmt.Sprintf(details, `"conflictEffect":"[parameters('word')]"`):                          "",
		fmt.Sprintf(details, `"type":["A.B/c"]`):                                                 "warning|then.details.type|Expected a string",
		fmt.Sprintf(details, `"operations":{"operation":"add"}`):                                 "warning|then.details.operations|Expected an array",
		fmt.Sprintf(details, `"deployment":{"template":{}}`):                                     "warning|then.details.deployment|properties.template",
		fmt.Sprintf(operation, "condishion", "[true()]"):                                         `warning|then.details.operations[0].condishion|Did you mean "condition"?`,
		fmt.Sprintf(operation, "condition", "[empty(field('name'))]"):                            "warning|then.details.operations[0].condition|may not call field()",
		`{"effect":"append","details":[{"field":"tags.a"}]}`:                                     "warning|then.details[0]|needs a value",
		`{"effect":"audit","details":{"operations":[{"operation":"remov","field":"tags.a"}]}}`:   `warning|then.details.operations[0].operation|"remove"`,
	} {
		d := definition(t, always, then)
		d.Parameters = parse(t, declarations)
		expectOne(t, then, d.Check().Problems, want)
	}
}

func TestAMistypedPartOfTheRuleIsNamed(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string]string{
		`{"if":` + always + `,"than":{}}`: `error|than|Did you mean "then"?`,
		`{"policyRule":{}}`:               "error||take properties.policyRule",
		`{"if":` + always + `}`:           `error||needs "if" and "then"`,
	} {
		expectOne(t, rule, policyrule.Definition{Rule: parse(t, rule)}.Check().Problems, want)
	}
}

func TestAProviderModeHasItsOwnFieldsAndDetails(t *testing.T) {
	t.Parallel()
	d := definition(t, `{"field":"Microsoft.KeyVault.Data/vaults/keys/size","less":1}`, `{"effect":"mutate","details":{"values":{"pattern":"[a-z]"}}}`)
	d.Mode = "Microsoft.KeyVault.Data"
	if report := d.Check(); len(report.Problems)+len(report.Namespaces()) > 0 {
		t.Errorf("got %+v", report)
	}
	d.Rule = denying(t, `{"field":"type","equal":1}`).Rule
	expectOne(t, d.Mode, d.Check().Problems, "error|if.equal|equals")
}

func TestCheckAliases(t *testing.T) {
	t.Parallel()
	for condition, want := range map[string]string{
		`{"field":"MY.THINGS/WIDGETS/SIZE","equals":1}`: "",
		`{"field":"@sise","equals":1}`:                  `warning|if.field|Did you mean "My.Things/widgets/size"?`,
		`{"field":"@properties.size","equals":1}`:       `warning|if.field|Did you mean "My.Things/widgets/size"?`,
		`{"field":"My.Things/widget/size","equals":1}`:  `warning|if.field|Did you mean "My.Things/widgets/size"?`,
		allOf(valueOf("field('@nothingLikeIt')"), 2):    "warning|if.allOf[0].value|lists no alias",
	} {
		report := denying(t, `{"anyOf":[`+expandAliases(condition)+`,{"field":"Other.Things/a/b","equals":1}]}`).Check()
		if namespaces := report.Namespaces(); len(namespaces) != 2 {
			t.Fatalf("%s: namespaces %q", condition, namespaces)
		}
		expectOne(t, condition, report.CheckAliases("my.things", widget(t).Aliases), strings.Replace(want, "|if", "|if.anyOf[0]", 1))
	}
}
