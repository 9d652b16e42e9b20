package policyrule_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

// Each of these would take hours, or more memory than a machine has, if it were carried out.
func TestWhatWouldBlowUpIsRefused(t *testing.T) {
	t.Parallel()
	const (
		long    = "parameters('long')"
		tooLong = "longer than the 131072"
		tooMuch = "more than 10000000 steps"
	)
	in := widget(t)
	in.Parameters = parse(t, `{"long":"`+strings.Repeat("a", 100_000)+`","many":[`+repeated(`"b"`, 30_000)+`],"deep":`+nested("[", "", "]", 200)+`}`)
	countOf := func(inside string, depth int) string {
		return nested(`{"count":{"value":"[range(0, 10000)]","where":`, inside, `},"less":0}`, depth)
	}
	for name, c := range map[string]struct{ condition, want string }{
		"nested replace":        {valueOf(nested("replace(", "'a'", ", 'a', 'aaaaaaaaaa')", 60)), tooLong},
		"one huge replace":      {valueOf("replace(" + long + ", 'a', " + long + ")"), tooLong},
		"nested base64":         {valueOf(nested("base64(", long, ")", 60)), tooLong},
		"a long delimiter":      {valueOf("join(parameters('many'), " + long + ")"), tooLong},
		"many delimiters":       {valueOf("split(" + long + ", parameters('many'))"), tooMuch},
		"many parts":            {valueOf("split(" + long + ", 'a')"), "32768 values"},
		"many arrays":           {valueOf("concat(" + repeated("parameters('many')", 100) + ")"), "32768 values"},
		"a deep value":          {valueOf("parameters('deep')"), "128 levels"},
		"padLeft's width":       {valueOf("padLeft('a', 9223372036854775807)"), "from 1 to 16"},
		"format's width":        {valueOf("format('{0,-99999999999999999999}', 'a')"), tooLong},
		"format's digits":       {valueOf("format('{0:D999999999}', 1)"), tooLong},
		"format's repeats":      {valueOf("format('" + strings.Repeat("{0}", 20_000) + "', " + long + ")"), tooLong},
		"range's count":         {valueOf("range(0, 9223372036854775807)"), "0 to 10000"},
		"substring's length":    {valueOf("substring('a', 1, 9223372036854775807)"), "within the string"},
		"addDays' days":         {valueOf("addDays('2026-01-01', 9223372036854775807)"), "years 1 to 9999"},
		"a huge exponent":       {valueOf("float(1e999999999)"), "in range"},
		"a huge integer":        {valueOf("add(" + strings.Repeat("9", 50_000) + ", 1)"), "must be an integer"},
		"nested counts":         {countOf(always, 9), tooMuch},
		"much work in a count":  {countOf(valueOf("string(union(parameters('many'), parameters('many')))"), 2), tooMuch},
		"long strings compared": {countOf(`{"value":"[`+long+`]","less":"[`+long+`]"}`, 2), tooMuch},
		"nested indexes":        {valueOf(nested("'a'[", "0", "]", 10_000)), "64 levels"},
	} {
		policy, err := policyrule.Parse(denying(t, c.condition))
		var v policyrule.Verdict
		if err == nil {
			v, err = policy.Evaluate(in)
		}
		if got := fmt.Sprint(err, v.Reasons); !strings.Contains(got, c.want) || err == nil && v.Result != fails {
			t.Errorf("%s: got %s %.300s, want %s", name, v.Result, got, c.want)
		}
	}
}

func TestAHugeWrongRuleGetsAShortAnswer(t *testing.T) {
	t.Parallel()
	deep := parse(t, always)
	for range 100_000 {
		deep = policyjson.NewObject(policyjson.Field{Key: "not", Value: deep})
	}
	then := policyjson.Field{Key: "then", Value: parse(t, `{"effect":"deny"}`)}
	for name, d := range map[string]policyrule.Definition{
		"deep":       {Rule: policyjson.NewObject(policyjson.Field{Key: "if", Value: deep}, then)},
		"wide":       denying(t, allOf(`{"a":1}`, 50_000)),
		"a long key": denying(t, `{"`+strings.Repeat("k", 500_000)+`":1}`),
	} {
		if errs := d.Check().Problems.Errors(); len(errs) == 0 || len(fmt.Sprint(errs)) > 10_000 {
			t.Errorf("%s: %d errors of %d bytes", name, len(errs), len(fmt.Sprint(errs)))
		}
	}
}

func TestReasonsStaySmallWhateverTheyFind(t *testing.T) {
	t.Parallel()
	for name, tags := range map[string]string{"wide": "[" + repeated("1", 1000) + "]", "deep": nested("[", "", "]", 500)} {
		v := evaluate(t, denying(t, allOf(`{"field":"tags","exists":true}`, 4000)), policyrule.Input{Resource: parse(t, `{"tags":`+tags+`}`)})
		if len(v.Reasons) > 100 || !strings.HasPrefix(v.Reasons[len(v.Reasons)-1].Message, "And ") || (v.Reasons[0].Found.Text() != "") != (name == "deep") {
			t.Errorf("%s: %d reasons, of which the first found %.20s", name, len(v.Reasons), v.Reasons[0].Found)
		}
	}
}
