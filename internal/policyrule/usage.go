package policyrule

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// Usage is which parameters a rule, or the references of a set, refer to.
type Usage struct {
	names []string
	used  map[string]bool
	// partial is set where a name is computed or not known yet, so that any parameter may be in use.
	partial bool
	// escaped is set where a string would use a parameter but for its leading [[.
	escaped bool
}

// RuleUsage finds the parameters that a policy rule uses. It reads every string, so that a malformed rule hides none.
func RuleUsage(rule policyjson.Value) Usage {
	usage := Usage{used: map[string]bool{}}
	usage.scan(without(rule, slices.Concat([]string{"then", "details"}, templatePath)...))
	return usage
}

// ReferenceUsage finds the set's parameters that its references use.
func ReferenceUsage(references []policyjson.Reference) Usage {
	usage := Usage{used: map[string]bool{}}
	for _, reference := range references {
		usage.partial = usage.partial || reference.Unknown.ParameterValues
		usage.scan(reference.ParameterValues)
	}
	return usage
}

// Undeclared returns the parameters that are used but not declared.
func (u Usage) Undeclared(declarations policyjson.Value) []string {
	declared := map[string]bool{}
	for _, name := range declarations.Keys() {
		declared[fold(name)] = true
	}
	return slices.DeleteFunc(slices.Clone(u.names), func(name string) bool { return declared[fold(name)] })
}

// Unused returns the parameters that are declared and certainly not used.
func (u Usage) Unused(declarations policyjson.Value) []string {
	return slices.DeleteFunc(declarations.Keys(), func(name string) bool { return u.partial || u.used[fold(name)] })
}

// Hint returns sentences to append to a message about unused parameters, or "" if there is no likely cause.
func (u Usage) Hint() string {
	if !u.escaped {
		return ""
	}
	return " A string that calls parameters() is not evaluated. " + strayBracket
}

func (u *Usage) scan(v value) {
	holdsString(v, func(s string) bool {
		s = strings.TrimSpace(s)
		u.escaped = u.escaped || strings.HasPrefix(s, "[[") && strings.Contains(fold(s), "PARAMETERS(")
		if isExpression(s) {
			x, _, err := parseExpression(s)
			u.partial = u.partial || err != nil
			x.walk(top, u.note)
		}
		return false
	})
}

func (u *Usage) note(x *expression, _ *place) {
	if name, ok := x.nameGivenTo("parameters"); !ok {
		u.partial = u.partial || x.calls("parameters")
	} else if !u.used[fold(name)] {
		u.used[fold(name)], u.names = true, append(u.names, name)
	}
}

// SoleParameter returns the name from a value that is just [parameters('name')].
func SoleParameter(v value) (string, bool) {
	if isExpression(v.Text()) {
		if x, _, err := parseExpression(v.Text()); err == nil {
			return x.nameGivenTo("parameters")
		}
	}
	return "", false
}

// Resolve replaces a value that is just [parameters('name')] with that parameter's value, or else its default.
// Any other value, and a parameter with neither, comes back as it is.
func Resolve(v, declarations, values policyjson.Value) policyjson.Value {
	if name, ok := SoleParameter(v); ok {
		for _, candidate := range []value{values.Get(name, valueKey), declarations.Get(name, "defaultValue")} {
			if !isMissing(candidate) {
				return candidate
			}
		}
	}
	return v
}

// ResolveParameterValues returns a reference's values with the set's parameters passed through, as far as Resolve can.
func ResolveParameterValues(reference policyjson.Reference, setDeclarations, setValues policyjson.Value) policyjson.Value {
	fields := slices.Clone(reference.ParameterValues.Fields())
	for i, f := range fields {
		fields[i].Value = policyjson.NewObject(policyjson.Field{Key: valueKey, Value: Resolve(f.Value.Get(valueKey), setDeclarations, setValues)})
	}
	return policyjson.NewObject(fields...)
}

// Effect returns a rule's effect under the values. It is an expression where that cannot be told.
func Effect(rule, declarations, values policyjson.Value) string {
	return Resolve(rule.Get("then", "effect"), declarations, values).Text()
}
