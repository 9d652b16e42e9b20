package policyjson

import (
	"fmt"
	"strings"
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

func hasDefault(declaration Value) bool { return declaration.Get("defaultValue").kind > Null }
