package policyrule

import (
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// truth is how a condition came out.
type truth int

const (
	no truth = iota
	yes
	undecided
	failed
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// conclude records a leaf's outcome, which an error overrides.
func (e *evaluator) conclude(r reason, err error) truth {
	if r.err = err; err != nil {
		r.truth = failed
		if isLack(err) {
			r.truth = undecided
		}
	}
	e.reasons = append(e.reasons, r)
	return r.truth
}

// test evaluates a condition, and leaves in e.reasons the leaves that decided it.
func (e *evaluator) test(c *condition) truth { return e.combine(c, true, nil) }

// combine works through the logical operators. Where matters is given, a leaf that it rejects is not evaluated but
// taken to favour the rule, which is how Azure judges whether a rule applies. passing is such a leaf's truth: false
// under an odd number of nots.
func (e *evaluator) combine(c *condition, passing bool, matters func(*condition) bool) truth {
	if e.spend(2); e.exhausted() {
		return failed
	}
	switch c.kind {
	case notKey:
		t := e.combine(c.children[0], !passing, matters)
		if t <= yes {
			return truthOf(t == no)
		}
		return t
	case allOfKey, anyOfKey:
		return e.until(truthOf(c.kind == anyOfKey), len(c.children), func(i int) truth { return e.combine(c.children[i], passing, matters) })
	}
	if matters != nil && !matters(c) {
		return truthOf(passing)
	}
	r := reason{at: c.at, leaf: c}
	err := e.leaf(c, &r)
	return e.conclude(r, err)
}

// until tests n things in order, and stops at the first that is decisive or fails.
func (e *evaluator) until(decisive truth, n int, test func(i int) truth) truth {
	start, outcome := len(e.reasons), truthOf(decisive == no)
	for i := range n {
		own := len(e.reasons)
		switch t := test(i); {
		case t == failed && outcome == undecided: // Azure may have stopped before it.
			return e.keepUndecided(start)
		case t == decisive || t == failed:
			e.reasons = slices.Delete(e.reasons, start, own)
			return t
		case t == undecided:
			outcome = undecided
		}
	}
	if outcome == undecided {
		return e.keepUndecided(start)
	}
	return outcome
}

// keepUndecided drops the reasons since start that do not say what to supply.
func (e *evaluator) keepUndecided(start int) truth {
	e.reasons = e.reasons[:start+len(slices.DeleteFunc(e.reasons[start:], func(r reason) bool { return r.truth != undecided }))]
	return undecided
}

func (e *evaluator) leaf(c *condition, r *reason) (err error) {
	if r.expected, err = e.evaluate(c.operand); err != nil {
		return err
	}
	if err := c.operator.refuses(r.expected); err != nil {
		return err
	}
	switch c.kind {
	case fieldKey:
		return e.fieldLeaf(c, r)
	case countKey:
		return e.countLeaf(c, r)
	case valueKey:
		if r.found, err = e.evaluate(c.subject); err == nil {
			r.truth, err = e.compare(c.operator, r.found, r.expected)
		}
		return err
	}
	return lacks(`Azure has retired source. Test the field "type" instead.`)
}

func (e *evaluator) compare(o *operator, found, operand value) (truth, error) {
	e.weigh(found)
	if e.weigh(operand); o.operand == orderedOperand {
		e.spend(len(found.Text()) + len(operand.Text()))
	}
	if e.exhausted() {
		return failed, errTooMuchWork
	}
	holds, err := o.test(found, operand)
	return truthOf(holds != o.negated), err
}

// fieldNamed returns a field that was parsed with the rule, or else the one that its expression names.
func (e *evaluator) fieldNamed(parsed *field, name *expression) (*field, error) {
	if parsed != nil {
		return parsed, nil
	}
	v, err := e.evaluate(name)
	if err == nil && v.Kind() != policyjson.String {
		err = fmt.Errorf("a field's name must be a string, but this is %s", v.Kind())
	}
	return parseField(v.Text()), err
}

// fieldLeaf holds if every value passes, and so always if a [*] alias selects none.
func (e *evaluator) fieldLeaf(c *condition, r *reason) error {
	f, err := e.fieldNamed(c.field, c.subject)
	if err != nil {
		return err
	}
	r.field = f.name
	values, many, err := e.read(f, e.subject)
	if err != nil {
		return err
	}
	operand := r.expected
	if f.common == locationField {
		operand = normalLocations(operand)
	}
	for _, r.found = range values {
		if r.found.Kind() == policyjson.Null {
			r.found = value{} // A null field is a missing one, whereas a null value is "".
		}
		if r.truth, err = e.compare(c.operator, r.found, operand); r.truth == no || err != nil {
			return err
		}
	}
	if r.truth = yes; many {
		r.found = policyjson.NewArray(values...)
	}
	return nil
}

func normalLocations(operand value) value {
	if operand.Kind() != policyjson.Array {
		return normalLocation(operand)
	}
	items := make([]value, len(operand.Items()))
	for i, item := range operand.Items() {
		items[i] = normalLocation(item)
	}
	return policyjson.NewArray(items...)
}
