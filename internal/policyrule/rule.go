package policyrule

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// rule is the tree of a policy rule. A part that is malformed or left out is nil.
type rule struct {
	condition *condition
	effect    *expression
	details   details
}

// details are what an effect needs beside its name.
type details struct {
	at        *place
	written   value
	existence *condition
	// rest is all but the existence condition and the deployment's template, which is in another language.
	rest *expression
}

const existenceKey = "existenceCondition"

// parser reads one rule. Its errors are those that leave the tree unfit to evaluate.
type parser struct {
	problems   Problems
	calls      int
	leavesLeft int
}

// parseRule leaves the details alone under a resource provider mode, where another service defines them.
func parseRule(v value, withDetails bool) (*rule, Problems) {
	p, r := &parser{}, &rule{}
	var parts members
	if v.Has("if") || v.Has("then") {
		parts, _ = p.object(v.Without("$schema"), top, "a rule", []string{"if", "then"})
	}
	condition, then := parts.get("if"), parts.get("then")
	if len(parts) < 2 {
		if p.problems.Errors() == nil { // A mistyped key has its own error.
			p.problems.errorf(top, `A rule needs "if" and "then" at its top. From an exported definition, take properties.policyRule.`)
		}
		return r, p.problems
	}
	r.condition = p.conditions(condition.value, condition.at, maxIfConditions)

	parts, ok := p.object(then.value, then.at, `"then"`, []string{"effect", "details"})
	if effect := parts.get("effect"); effect.value.Kind() == policyjson.String {
		r.effect = p.operand(effect.value, effect.at)
	} else if ok {
		p.problems.errorf(then.at, `It needs an effect, as in {"effect": "deny"}.`)
	}
	if withDetails {
		r.details = p.details(parts.get("details").value, then.at.key("details"))
	}
	return r, p.problems
}

func (p *parser) details(v value, at *place) details {
	d := details{at: at, written: v, rest: p.operand(without(v.Without(existenceKey), templatePath...), at)}
	if condition := v.Get(existenceKey); !condition.IsEmpty() {
		d.existence = p.conditions(condition, at.key(existenceKey), maxExistenceConditions)
	}
	return d
}

// walk visits every node of every expression in the rule, with its place and the counts around it.
func (r *rule) walk(visit func(x *expression, at *place, around []*count)) {
	within := func(around []*count, xs ...*expression) {
		for _, x := range xs {
			x.walk(top, func(x *expression, at *place) { visit(x, at, around) })
		}
	}
	r.walkConditions(func(c *condition, around []*count) {
		if within(around, c.subject, c.operand); c.count != nil {
			within(around, c.count.subject)
		}
	})
	within(nil, r.effect, r.details.rest)
}

func (r *rule) walkConditions(visit func(*condition, []*count)) {
	r.condition.walk(nil, visit)
	r.details.existence.walk(nil, visit)
}

// templatePath leads from the details to a nested deployment template, whose expressions are the template's own.
var templatePath = []string{"deployment", "properties", "template"}

// without returns an object less the value at the end of a path.
func without(v value, path ...string) value {
	if v.Get(path...).IsZero() {
		return v
	}
	if len(path) == 1 {
		return v.Without(path[0])
	}
	fields := slices.Clone(v.Fields())
	for i, f := range fields {
		if strings.EqualFold(f.Key, path[0]) {
			fields[i].Value = without(f.Value, path[1:]...)
		}
	}
	return policyjson.NewObject(fields...)
}
