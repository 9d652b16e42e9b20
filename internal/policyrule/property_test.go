package policyrule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

var (
	// No type, name or kind, which would bring in applicability.
	subjects = []string{
		`"field":"location"`, `"field":"tags"`, `"field":"tags.env"`, `"field":"@on"`, `"field":"@size"`, `"field":"@absent"`, `"field":"@unlisted"`,
		`"value":"[field('@words')]"`, `"value":"[toUpper(field('tags.env'))]"`, `"value":"[utcNow()]"`, `"count":{"field":"@rules[*]"}`,
	}
	negatable = []string{"equals", "in", "like", "match", "matchInsensitively", "contains", "containsKey"}
	operators = append([]string{"less", "lessOrEquals", "greater", "greaterOrEquals", "exists"}, negatable...)
	operands  = []string{`"prod"`, `"P*"`, `"????"`, `"env"`, `""`, `5`, `2`, `true`, `["prod",5]`, `"eastus2"`}
	opposite  = map[policyrule.Result]policyrule.Result{holds: doesNot, doesNot: holds, fails: fails, unknown: unknown}
)

func draw(t *rapid.T, from []string) string { return rapid.SampledFrom(from).Draw(t, "choice") }

func leafOf(subject, operator, operand string) string {
	return expandAliases(fmt.Sprintf(`{%s,%q:%s}`, subject, operator, operand))
}

func drawCondition(t *rapid.T, depth int) string {
	switch kind := draw(t, []string{"leaf", "allOf", "anyOf", "not", "count"}); {
	case depth == 0 || kind == "leaf":
		return leafOf(draw(t, subjects), draw(t, operators), draw(t, operands))
	case kind == "not":
		return negation(drawCondition(t, depth-1))
	case kind == "count":
		return leafOf(`"count":{"field":"@words[*]","where":`+drawCondition(t, depth-1)+`}`, "greater", "0")
	default:
		return fmt.Sprintf(`{%q:[%s,%s]}`, kind, drawCondition(t, depth-1), drawCondition(t, depth-1))
	}
}

func negation(condition string) string { return `{"not":` + condition + `}` }

// forEachSeed tries the same 500 draws in every run, and wants them to reach every result.
func forEachSeed[T any](t *testing.T, generate func(*rapid.T) T, check func(T) policyrule.Result) {
	t.Parallel()
	reached := map[policyrule.Result]bool{}
	for seed := range 500 {
		reached[check(rapid.Custom(generate).Example(seed))] = true
	}
	if len(reached) != len(opposite) {
		t.Errorf("the draws reached only %v", reached)
	}
}

func resultOf(t *testing.T, condition string) policyrule.Result {
	t.Helper()
	return evaluate(t, denying(t, condition), widget(t)).Result
}

func TestNotInverts(t *testing.T) {
	forEachSeed(t, func(t *rapid.T) string { return drawCondition(t, 3) }, func(condition string) policyrule.Result {
		plain := resultOf(t, condition)
		if negated := resultOf(t, negation(condition)); negated != opposite[plain] {
			t.Errorf("%s is %s, and its negation %s", condition, plain, negated)
		}
		return plain
	})
}

func TestEachNotOperatorInvertsItsPartner(t *testing.T) {
	forEachSeed(t, func(t *rapid.T) [3]string { return [3]string{draw(t, subjects), draw(t, negatable), draw(t, operands)} },
		func(leaf [3]string) policyrule.Result {
			plain := resultOf(t, leafOf(leaf[0], leaf[1], leaf[2]))
			if negated := resultOf(t, leafOf(leaf[0], "not"+leaf[1], leaf[2])); negated != opposite[plain] {
				t.Errorf("%s is %s, and its partner %s", leaf, plain, negated)
			}
			return plain
		})
}

