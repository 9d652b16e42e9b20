package policyrule

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

type expressionKind int

const (
	literal   expressionKind = iota
	call                     // args are the arguments.
	selection                // args are a value, then the properties and indexes to follow.
	array                    // args are the items.
	object                   // args are keys and values in turn.
	doubtful                 // Azure may or may not evaluate it, or it is malformed.
)

// expression is a template expression, or a JSON value that may hold some.
type expression struct {
	kind     expressionKind
	value    value
	name     string    // A call's function, as written.
	function *function // Nil if there is no such function.
	args     []*expression
	// at is set on the outermost node of a string in the rule.
	at *place
	// escaped marks a literal that would be an expression but for its leading [[.
	escaped bool
}

func constant(v value) *expression { return &expression{value: v} }

// isExpression reports whether Azure evaluates the string. A doubled opening bracket escapes it.
func isExpression(s string) bool {
	return len(s) > len("[]") && s[0] == '[' && s[1] != '[' && s[len(s)-1] == ']'
}

// calls reports whether the expression is a call of the named function.
func (x *expression) calls(name string) bool { return x.function != nil && x.function.name == name }

// nameGivenTo returns n from function('n').
func (x *expression) nameGivenTo(function string) (string, bool) {
	if !x.calls(function) || len(x.args) != 1 {
		return "", false
	}
	return x.args[0].literalString()
}

func (x *expression) literalString() (string, bool) {
	return x.value.Text(), x.kind == literal && x.value.Kind() == policyjson.String
}

// walk visits every node, with the place of the string that it is in.
func (x *expression) walk(at *place, visit func(*expression, *place)) {
	if x == nil {
		return
	}
	if x.at != nil {
		at = x.at
	}
	visit(x, at)
	for _, arg := range x.args {
		arg.walk(at, visit)
	}
}

// scanner reads the inside of one pair of brackets.
type scanner struct {
	source, rest string
	calls        int
}

// parseExpression reads a string for which isExpression holds, and counts its calls.
func parseExpression(source string) (*expression, int, error) {
	if length := utf8.RuneCountInString(source); length > maxExpressionLength {
		return nil, 0, fmt.Errorf("it has %d characters, and Azure allows %d", length, maxExpressionLength)
	}
	s := &scanner{source: source, rest: source[1 : len(source)-1]}
	x, err := s.expression(0)
	if err == nil && strings.TrimSpace(s.rest) != "" {
		err = s.expected("the end")
	}
	return x, s.calls, err
}

func (s *scanner) skipSpace() { s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace) }

func (s *scanner) take(token string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *scanner) word(punctuation string) string {
	s.skipSpace()
	before := s.rest
	s.rest = strings.TrimLeftFunc(before, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(punctuation, r)
	})
	return before[:len(before)-len(s.rest)]
}

// expected gives a position and no excerpt, since the expression may be a parameter's value.
func (s *scanner) expected(what string) error {
	if s.skipSpace(); strings.HasPrefix(s.rest, `"`) {
		what += " (strings take single quotes)"
	}
	return fmt.Errorf("expected %s at character %d", what, utf8.RuneCountInString(s.source[:len(s.source)-len(s.rest)]))
}

// expression reads a literal or a call, and any .property and [index] after it.
func (s *scanner) expression(depth int) (*expression, error) {
	x, err := s.operand(depth)
	var keys []*expression
	for err == nil {
		var key *expression
		switch {
		case s.take("."):
			if key = constant(policyjson.NewString(s.word("_-$#@"))); key.value.Text() == "" {
				err = s.expected("a property's name")
			}
		case s.take("["):
			if key, err = s.expression(depth + 1); err == nil && !s.take("]") {
				err = s.expected(`"]"`)
			}
		case keys == nil:
			return x, nil
		default:
			return &expression{kind: selection, args: slices.Insert(keys, 0, x)}, nil
		}
		keys = append(keys, key)
	}
	return nil, err
}

var errTooDeep = fmt.Errorf("functions nest deeper than the %d levels that Azure allows", maxCallDepth)

func (s *scanner) operand(depth int) (*expression, error) {
	if depth > maxCallDepth {
		return nil, errTooDeep
	}
	if s.take("'") {
		return s.quoted()
	}
	start := s.rest
	name := s.word("_-.")
	if n, err := strconv.ParseInt(name, 10, 64); err == nil {
		return constant(policyjson.NewInteger(n)), nil
	}
	switch {
	case name == "":
	case s.take("("):
		return s.call(name, depth)
	case json.Valid([]byte(strings.ToLower(name))): // A fraction, or true, false or null with no parentheses.
		v, err := policyjson.Parse(strings.ToLower(name))
		return constant(v), err
	}
	s.rest = start
	return nil, s.expected("a function call, a string in single quotes or a number")
}

func (s *scanner) call(name string, depth int) (*expression, error) {
	if depth == maxCallDepth {
		return nil, errTooDeep
	}
	s.calls++
	x := &expression{kind: call, name: name, function: functions[strings.ToLower(name)]}
	for !s.take(")") {
		if len(x.args) > 0 && !s.take(",") {
			return nil, s.expected(`"," or ")"`)
		}
		if len(x.args) == maxArguments {
			return nil, fmt.Errorf("%s() has more than the %d arguments that Azure allows", abridge(name), maxArguments)
		}
		arg, err := s.expression(depth + 1)
		if err != nil {
			return nil, err
		}
		x.args = append(x.args, arg)
	}
	return x, nil
}

// quoted reads the rest of a string, in which two quotes stand for one.
func (s *scanner) quoted() (*expression, error) {
	for start := s.rest; ; s.rest = s.rest[1:] {
		var closed bool
		if _, s.rest, closed = strings.Cut(s.rest, "'"); !closed {
			return nil, s.expected("a closing quote")
		}
		if !strings.HasPrefix(s.rest, "'") {
			return constant(policyjson.NewString(strings.ReplaceAll(start[:len(start)-len(s.rest)-1], "''", "'"))), nil
		}
	}
}
