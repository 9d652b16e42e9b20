// Package document parses JSON and YAML into nodes that know where they were written, and collects the problems
// found in them.
package document

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// Node is a parsed JSON value that knows where it was written. Its readers report what does not fit and return
// a zero value, so that decoding goes on and finds every problem. Null and absent are the same.
type Node struct {
	Value    any
	Key      string // Its key in the object that holds it, if there is one.
	At       Place
	problems ProblemSet
}

// Root returns the node for a whole file or argument.
func Root(value any, source string, problems ProblemSet) Node {
	return Node{Value: value, At: Place{Source: source}, problems: problems}
}

// Errorf reports an error at the node.
func (n Node) Errorf(format string, args ...any) { n.problems.Errorf(n.At, format, args...) }

// Warnf reports a warning at the node.
func (n Node) Warnf(format string, args ...any) { n.problems.Warnf(n.At, format, args...) }

// IsSet reports whether the value is neither null nor absent.
func (n Node) IsSet() bool { return n.Value != nil }

func (n Node) isEmpty() bool {
	switch value := n.Value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return !n.IsSet() || n.Value == ""
}

func (n Node) child(key string, value any) Node {
	path := Shorten(key) // Every path below this one holds a copy.
	if n.At.Path != "" {
		path = n.At.Path + "." + path
	}
	return Node{Value: value, Key: key, At: Place{n.At.Source, path}, problems: n.problems}
}

// as returns the value if it has the type, and reports any other.
func as[T any](n Node, expected string) T {
	value, ok := n.Value.(T)
	if !ok && n.IsSet() {
		found := "a number"
		switch n.Value.(type) {
		case string:
			found = fmt.Sprintf("the string %q", n.Value)
		case bool:
			found = fmt.Sprint(n.Value)
		case []any:
			found = "a list"
		case map[string]any:
			found = "an object"
		}
		advice := ""
		if expected == "a string" && found == "a number" {
			advice = " Put it in quotes."
		}
		n.Errorf("Expected %s, found %s.%s", expected, found, advice)
	}
	return value
}

// AsString returns the string, or "" if there is none.
func (n Node) AsString() string { return as[string](n, "a string") }

// RequiredString returns the string, and reports one that is absent or empty.
func (n Node) RequiredString() string {
	if !n.IsSet() || n.Value == "" {
		n.Errorf("A value is required.")
	}
	return n.AsString()
}

// AsBool also reads "true" and "false", which Terraform makes of booleans in a map that holds strings too.
func (n Node) AsBool() bool {
	if n.Value == "true" || n.Value == "false" {
		return n.Value == "true"
	}
	return as[bool](n, "true or false")
}

// OneOf returns the choice that the string spells in any case, or "".
func (n Node) OneOf(choices ...string) string {
	given := n.AsString()
	choice, ok := FindName(choices, given)
	if !ok && given != "" {
		n.Errorf("%q is not allowed here.%s", given, suggest.HintOrChoices(given, choices))
	}
	return choice
}

// Items returns a list's items.
func (n Node) Items() []Node {
	values := as[[]any](n, "a list")
	items := make([]Node, len(values))
	for i, value := range values {
		items[i] = Node{Value: value, At: Place{n.At.Source, fmt.Sprintf("%s[%d]", n.At.Path, i)}, problems: n.problems}
	}
	return items
}

// Strings returns a list of strings, none of which may be empty.
func (n Node) Strings() []string { return Each(n, Node.RequiredString) }

// Each decodes a list. The result is never nil, so that Terraform sees an empty list and not null.
func Each[T any](n Node, decode func(Node) T) []T {
	items := n.Items()
	values := make([]T, len(items))
	for i, item := range items {
		values[i] = decode(item)
	}
	return values
}

// Entries returns an object's values, sorted by key. Keys are names, which ignore case.
func (n Node) Entries() []Node {
	object := n.AsObject()
	entries := make([]Node, 0, len(object))
	seen := make(map[string]string, len(object))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if other, ok := seen[strings.ToLower(key)]; ok {
			n.Errorf("%q and %q are one name, since names ignore case. Keep one of them.", other, key)
			continue
		}
		seen[strings.ToLower(key)] = key
		entries = append(entries, n.child(key, object[key]))
	}
	return entries
}

// Fields checks an object against the keys that it may have, and returns a look-up by key.
func (n Node) Fields(known ...string) func(key string) Node {
	found := map[string]Node{}
	for _, entry := range n.Entries() {
		key, ok := FindName(known, entry.Key)
		switch {
		case ok:
			found[key] = entry
		case entry.Key == "$schema":
		case entry.isEmpty(): // It asks for nothing, and a library that has one may not be the user's to edit.
			entry.Warnf("%q is not a known key here. It is empty, so it is ignored.%s", entry.Key, suggest.HintOrChoices(entry.Key, known))
		default:
			entry.Errorf("%q is not a known key here.%s", entry.Key, suggest.HintOrChoices(entry.Key, known))
		}
	}
	return func(key string) Node {
		if field, ok := found[key]; ok {
			return field
		}
		return n.child(key, nil)
	}
}

// AsObject returns an object, or nil if there is none.
func (n Node) AsObject() map[string]any { return as[map[string]any](n, "an object") }

// ObjectJSON returns an object as JSON, or "" if it is empty.
func (n Node) ObjectJSON() string {
	if len(n.AsObject()) == 0 {
		return ""
	}
	return Encode(n.Value)
}

// FindName returns the spelling that a name has among names, which ignore case.
func FindName(names []string, name string) (string, bool) {
	if i := slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(s, name) }); i >= 0 {
		return names[i], true
	}
	return "", false
}
