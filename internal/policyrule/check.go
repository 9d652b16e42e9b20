package policyrule

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// Report is what Check found in a rule.
type Report struct {
	Problems Problems
	aliases  []aliasUse // The first use of each.
}

type aliasUse struct {
	*field
	at *place
}

type checker struct {
	Definition
	rule        *rule
	problems    Problems
	aliases     []aliasUse
	fieldsSeen  map[string]bool
	fieldCounts map[string]int
	valueCounts int
}

// Check finds what is wrong with the rule, as far as that needs nothing from Azure. Parameters may be absent, which
// leaves out the checks that need their types. CheckDeclarations checks the parameters themselves.
func (d Definition) Check() Report {
	c := &checker{Definition: d, fieldsSeen: map[string]bool{}, fieldCounts: map[string]int{}}
	c.rule, c.problems = parseRule(d.Rule, d.isResourceManager())
	c.rule.walkConditions(c.checkCondition)
	c.rule.walk(c.checkExpression)
	c.checkEffects()
	return Report{c.problems, c.aliases}
}

// Namespaces returns the resource providers whose aliases the rule uses.
func (r Report) Namespaces() []string {
	byKey := map[string]string{}
	for _, use := range slices.Backward(r.aliases) {
		byKey[fold(use.namespace())] = use.namespace()
	}
	return slices.Sorted(maps.Values(byKey))
}

// CheckAliases warns of each alias that the rule uses under a namespace, and that is not among that namespace's.
func (r Report) CheckAliases(namespace string, known Aliases) Problems {
	var problems Problems
	for _, use := range r.aliases {
		if strings.EqualFold(use.namespace(), namespace) && !known.names[fold(use.name)] && len(problems) < maxProblems {
			problems.warnf(use.at, "Azure lists no alias %s.%s", quote(use.name), known.hint(use.name))
		}
	}
	return problems
}

func (c *checker) checkField(f *field, at *place) {
	if f == nil || f.common != "" || !c.isResourceManager() || c.fieldsSeen[fold(f.name)] {
		return
	}
	c.fieldsSeen[fold(f.name)] = true
	switch tag, isTag := tagName(f.name); {
	case f.namespace() != "":
		c.aliases = append(c.aliases, aliasUse{f, at})
	case isTag && callsParameters.MatchString(tag):
		c.problems.warnf(at, "A tag's name is not evaluated. To compute it, write [concat('tags[', parameters('name'), ']')].")
	case isTag && (tag == "" || hasPrefixFold(f.name, "tags['") != strings.HasSuffix(f.name, "']")):
		c.problems.warnf(at, "%s does not name a tag. Write tags['name'].", quote(f.name))
	case !isTag && !startsLikeCall.MatchString(f.name) && c.problems.hasRoom(true): // A failed expression has its own warning.
		c.problems.warnf(at, "%s is neither a field nor an alias, which begins with a resource provider's name.%s", quote(f.name), suggest.Hint(f.name, commonFields))
	}
}

var callsParameters = regexp.MustCompile(`(?i)\bparameters\(`)

func (c *checker) checkCondition(leaf *condition, around []*count) {
	if leaf.operator == nil {
		return
	}
	if leaf.kind == fieldKey {
		c.checkField(leaf.field, leaf.subject.at)
		c.checkResult(leaf.subject, fieldKey, policyjson.String)
	}
	if leaf.count != nil && leaf.count.subject != nil {
		c.checkCount(leaf.count, around)
	}
	c.checkOperand(leaf)
}

// kindOnSaving returns the kind of a literal or of a lone parameter, which Azure checks when it saves a rule, with a
// phrase that says so. Any other expression gives Absent.
func (c *checker) kindOnSaving(x *expression) (policyjson.Kind, string) {
	if name, ok := x.nameGivenTo("parameters"); ok {
		kind := kindOf(c.Parameters.Get(name))
		return kind, "the parameter " + quote(name) + " is " + kind.String() + "."
	}
	if x.escaped {
		x.escaped = false // It is reported here, as the cause.
		return policyjson.String, "this is a string. " + strayBracket
	}
	return x.value.Kind(), "this is " + x.value.Kind().String() + "."
}

func (c *checker) checkOperand(leaf *condition) {
	o, x := leaf.operator, leaf.operand
	if x.escaped && o.operand != arrayOperand && o.operand != booleanOperand {
		return
	}
	s, isLiteral := x.literalString()
	switch kind, is := c.kindOnSaving(x); {
	case kind == policyjson.Absent:
		if kind = c.kindGiven(x); kind != policyjson.Absent && o.wants(kind) != "" {
			c.problems.warnf(x.at, "%s takes %s, but this gives %s.", o.name, o.wants(kind), kind)
		}
	case kind == policyjson.Null:
		c.problems.warnf(x.at, "An operand of null fails the evaluation, which denies the request. To test for a missing field, use exists.")
	case o.wants(kind) != "": // Azure saves a rule that orders the wrong types, and fails when it evaluates it.
		c.problems.add(x.at, o.operand == orderedOperand, "%s takes %s, but %s", o.name, o.wants(kind), is)
	case o.operand == booleanOperand && isLiteral && !isBoolean(s):
		c.problems.errorf(x.at, "%s takes true or false, but %s", o.name, is)
	case o.operand == anyOperand && kind >= policyjson.Array:
		// Microsoft's page on arrays shows Azure refusing an Array parameter here.
		refused := x.kind == call && kind == policyjson.Array && leaf.kind == fieldKey
		c.problems.add(x.at, !refused, "%s takes a string, but %s To test against a list, use in or notIn.", o.name, is)
	case leaf.count != nil && o.operand == orderedOperand && kind != policyjson.Number:
		c.problems.warnf(x.at, "A count is a number, but %s Ordering the two fails the evaluation, which denies the request.", is)
	case strings.HasSuffix(fold(o.name), "LIKE") && strings.Count(s, "*") > 1:
		c.problems.warnf(x.at, `%s takes one "*" at most. Use contains, or several conditions.`, o.name)
	}
}

func (c *checker) checkExpression(x *expression, at *place, around []*count) {
	switch {
	case x.escaped:
		c.problems.warnf(at, strayBracket)
	case x.kind != call:
	case x.function == nil && isForbidden(x.name):
		c.problems.errorf(at, "A policy rule may not call %s(), except inside a deployment's template.", abridge(x.name))
	case x.calls("current") && len(around) == 0:
		c.problems.errorf(at, "current() can be called only inside the where of a count.")
	case !c.problems.hasRoom(true):
	case x.function == nil:
		c.problems.warnf(at, "%s is not a known function.%s", quote(x.name), suggest.Hint(x.name, functionNames()))
	case !x.function.takesCount(len(x.args)):
		c.problems.warnf(at, "The evaluation will fail, which denies the request: %s.", x.function.describeCount(len(x.args)))
	case x.calls("current"):
		c.checkCurrent(x, at, around)
	default:
		c.checkArgumentKinds(x, at)
		if name, ok := x.nameGivenTo("field"); ok {
			c.checkField(parseField(name), at)
		}
	}
}
