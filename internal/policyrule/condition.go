package policyrule

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// The keys that say what kind of condition an object is.
const (
	allOfKey  = "allOf"
	anyOfKey  = "anyOf"
	notKey    = "not"
	fieldKey  = "field"
	valueKey  = "value"
	countKey  = "count"
	sourceKey = "source"
)

var (
	logicalKeys   = []string{allOfKey, anyOfKey, notKey}
	subjectKeys   = []string{fieldKey, valueKey, countKey, sourceKey}
	conditionKeys = slices.Concat(logicalKeys, subjectKeys, operatorNames())
)

// condition is a logical operator over children, or a leaf: one subject, one operator and its operand.
type condition struct {
	at       *place
	kind     string // One of logicalKeys or subjectKeys.
	children []*condition

	subject  *expression // A field's name, or a value.
	field    *field      // Set where the field's name is a literal.
	count    *count
	operator *operator
	operand  *expression
}

// count counts the members of an array that pass a condition.
type count struct {
	at      *place
	ofField bool
	subject *expression
	field   *field
	name    string // What current() calls a value count's member; "" if the rule leaves it out.
	where   *condition
}

// walk visits the condition and all within it, each with the counts around it, outermost first.
func (c *condition) walk(around []*count, visit func(*condition, []*count)) {
	if c == nil {
		return
	}
	visit(c, around)
	for _, child := range c.children {
		child.walk(around, visit)
	}
	if c.count != nil {
		c.count.where.walk(append(around, c.count), visit)
	}
}

// conditions reads a tree of at most limit leaves.
func (p *parser) conditions(v value, at *place, limit int) *condition {
	p.leavesLeft = limit
	c := p.condition(v, at, 1)
	if p.leavesLeft < 0 {
		p.problems.errorf(at, "It has more than the %d conditions that Azure allows.", limit)
	}
	return c
}

// condition returns nil for one that is malformed.
func (p *parser) condition(v value, at *place, depth int) *condition {
	switch {
	case p.leavesLeft < 0:
		return nil
	case depth > maxConditionDepth:
		p.problems.errorf(top.key("if"), "Conditions nest deeper than the %d levels that Azure allows.", maxConditionDepth)
		return nil
	}
	found, ok := p.object(v, at, "a condition", conditionKeys)
	subjects, operators := found.partition(func(m member) bool { return operatorNamed(m.key) == nil })
	switch {
	case !ok:
	case len(subjects) == 0:
		p.problems.errorf(at, "A condition needs one of field, value, count, allOf, anyOf and not.")
	case len(subjects) > 1:
		p.problems.errorf(at, "A condition has one subject, but this has %s. Make each a condition, inside allOf or anyOf.", subjects.names())
	case slices.Contains(logicalKeys, subjects[0].key) && len(operators) > 0 && !isMissing(operators[0].value):
		p.problems.errorf(at, "%s cannot stand beside %s. Put it in a condition of its own.", operators.names(), subjects[0].key)
	case slices.Contains(logicalKeys, subjects[0].key):
		return p.logical(subjects[0], at, depth)
	case len(operators) == 0:
		p.problems.errorf(at, "The condition needs an operator, such as equals, in or exists.")
	case len(operators) > 1:
		p.problems.errorf(at, "A condition has one operator, but this has %s. Make each a condition, inside allOf or anyOf.", operators.names())
	default:
		return p.leaf(subjects[0], operators[0], at, depth)
	}
	p.leavesLeft--
	return nil
}

func (p *parser) logical(m member, at *place, depth int) *condition {
	c := &condition{at: at, kind: m.key}
	switch {
	case m.key == notKey:
		c.children = []*condition{p.condition(m.value, m.at, depth+1)}
	case m.value.Kind() != policyjson.Array:
		p.problems.errorf(m.at, "Expected an array of conditions, but this is %s.", m.value.Kind())
	case m.value.IsEmpty():
		p.problems.warnf(m.at, "It holds no conditions.")
	default:
		for i, item := range m.value.Items() {
			c.children = append(c.children, p.condition(item, m.at.item(i), depth+1))
		}
	}
	return c
}

func (p *parser) leaf(subject, operator member, at *place, depth int) *condition {
	p.leavesLeft--
	c := &condition{at: at, kind: subject.key, operator: operatorNamed(operator.key)}
	switch subject.key {
	case fieldKey:
		c.subject, c.field = p.field(subject)
	case valueKey:
		c.subject = p.operand(subject.value, subject.at)
	case countKey:
		c.count = p.count(subject, depth)
	case sourceKey:
		p.problems.warnf(subject.at, `Azure has retired source. Test the field "type" instead.`)
	}
	c.operand = p.operand(operator.value, operator.at)
	return c
}

func (p *parser) field(m member) (*expression, *field) {
	if m.value.Kind() != policyjson.String {
		p.problems.errorf(m.at, "Expected a field's name, but this is %s.", m.value.Kind())
	}
	x := p.operand(m.value, m.at)
	if name, ok := x.literalString(); ok {
		return x, parseField(name)
	}
	return x, nil
}

func (p *parser) count(m member, depth int) *count {
	found, ok := p.object(m.value, m.at, "a count", []string{fieldKey, valueKey, "name", "where"})
	c := &count{at: m.at, name: found.get("name").value.Scalar()}
	switch subjects, _ := found.partition(func(m member) bool { return m.key == fieldKey || m.key == valueKey }); {
	case len(subjects) != 1 && ok:
		p.problems.errorf(m.at, "A count needs either field or value.")
	case len(subjects) != 1:
	case subjects[0].key == fieldKey:
		c.ofField = true
		c.subject, c.field = p.field(subjects[0])
	default:
		c.subject = p.operand(subjects[0].value, subjects[0].at)
	}
	if where := found.get("where"); !isMissing(where.value) {
		c.where = p.condition(where.value, where.at, depth+1)
	}
	return c
}

// indexName is the name by which current() asks for a value count's member.
func (c *count) indexName() string {
	if c.name == "" {
		return "default"
	}
	return c.name
}

// serves reports whether current(name) means this count's member, or a part of it.
func (c *count) serves(name string) bool {
	if !c.ofField {
		return strings.EqualFold(c.indexName(), name)
	}
	if c.field == nil { // Its alias is computed, so any alias may be it.
		return strings.Contains(name, "/")
	}
	return hasPrefixFold(name, c.field.name)
}
