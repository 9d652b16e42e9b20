package policyrule

import (
	"slices"
	"strings"
)

// The fields that every resource has, beside single tags.
const (
	typeField     = "type"
	nameField     = "name"
	fullNameField = "fullName"
	kindField     = "kind"
	locationField = "location"
)

var commonFields = []string{
	typeField, nameField, fullNameField, kindField, locationField, "id", "tags", "identity.type", "identity.userAssignedIdentities",
}

// field is a field's name, understood.
type field struct {
	name   string
	common string // Its spelling in commonFields, if it is one of them.
	path   path   // Nil for an alias, whose path depends on the resource.
}

func parseField(name string) *field {
	f := &field{name: name, common: spelling(commonFields, name)}
	if f.common != "" {
		f.path = parsePath(f.common)
	} else if tag, ok := tagName(name); ok {
		f.path = path{"tags", tag}
	} else if hasPrefixFold(name, "identity.") {
		f.path = parsePath(name)
	}
	return f
}

// tagName reads tags['a.b'], tags[a.b] and tags.a.
func tagName(name string) (string, bool) {
	if tag, ok := cutPrefixFold(name, "tags."); ok {
		return tag, true
	}
	tag, opened := cutPrefixFold(name, "tags[")
	tag, closed := strings.CutSuffix(tag, "]")
	if len(tag) >= len("''") && tag[0] == '\'' && tag[len(tag)-1] == '\'' {
		tag = strings.ReplaceAll(tag[1:len(tag)-1], "''", "'")
	}
	return tag, opened && closed
}

func (f *field) isAlias() bool { return f.path == nil }

// namespace is an alias's resource provider, and "" for any other name.
func (f *field) namespace() string {
	if namespace, _, ok := strings.Cut(f.name, "/"); ok && f.isAlias() {
		return namespace
	}
	return ""
}

// path leads from the top of a resource to values. Each step is a key, or everyMember.
type path []string

const everyMember = "[*]"

func parsePath(s string) path {
	return slices.DeleteFunc(strings.Split(strings.ReplaceAll(s, everyMember, "."+everyMember), "."), func(step string) bool { return step == "" })
}

func (p path) selectsMany() bool { return slices.Contains(p, everyMember) }

func (p path) hasPrefix(prefix path) bool {
	return len(p) >= len(prefix) && slices.EqualFunc(p[:len(prefix)], prefix, strings.EqualFold)
}
