// Package resourceid parses, builds and compares Azure Resource Manager IDs without asking Azure.
//
// An ID is a path of pairs. A pair is a type and a name, or the word "providers" and a namespace. Since a segment's
// position alone decides its meaning, a name may be any word, and a type need not be known.
package resourceid

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Segment is one pair of an ID's path. Where Type is "providers", Name is a namespace.
type Segment struct {
	Type string
	Name string
}

func (s Segment) isNamespace() bool { return s.Type == providersKey }

// ID is an immutable, normalised resource ID. The zero value is the tenant root.
type ID struct {
	segments []Segment
}

// Segments returns every pair of the path, in order.
func (id ID) Segments() []Segment { return slices.Clone(id.segments) }

// String returns the normalised ID, which is "/" for the tenant root.
func (id ID) String() string {
	if len(id.segments) == 0 {
		return "/"
	}
	return id.path(func(name string) string { return name })
}

// EscapedPath returns the ID as a URL path in which every name stays one segment. It is "" for the tenant root.
func (id ID) EscapedPath() string { return id.path(url.PathEscape) }

func (id ID) path(encode func(string) string) string {
	var path strings.Builder
	path.Grow(48 * len(id.segments)) // Enough for a GUID in each.
	for _, segment := range id.segments {
		path.WriteByte('/')
		path.WriteString(encode(segment.Type))
		path.WriteByte('/')
		path.WriteString(encode(segment.Name))
	}
	return path.String()
}

// Name returns the last name of the path, or "" for the tenant root.
func (id ID) Name() string {
	if len(id.segments) == 0 {
		return ""
	}
	return id.segments[len(id.segments)-1].Name
}

// Parent returns the resource that a child belongs to, and the scope of any other. The tenant root is its own parent.
func (id ID) Parent() ID {
	if len(id.typed()) == 1 {
		return id.Scope()
	}
	return id.prefix(max(len(id.segments)-1, 0))
}

// Scope returns what stands before the last "providers". An ID without one has its parent as scope.
func (id ID) Scope() ID {
	if at := id.lastNamespace(); at >= 0 {
		return id.prefix(at)
	}
	return id.prefix(max(len(id.segments)-1, 0))
}

// HasScope reports whether the path holds a "providers" segment.
func (id ID) HasScope() bool { return id.lastNamespace() >= 0 }

// Ancestor returns the outermost ID of the given kind that this one is, or sits under by path.
func (id ID) Ancestor(kind Kind) (ID, bool) {
	for length := range len(id.segments) + 1 {
		if ancestor := id.prefix(length); ancestor.Kind() == kind {
			return ancestor, true
		}
	}
	return ID{}, false
}

// Key returns a map key: equal IDs have equal keys.
func (id ID) Key() string { return fold(id.String()) }

// Equal reports whether both IDs name one resource. Azure ignores case.
func (id ID) Equal(other ID) bool {
	return slices.EqualFunc(id.segments, other.segments, func(a, b Segment) bool {
		return strings.EqualFold(a.Name, b.Name) && strings.EqualFold(a.Type, b.Type)
	})
}

// Contains reports whether other is this ID or lies under it. It goes by path alone, so a management group does not
// contain the subscriptions that are placed in it.
func (id ID) Contains(other ID) bool {
	return len(other.segments) >= len(id.segments) && id.Equal(other.prefix(len(id.segments)))
}

// Equal reports whether two texts name one resource. Text that is no ID compares as trimmed text, ignoring case.
func Equal(a, b string) bool { return Key(a) == Key(b) }

// Key returns a map key: texts that are Equal have equal keys.
func Key(text string) string {
	if id, err := Parse(text); err == nil {
		return id.Key()
	}
	return fold(strings.TrimSpace(text))
}

func (id ID) prefix(length int) ID { return ID{id.segments[:length:length]} }

func (id ID) lastNamespace() int {
	for at, segment := range slices.Backward(id.segments) {
		if segment.isNamespace() {
			return at
		}
	}
	return -1
}

// TypedSegments returns the segments that make up the ID's type: those after its last namespace.
func (id ID) TypedSegments() []Segment { return slices.Clone(id.typed()) }

func (id ID) typed() []Segment {
	at := id.lastNamespace()
	if at < 0 && len(id.segments) > 1 && id.segments[1].Type == resourceGroupsKey {
		return id.segments[1:] // The type is Microsoft.Resources/resourceGroups, not a child of subscriptions.
	}
	return id.segments[at+1:]
}

// fold lowers text so that two results are equal exactly when strings.EqualFold holds.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		if r == 'İ' || r == 'ı' { // Letters of their own, which Go's case mappings would merge with i.
			return r
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, text)
}
