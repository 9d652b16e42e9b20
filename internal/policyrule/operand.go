package policyrule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

const strayBracket = `It starts with "[[", which makes it a plain string. Only a rule inside an ARM template needs that: remove one "[".`

// startsLikeCall matches a string that was surely meant as an expression.
var startsLikeCall = regexp.MustCompile(`^\s*\[\s*[A-Za-z]\w*\(`)

// isCall tells an expression from a string that merely has brackets, such as a list that was encoded twice.
func isCall(v value) bool { return isExpression(v.Text()) && startsLikeCall.MatchString(v.Text()) }

// operand reads a JSON value, any string or key of which may be an expression.
func (p *parser) operand(v value, at *place) *expression {
	if !holdsString(v, func(s string) bool { return strings.HasPrefix(strings.TrimSpace(s), "[") }) {
		return &expression{value: v, at: at}
	}
	return p.compound(v, at)
}

func (p *parser) compound(v value, at *place) *expression {
	x := &expression{value: v}
	switch v.Kind() {
	case policyjson.String:
		x = p.string(v.Text(), at)
	case policyjson.Array:
		x.kind = array
		for i, item := range v.Items() {
			x.args = append(x.args, p.compound(item, at.item(i)))
		}
	case policyjson.Object:
		x.kind = object
		for _, f := range v.Fields() {
			x.args = append(x.args, p.compound(policyjson.NewString(f.Key), at), p.compound(f.Value, at.key(f.Key)))
		}
	default:
	}
	x.at = at
	return x
}

func (p *parser) string(s string, at *place) *expression {
	switch {
	case isExpression(s):
		x, calls, err := parseExpression(s)
		if err != nil {
			p.problems.errorf(at, `The expression cannot be read: %v. For a plain string in brackets, start it with "[[".`, err)
			return &expression{kind: doubtful}
		}
		if p.calls <= maxCalls && p.calls+calls > maxCalls {
			p.problems.errorf(at, "The rule calls functions more than the %d times that Azure allows.", maxCalls)
		}
		p.calls += calls
		return x
	case strings.HasPrefix(s, "[[") && strings.HasSuffix(s, "]"):
		return &expression{value: policyjson.NewString(s[1:]), escaped: startsLikeCall.MatchString(s[1:])}
	case !startsLikeCall.MatchString(s):
	case isExpression(strings.TrimSpace(s)):
		p.problems.warnf(at, "There is space outside the brackets, so Azure may take this for a plain string. Remove it.")
		return &expression{kind: doubtful}
	default:
		p.problems.warnf(at, `This does not end with "]", so it is a plain string and not an expression.`)
	}
	return constant(policyjson.NewString(s))
}

// holdsString reports whether any string or key in the value passes the test.
func holdsString(v value, test func(string) bool) bool {
	return v.Kind() == policyjson.String && test(v.Text()) ||
		slices.ContainsFunc(v.Items(), func(item value) bool { return holdsString(item, test) }) ||
		slices.ContainsFunc(v.Fields(), func(f policyjson.Field) bool { return test(f.Key) || holdsString(f.Value, test) })
}
