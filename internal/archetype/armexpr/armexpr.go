// Package armexpr evaluates the ARM template expressions with which a policy set passes values to its members.
package armexpr

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Lookup returns the value of a parameter.
type Lookup func(name string) (any, error)

// Evaluate returns a parsed JSON value with every expression in it, at any depth, replaced by its result.
// The branch that if() does not take is not evaluated, so lookup sees only the parameters that matter.
func Evaluate(value any, lookup Lookup) (any, error) {
	var err error
	switch value := value.(type) {
	case string:
		return evaluateText(value, lookup)
	case []any:
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = Evaluate(value[i], lookup)
		}
		return items, err
	case map[string]any:
		object := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if object[key], err = Evaluate(value[key], lookup); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return value, nil
}

func evaluateText(text string, lookup Lookup) (any, error) {
	switch {
	case !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]"):
		return text, nil
	case strings.HasPrefix(text, "[["):
		return text[1:], nil
	}
	p := &parser{rest: text[1 : len(text)-1], lookup: lookup}
	result, err := p.expression(0)
	if err == nil && strings.TrimSpace(p.rest) != "" {
		err = p.unexpected()
	}
	if err != nil {
		return nil, err
	}
	return result()
}

// thunk is a parsed expression that has not been evaluated yet.
type thunk func() (any, error)

func constant(value any) thunk { return func() (any, error) { return value, nil } }

type parser struct {
	rest   string
	lookup Lookup
}

func (p *parser) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), token)
	return found
}

func (p *parser) word() string {
	text := strings.TrimSpace(p.rest)
	p.rest = strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
	return text[:len(text)-len(p.rest)]
}

func (p *parser) unexpected() error {
	return fmt.Errorf("the expression cannot be read at %.20q", p.rest)
}

// expression reads a literal or a call, and any .property and [index] after it.
func (p *parser) expression(depth int) (thunk, error) {
	const maxDepth = 64
	if depth > maxDepth {
		return nil, errors.New("the expression nests too deeply")
	}
	result, err := p.operand(depth)
	for err == nil {
		var key thunk
		switch {
		case p.take("."):
			key = constant(p.word())
		case p.take("["):
			if key, err = p.expression(depth + 1); err == nil && !p.take("]") {
				err = p.unexpected()
			}
		default:
			return result, nil
		}
		result = strict(index, result, key)
	}
	return nil, err
}

func (p *parser) operand(depth int) (thunk, error) {
	if p.take("'") {
		return p.quoted()
	}
	name := p.word()
	if _, err := json.Number(name).Int64(); err == nil {
		return constant(json.Number(name)), nil
	}
	if name == "" || !p.take("(") {
		return nil, p.unexpected()
	}
	var args []thunk
	for !p.take(")") {
		if len(args) > 0 && !p.take(",") {
			return nil, p.unexpected()
		}
		arg, err := p.expression(depth + 1)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return p.call(name, args), nil
}

// quoted reads the rest of a string, in which two quotes stand for one.
func (p *parser) quoted() (thunk, error) {
	var text strings.Builder
	for {
		part, rest, closed := strings.Cut(p.rest, "'")
		if !closed {
			return nil, p.unexpected()
		}
		text.WriteString(part)
		var doubled bool
		if p.rest, doubled = strings.CutPrefix(rest, "'"); !doubled {
			return constant(text.String()), nil
		}
		text.WriteByte('\'')
	}
}
