package policyjson

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// RefusedUpdates describes each difference between two sets of declarations that Azure refuses in an update. A
// renamed parameter is a removed one.
func RefusedUpdates(before, after Value) []string {
	var refused []string
	for _, name := range before.Keys() {
		if !after.Has(name) {
			refused = append(refused, fmt.Sprintf("the parameter %q is removed or renamed", name))
		}
	}
	for _, declared := range after.fields {
		if !before.Has(declared.Key) && !hasDefault(declared.Value) {
			refused = append(refused, fmt.Sprintf("the new parameter %q has no default value", declared.Key))
		}
	}
	return refused
}

// UntypedParameters describes, a sentence each, the declarations that have no type.
func UntypedParameters(declarations Value) []string {
	var problems []string
	for _, declared := range declarations.fields {
		if declared.Value.Get("type").kind != String {
			problems = append(problems, fmt.Sprintf(`The parameter %q has no type, as in {%[1]q: {"type": "String"}}.`, declared.Key))
		}
	}
	return problems
}

// RetypedParameters describes, a sentence each, the parameters whose type differs between two sets of declarations.
func RetypedParameters(before, after Value) []string {
	var problems []string
	for _, declared := range after.fields {
		was, now := before.Get(declared.Key, "type").Text(), declared.Value.Get("type").Text()
		if was != "" && now != "" && !strings.EqualFold(was, now) {
			problems = append(problems, fmt.Sprintf("The type of the parameter %q changes from %s to %s. "+
				"Sets and assignments may still pass it a value of the old type.", declared.Key, was, now))
		}
	}
	return problems
}

// CheckParameterValues describes, a sentence each, what Azure would refuse in the values passed to a definition or set.
// It repeats no value, since any may be sensitive.
func CheckParameterValues(declarations, values Value) []string {
	var problems []string
	for _, argument := range values.fields {
		declared, value := declarations.Get(argument.Key), argument.Value.Get("value")
		switch allowed := declared.Get("allowedValues"); {
		case declared.kind == Absent:
			problems = append(problems, fmt.Sprintf("There is no parameter %q.%s", argument.Key, suggest.Hint(argument.Key, declarations.Keys())))
		case !isAllowed(value, allowed):
			problems = append(problems, fmt.Sprintf("The parameter %q does not allow the value given. It allows, in this letter case, %s.",
				argument.Key, abridge(allowed)))
		}
	}
	for _, declared := range declarations.fields {
		if !hasDefault(declared.Value) && !values.Has(declared.Key) {
			problems = append(problems, fmt.Sprintf("The parameter %q has no default, and is given no value.", declared.Key))
		}
	}
	return problems
}

func hasDefault(declaration Value) bool { return declaration.Get("defaultValue").kind > Null }

// isAllowed accepts an array that is listed whole, as well as one whose every element is listed.
func isAllowed(value, allowed Value) bool {
	if len(allowed.items) == 0 || value.kind <= Null || hasExpression(value) {
		return true
	}
	listed := map[string]bool{}
	for _, item := range allowed.items {
		listed[item.canonical()] = true
	}
	return listed[value.canonical()] ||
		value.kind == Array && !slices.ContainsFunc(value.items, func(item Value) bool { return !listed[item.canonical()] })
}

func abridge(value Value) string {
	const longest = 300
	if text := []rune(value.String()); len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return value.String()
}
