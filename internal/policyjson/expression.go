package policyjson

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// callOrLiteral finds calls of parameters(), with the name where it is a literal. It consumes other literals too,
	// so that text inside quotes is never taken for a call.
	callOrLiteral = regexp.MustCompile(`(?i)'(?:[^']|'')*'|\b(parameters)\s*\(\s*(?:'((?:[^']|'')*)'\s*\))?`)
	soleParameter = regexp.MustCompile(`(?i)^\[\s*parameters\s*\(\s*'([^']*)'\s*\)\s*\]$`)

	// templatePath leads to a nested deployment template, whose parameters() calls mean the template's own.
	templatePath = []string{"then", "details", "deployment", "properties", "template"}
)

// Usage is which parameters a rule, or the references of a set, refer to.
type Usage struct {
	names []string
	// partial is set where a name is computed or not known yet, so that any parameter may be in use.
	partial bool
}

// RuleUsage finds the parameters that a policy rule uses.
func RuleUsage(rule Value) Usage {
	var usage Usage
	usage.scan(rule, templatePath)
	return usage
}

// ReferenceUsage finds the set's parameters that its references use.
func ReferenceUsage(references []Reference) Usage {
	var usage Usage
	for _, reference := range references {
		usage.partial = usage.partial || reference.Unknown.ParameterValues
		usage.scan(reference.ParameterValues, nil)
	}
	return usage
}

// Undeclared returns the parameters that are used but not declared.
func (u Usage) Undeclared(declarations Value) []string {
	return slices.DeleteFunc(slices.Clone(u.names), declarations.Has)
}

// Unused returns the parameters that are declared and certainly not used.
func (u Usage) Unused(declarations Value) []string {
	return slices.DeleteFunc(declarations.Keys(), func(name string) bool { return u.partial || containsFold(u.names, name) })
}

// scan visits every string and key, except those at the end of the skipped path.
func (u *Usage) scan(v Value, skipped []string) {
	u.scanText(v.Text())
	for _, item := range v.items {
		u.scan(item, nil)
	}
	for _, field := range v.fields {
		u.scanText(field.Key)
		switch {
		case len(skipped) == 0 || !strings.EqualFold(field.Key, skipped[0]):
			u.scan(field.Value, nil)
		case len(skipped) > 1:
			u.scan(field.Value, skipped[1:])
		}
	}
}

func (u *Usage) scanText(text string) {
	if !isExpression(text) {
		return
	}
	for _, match := range callOrLiteral.FindAllStringSubmatch(text, -1) {
		call, name := match[1], strings.ReplaceAll(match[2], "''", "'")
		switch {
		case call == "":
		case name == "":
			u.partial = true
		case !containsFold(u.names, name):
			u.names = append(u.names, name)
		}
	}
}

// isExpression reports whether Azure evaluates the text. A doubled opening bracket escapes it.
func isExpression(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && !strings.HasPrefix(text, "[[")
}

// hasExpression reports whether any string in the value is evaluated.
func hasExpression(v Value) bool {
	return isExpression(v.Text()) || slices.ContainsFunc(v.items, hasExpression) ||
		slices.ContainsFunc(v.fields, func(f Field) bool { return hasExpression(f.Value) })
}

// Resolve replaces a value that is just [parameters('name')] with that parameter's argument, or else its default.
// Any other value, and a parameter with neither, comes back as it is.
func Resolve(value, declarations, values Value) Value {
	match := soleParameter.FindStringSubmatch(value.Text())
	if match == nil {
		return value
	}
	for _, candidate := range []Value{values.Get(match[1], "value"), declarations.Get(match[1], "defaultValue")} {
		if candidate.kind > Null {
			return candidate
		}
	}
	return value
}

// ResolveParameterValues returns a reference's values with the set's parameters passed through, as far as Resolve can.
func (m Reference) ResolveParameterValues(setDeclarations, setValues Value) Value {
	return m.ParameterValues.mapFields(func(f Field) Field {
		return Field{f.Key, NewObject(Field{"value", Resolve(f.Value.Get("value"), setDeclarations, setValues)})}
	})
}