func TestDeMorgansLawHolds(t *testing.T) {
	forEachSeed(t, func(t *rapid.T) [2]string { return [2]string{drawCondition(t, 2), drawCondition(t, 2)} }, func(c [2]string) policyrule.Result {
		all := resultOf(t, fmt.Sprintf(`{"allOf":[%s,%s]}`, c[0], c[1]))
		if dual := resultOf(t, fmt.Sprintf(`{"anyOf":[%s,%s]}`, negation(c[0]), negation(c[1]))); dual != opposite[all] {
			t.Errorf("allOf %s is %s, and anyOf their negations %s", c, all, dual)
		}
		return all
	})
}

// respell gives every key another case, and every object another order.
func respell(t *rapid.T, v policyjson.Value) policyjson.Value {
	if v.Kind() == policyjson.Array {
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = respell(t, items[i])
		}
		return policyjson.NewArray(items...)
	}
	if v.Kind() != policyjson.Object {
		return v
	}
	fields := rapid.Permutation(v.Fields()).Draw(t, "order")
	for i, f := range fields {
		fields[i] = policyjson.Field{Key: draw(t, []string{strings.ToUpper(f.Key), strings.ToLower(f.Key)}), Value: respell(t, f.Value)}
	}
	return policyjson.NewObject(fields...)
}

func TestKeyCaseAndOrderNeverMatter(t *testing.T) {
	type pair struct {
		plain, respelt policyrule.Definition
		resource       policyjson.Value
	}
	forEachSeed(t, func(t *rapid.T) pair {
		d := denying(t, drawCondition(t, 3))
		return pair{d, policyrule.Definition{Mode: d.Mode, Rule: respell(t, d.Rule)}, respell(t, parse(t, widgetJSON))}
	}, func(p pair) policyrule.Result {
		in := widget(t)
		plain := evaluate(t, p.plain, in).Result
		in.Resource = p.resource
		if got := evaluate(t, p.respelt, in).Result; got != plain || len(p.plain.Check().Problems) != len(p.respelt.Check().Problems) {
			t.Errorf("%s is %s, but %s is %s, or has other problems", p.plain.Rule, plain, p.respelt.Rule, got)
		}
		return plain
	})
}

// FuzzRule checks that no rule panics, that one with no errors can be evaluated, and that a verdict has its reasons.
func FuzzRule(f *testing.F) {
	for condition := range checkedConditions {
		f.Add(`{"if":` + condition + `,"then":{"effect":"deny"}}`)
	}
	f.Add(`{"if":` + always + `,"then":{"effect":"append","details":[{"field":"tags.env","value":"[field('name')]"}]}}`)
	f.Add(`{"if":` + always + `,"then":{"effect":"auditIfNotExists","details":{"type":"a","existenceCondition":` + always + `}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := policyjson.Parse(text)
		if err != nil {
			return
		}
		d, in := policyrule.Definition{Rule: rule, Parameters: parse(t, declarations)}, widget(t)
		in.Related = parse(t, `[{}]`)
		policyrule.RuleUsage(rule)
		errs := d.Check().Problems.Errors()
		policy, err := policyrule.Parse(d)
		if err != nil {
			if len(errs) == 0 {
				t.Errorf("it has no errors, but cannot be parsed: %v", err)
			}
			return
		}
		if v, err := policy.Evaluate(in); err == nil && (v.Result == "" || (v.Result == unknown || v.Result == fails) && len(v.Reasons) == 0) {
			t.Errorf("got %+v", v)
		}
	})
}

// FuzzExpression checks that no expression panics, and that any string can be quoted and read back.
func FuzzExpression(f *testing.F) {
	for expression := range expressions {
		f.Add(expression)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = policyrule.Expand(policyjson.NewString("["+text+"]"), lookupIn(t))
		got, err := policyrule.Expand(policyjson.NewString("['"+strings.ReplaceAll(text, "'", "''")+"']"), lookupIn(t))
		if len(text) < 40_000 && (err != nil || got.Text() != text) {
			t.Errorf("%q read back as %s, %v", text, got, err)
		}
	})
}
