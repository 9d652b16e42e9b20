package archetype

import (
	"fmt"
	"slices"
	"strings"
)

// node is a parsed JSON value that knows where it was written. Its readers report what does not fit and return
// a zero value, so that decoding goes on and finds every problem. Null and absent are the same.
type node struct {
	value    any
	key      string
	at       Place
	problems problemSet
}

func (n node) errorf(format string, args ...any) { n.problems.errorf(n.at, format, args...) }
func (n node) warnf(format string, args ...any)  { n.problems.warnf(n.at, format, args...) }

func (n node) isSet() bool { return n.value != nil }

func (n node) child(key string, value any) node {
	path := key
	if n.at.Path != "" {
		path = n.at.Path + "." + key
	}
	return node{value: value, key: key, at: Place{n.at.Source, path}, problems: n.problems}
}

// as returns the value if it has the type, and reports any other.
func as[T any](n node, expected string) T {
	value, ok := n.value.(T)
	if !ok && n.isSet() {
		found := "a number"
		switch n.value.(type) {
		case string:
			found = fmt.Sprintf("the text %q", n.value)
		case bool:
			found = fmt.Sprint(n.value)
		case []any:
			found = "a list"
		case map[string]any:
			found = "an object"
		}
		advice := ""
		if expected == "text" && found == "a number" {
			advice = " Put it in quotes."
		}
		n.errorf("Expected %s, found %s.%s", expected, found, advice)
	}
	return value
}

func (n node) text() string { return as[string](n, "text") }

func (n node) requiredText() string {
	if !n.isSet() || n.value == "" {
		n.errorf("A value is required.")
	}
	return n.text()
}

// boolean also reads "true" and "false", which Terraform makes of booleans in a map that holds text too.
func (n node) boolean() bool {
	if n.value == "true" || n.value == "false" {
		return n.value == "true"
	}
	return as[bool](n, "true or false")
}

// oneOf returns the choice that the text spells in any case, or "".
func (n node) oneOf(choices ...string) string {
	text := n.text()
	choice, ok := findFold(choices, text)
	if !ok && text != "" {
		n.errorf("%q is not allowed here.%s", text, nearest(text, choices))
	}
	return choice
}

func (n node) items() []node {
	values := as[[]any](n, "a list")
	items := make([]node, len(values))
	for i, value := range values {
		items[i] = node{value: value, at: Place{n.at.Source, fmt.Sprintf("%s[%d]", n.at.Path, i)}, problems: n.problems}
	}
	return items
}

func (n node) texts() []string { return each(n, node.requiredText) }

// each decodes a list. The result is never nil, so that Terraform sees an empty list and not null.
func each[T any](n node, decode func(node) T) []T {
	items := n.items()
	values := make([]T, len(items))
	for i, item := range items {
		values[i] = decode(item)
	}
	return values
}

// entries returns an object's members, sorted by key. Keys are names, which ignore case.
func (n node) entries() []node {
	object := as[map[string]any](n, "an object")
	entries := make([]node, 0, len(object))
	seen := make(map[string]string, len(object))
	for _, key := range sortedKeys(object) {
		if other, ok := seen[fold(key)]; ok {
			n.errorf("%q and %q are one name, since names ignore case. Keep one of them.", other, key)
			continue
		}
		seen[fold(key)] = key
		entries = append(entries, n.child(key, object[key]))
	}
	return entries
}

// fields checks an object against the keys that it may have, and returns a look-up by key.
func (n node) fields(known ...string) func(key string) node {
	found := map[string]node{}
	for _, entry := range n.entries() {
		key, ok := findFold(known, entry.key)
		if ok {
			found[key] = entry
		} else if entry.key != "$schema" {
			entry.errorf("%q is not a known key here.%s", entry.key, nearest(entry.key, known))
		}
	}
	return func(key string) node {
		if field, ok := found[key]; ok {
			return field
		}
		return n.child(key, nil)
	}
}

// objectJSON returns an object as JSON, or "" if it is empty.
func (n node) objectJSON() string {
	if len(as[map[string]any](n, "an object")) == 0 {
		return ""
	}
	return encode(n.value)
}

func findFold(names []string, name string) (string, bool) {
	if i := slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(s, name) }); i >= 0 {
		return names[i], true
	}
	return "", false
}
