package policyrule

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// operandKind is what an operator compares its subject with.
type operandKind int

const (
	anyOperand operandKind = iota
	scalarOperand
	arrayOperand
	orderedOperand
	booleanOperand
)

type operator struct {
	name    string
	operand operandKind
	negated bool
	test    func(found, operand value) (bool, error)
}

var operators = slices.Concat(
	withNegation("equals", anyOperand, func(found, operand value) (bool, error) { return equalAsText(found, operand), nil }),
	withNegation("in", arrayOperand, func(found, operand value) (bool, error) { return holdsAsText(operand, found), nil }),
	withNegation("like", scalarOperand, like),
	withNegation("match", scalarOperand, match(func(s string) string { return s })),
	withNegation("matchInsensitively", scalarOperand, match(fold)),
	withNegation("contains", scalarOperand, contains),
	withNegation("containsKey", scalarOperand, func(found, operand value) (bool, error) { return found.Has(operand.Scalar()), nil }),
	[]*operator{
		ordering("less", func(order int) bool { return order < 0 }),
		ordering("lessOrEquals", func(order int) bool { return order <= 0 }),
		ordering("greater", func(order int) bool { return order > 0 }),
		ordering("greaterOrEquals", func(order int) bool { return order >= 0 }),
		{name: "exists", operand: booleanOperand, test: func(found, operand value) (bool, error) {
			return isMissing(found) != strings.EqualFold(operand.Scalar(), "true"), nil
		}},
	})

func withNegation(name string, operand operandKind, test func(found, operand value) (bool, error)) []*operator {
	return []*operator{{name, operand, false, test}, {"not" + strings.ToUpper(name[:1]) + name[1:], operand, true, test}}
}

func operatorNames() []string {
	names := make([]string, len(operators))
	for i, o := range operators {
		names[i] = o.name
	}
	return names
}

func operatorNamed(name string) *operator {
	if i := slices.IndexFunc(operators, func(o *operator) bool { return o.name == name }); i >= 0 {
		return operators[i]
	}
	return nil
}

// wants says what the operator takes, if that is not a value of this kind. Otherwise it is "".
func (o *operator) wants(kind policyjson.Kind) string {
	switch {
	case o.operand == arrayOperand && kind != policyjson.Array:
		return "an array"
	case o.operand == scalarOperand && kind >= policyjson.Array:
		return "a string"
	case o.operand == orderedOperand && kind != policyjson.Number && kind != policyjson.String:
		return "a number or a string"
	case o.operand == booleanOperand && kind != policyjson.Bool && kind != policyjson.String:
		return "true or false"
	}
	return ""
}

// refuses explains why the operator cannot take the operand, if it cannot.
func (o *operator) refuses(operand value) error {
	switch wanted := o.wants(operand.Kind()); {
	case isMissing(operand):
		return fmt.Errorf("%s cannot take null", o.name)
	case wanted != "":
		return fmt.Errorf("%s takes %s, but this is %s", o.name, wanted, operand.Kind())
	case o.operand == booleanOperand && !isBoolean(operand.Scalar()):
		return fmt.Errorf("%s takes true or false, but this is another string", o.name)
	}
	return nil
}

func isBoolean(s string) bool { return strings.EqualFold(s, "true") || strings.EqualFold(s, "false") }

func isCompound(v value) bool { return v.Kind() >= policyjson.Array }

// equalAsText makes true equal "True" and 5 equal "5", and a missing value equal "".
func equalAsText(a, b value) bool {
	if isCompound(a) || isCompound(b) {
		return a.Kind() == b.Kind() && strings.EqualFold(identity(a), identity(b))
	}
	return strings.EqualFold(a.Scalar(), b.Scalar())
}

func holdsAsText(list, v value) bool {
	if isCompound(v) { // Its identity is made once, however long the list.
		key := identity(v)
		return slices.ContainsFunc(list.Items(), func(item value) bool { return isCompound(item) && strings.EqualFold(identity(item), key) })
	}
	return slices.ContainsFunc(list.Items(), func(item value) bool { return !isCompound(item) && equalAsText(item, v) })
}

// like is false for a missing field even with "*", which is how built-in rules test that a field is set.
func like(found, pattern value) (bool, error) {
	prefix, suffix, wildcard := strings.Cut(fold(pattern.Scalar()), "*")
	switch s := fold(found.Scalar()); {
	case strings.Contains(suffix, "*"):
		return false, lacks(`The pattern has more than one "*", and what Azure makes of that is not documented.`)
	case found.IsZero() || isCompound(found):
		return false, nil
	case !wildcard:
		return s == prefix, nil
	default:
		return strings.HasPrefix(s, prefix) && strings.HasSuffix(s[len(prefix):], suffix), nil
	}
}

func match(normal func(string) string) func(found, pattern value) (bool, error) {
	return func(found, pattern value) (bool, error) {
		rest := normal(found.Scalar())
		for _, wanted := range normal(pattern.Scalar()) {
			r, size := utf8.DecodeRuneInString(rest)
			fits := r == wanted
			switch wanted {
			case '#':
				fits = unicode.IsDigit(r)
			case '?':
				fits = unicode.IsLetter(r)
			case '.':
				fits = true
			}
			if size == 0 || !fits {
				return false, nil
			}
			rest = rest[size:]
		}
		return rest == "" && !isCompound(found), nil
	}
}

func contains(found, operand value) (bool, error) {
	if isCompound(found) {
		return holdsAsText(found, operand), nil
	}
	return strings.Contains(fold(found.Scalar()), fold(operand.Scalar())), nil
}

func ordering(name string, holds func(order int) bool) *operator {
	return &operator{name: name, operand: orderedOperand, test: func(found, operand value) (bool, error) {
		switch {
		case isMissing(found):
			return false, nil
		case found.Kind() != operand.Kind():
			return false, fmt.Errorf("%s cannot compare %s with %s", name, found.Kind(), operand.Kind())
		case found.Kind() == policyjson.Number:
			return holds(compareNumbers(found, operand)), nil
		}
		if a, ok := parseTime(found.Text()); ok {
			if b, ok := parseTime(operand.Text()); ok {
				return holds(a.Compare(b)), nil
			}
		}
		return holds(compareStrings(strings.ToLower(found.Text()), strings.ToLower(operand.Text()))), nil
	}}
}
