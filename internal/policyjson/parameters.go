package policyjson

import (
	"fmt"
	"slices"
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
		if !before.Has(declared.Key) && !HasDefault(declared.Value) {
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

// KeepParameters returns the wanted declarations as an update can send them: under the names' deployed spelling, and
// with each deployed one that they lack. That gets a default if it has none, or every assignment would have to pass it.
func KeepParameters(deployed, wanted Value) Value {
	fields, names := slices.Clone(wanted.fields), wanted.Keys()
	for _, declared := range deployed.fields {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, declared.Key) }); at >= 0 {
			fields[at].Key = declared.Key
		} else {
			fields = append(fields, Field{Key: declared.Key, Value: withDefault(declared.Value)})
		}
	}
	return NewObject(fields...)
}

// withDefault drops a schema with the default that it adds, which might not fit.
func withDefault(declaration Value) Value {
	if HasDefault(declaration) {
		return declaration
	}
	value := map[string]Value{
		"string": NewString(""), "datetime": NewString("1970-01-01T00:00:00Z"), "integer": NewInteger(0), "float": NewInteger(0),
		"boolean": NewBool(false), "array": NewArray(), "object": NewObject(),
	}[strings.ToLower(declaration.Get("type").Text())]
	// An array's allowed values are either its items or whole arrays.
	if allowed := declaration.Get("allowedValues").items; len(allowed) > 0 && (value.kind != Array || allowed[0].kind == Array) {
		value = allowed[0]
	}
	return NewObject(append(slices.Clone(declaration.Without("defaultValue", "schema").fields), Field{Key: "defaultValue", Value: value})...)
}

// HasDefault reports whether a declaration has a default value.
func HasDefault(declaration Value) bool { return declaration.Get("defaultValue").kind > Null }
