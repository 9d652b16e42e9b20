package policyrule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// iteration is the member that a count is looking at.
type iteration struct {
	count  *count
	member value
	// A field count also has the resource, and the path of its array there.
	resource *resource
	path     path
}

// countLeaf is decided even where some members are not, if it comes out the same however they go.
func (e *evaluator) countLeaf(c *condition, r *reason) error {
	members, current, err := e.members(c.count, r)
	if err != nil {
		return err
	}
	passed, open := len(members), 0
	var doubt error
	if c.count.where != nil {
		passed = 0
		start, depth := len(e.reasons), len(e.iterations)
		defer func() { e.reasons, e.iterations = e.reasons[:start], e.iterations[:depth] }()
		for _, current.member = range members {
			e.reasons, e.iterations = e.reasons[:start], append(e.iterations[:depth], current)
			t := e.test(c.count.where)
			switch {
			case e.exhausted():
				return errTooMuchWork
			case t == failed:
				*r = e.reasons[start]
				return r.err
			case t == undecided:
				open, doubt = open+1, e.reasons[start].err
			case t == yes:
				passed++
			}
		}
	}
	r.found = integer(passed)
	r.truth, err = e.compare(c.operator, r.found, r.expected)
	for n := passed + 1; n <= passed+open && err == nil; n++ {
		if t, _ := e.compare(c.operator, integer(n), r.expected); t != r.truth {
			r.found, err = value{}, doubt
		}
	}
	return err
}

func (e *evaluator) members(c *count, r *reason) ([]value, iteration, error) {
	current := iteration{count: c}
	if !c.ofField {
		list, err := e.evaluate(c.subject)
		switch {
		case err != nil:
		case list.Kind() != policyjson.Array:
			err = fmt.Errorf("a value count takes an array, but this is %s", list.Kind())
		case len(list.Items()) > maxIterations && (c.subject.kind != call || c.subject.calls("parameters")):
			err = fmt.Errorf("a value count has more than the %d iterations that Azure allows", maxIterations)
		}
		return list.Items(), current, err
	}
	f, err := e.fieldNamed(c.field, c.subject)
	if err != nil {
		return nil, current, err
	}
	if r.field = f.name; !strings.Contains(f.name, everyMember) {
		return nil, current, lacks("A count needs an alias with %s, and %s has none.", everyMember, quote(f.name))
	}
	p, err := e.pathOf(f, e.subject)
	if p == nil {
		return nil, current, err
	}
	if !p.selectsMany() { // A few aliases have [*] in their names alone.
		p = append(slices.Clip(p), everyMember)
	}
	from, rest := e.narrow(p, e.subject)
	current.resource, current.path = e.subject, p
	return e.follow(nil, from, rest), current, nil
}

// current returns the member itself, or a part of it, where field() would return an array of one.
func current(e *evaluator, args []value) (value, error) {
	for _, i := range slices.Backward(e.iterations) {
		if len(args) == 0 || !i.count.ofField && i.count.serves(args[0].Text()) {
			return i.member, nil
		}
		if e.spend(len(i.path)); !i.count.ofField || !i.count.serves(args[0].Text()) {
			continue
		}
		p, err := e.pathOf(parseField(args[0].Text()), i.resource)
		if err != nil {
			return value{}, err
		}
		if p.hasPrefix(i.path) {
			rest := p[len(i.path):]
			return fieldResult(e.follow(nil, i.member, rest), rest.selectsMany()), nil
		}
	}
	return value{}, errors.New("it names no count that it is inside")
}

func readField(e *evaluator, args []value) (value, error) {
	values, many, err := e.read(parseField(args[0].Text()), e.evaluated)
	if err != nil {
		return value{}, err
	}
	return fieldResult(values, many), nil
}

// fieldResult gives "" for a missing property, and leaves the members that lack it out of an array.
func fieldResult(values []value, many bool) value {
	switch {
	case many:
		return policyjson.NewArray(slices.DeleteFunc(values, isMissing)...)
	case isMissing(values[0]):
		return policyjson.NewString("")
	}
	return values[0]
}
