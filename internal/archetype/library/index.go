package library

import (
	"strings"

	goversion "github.com/hashicorp/go-version"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/template"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// Object is something that a file defines. Only definitions and sets have a version.
type Object interface {
	NameAndVersion() (name, version string)
}

// Decoder reads the objects in a file. One with no name is left out: the decoder has reported it.
type Decoder[T Object] func(document.Node, *File) []T

// Single is the decoder of a file that holds one object.
func Single[T Object](decode func(document.Node, *File) T) Decoder[T] {
	return func(n document.Node, f *File) []T { return []T{decode(n, f)} }
}

// Entry is an object as the first top group sees it, and the means to see it from another group.
type Entry[T Object] struct {
	Value T
	File  *File
	// GroupReferences counts the file's uses of variables that differ between groups. With none, every group sees Value.
	GroupReferences int

	loader *Loader
	decode Decoder[T]
}

func (e *Entry[T]) name() string {
	name, _ := e.Value.NameAndVersion()
	return name
}

// Load decodes a file for the first top group, and reports whether all of it could be read.
func Load[T Object](l *Loader, f *File, decode Decoder[T]) ([]*Entry[T], bool) {
	root, ok := l.parse(f, l.first)
	if !ok {
		return nil, false
	}
	var entries []*Entry[T]
	for _, value := range decode(root, f) {
		e := &Entry[T]{Value: value, File: f, loader: l, decode: decode}
		if e.name() == "" {
			ok = false
			continue
		}
		if f.template != nil {
			e.GroupReferences = f.template.GroupReferences(l.severalRoots)
		}
		entries = append(entries, e)
	}
	return entries, ok
}

// For returns the object as its template renders for the group.
func (e *Entry[T]) For(g template.Group) T {
	if e.GroupReferences == 0 || g == e.loader.first {
		return e.Value
	}
	root, ok := e.loader.parse(e.File, g)
	if !ok {
		return e.Value
	}
	for _, value := range e.decode(root, e.File) {
		if name, _ := value.NameAndVersion(); name == e.name() {
			return value
		}
	}
	root.Errorf("The name %q changes from group to group. Archetypes refer to it, so it must be the same everywhere.", e.name())
	return e.Value
}

// Index holds the objects of one kind by name, which ignores case. A later library's object replaces an earlier one's.
type Index[T Object] struct {
	// Incomplete is set when a file could not be read. That has been reported, and may explain any missing name.
	Incomplete bool

	kind     Kind
	entries  map[string]*Entry[T]
	problems document.ProblemSet
}

// NewIndex loads every file of the given kinds. Messages call the objects by the first.
func NewIndex[T Object](l *Loader, decode Decoder[T], kinds ...Kind) *Index[T] {
	x := &Index[T]{kind: kinds[0], entries: map[string]*Entry[T]{}, Incomplete: l.incomplete, problems: l.problems}
	namesakes := map[string][]*Entry[T]{} // Those in the last library that has the name.
	for _, f := range l.Files(kinds...) {
		entries, ok := Load(l, f, decode)
		x.Incomplete = x.Incomplete || !ok
		for _, e := range entries {
			key := strings.ToLower(e.name())
			if earlier := x.entries[key]; earlier == nil || earlier.File.Library != f.Library {
				x.entries[key], namesakes[key] = e, nil
			}
			for _, other := range namesakes[key] { // Every pair, or the order of the files would decide which ones meet.
				if winner := x.choose(other, e); other == x.entries[key] {
					x.entries[key] = winner
				}
			}
			namesakes[key] = append(namesakes[key], e)
		}
	}
	return x
}

// choose decides between two objects of one name in one library, where the format has a rule for it.
func (x *Index[T]) choose(a, b *Entry[T]) *Entry[T] {
	name, declaredA := a.Value.NameAndVersion()
	_, declaredB := b.Value.NameAndVersion()
	versionA, errA := goversion.NewVersion(declaredA)
	versionB, errB := goversion.NewVersion(declaredB)
	switch {
	case errA == nil && errB == nil && !versionA.Equal(versionB):
		if versionA.GreaterThan(versionB) {
			a, b = b, a
		}
		x.problems.Warnf(a.File.place(), "This %s %q is not used: its library has a higher version, and only the highest is deployed.", x.kind, name)
	case a.File.Format == CAF && b.File.Format == CAF && a.File.yaml != b.File.yaml && (errA == nil) == (errB == nil):
		if a.File.yaml {
			a, b = b, a
		}
		x.problems.Warnf(a.File.place(), "This %s %q is not used: %s defines it too, and YAML wins over JSON.", x.kind, name, b.File.Path)
	default:
		x.problems.Errorf(b.File.place(), "The %s %q is also defined in %s. Within one library a name must be unique.", x.kind, name, a.File.Path)
	}
	return b
}

// AddBuiltIn adds an object that no file defines, unless a library has one of its name.
func (x *Index[T]) AddBuiltIn(value T) {
	if e := (&Entry[T]{Value: value}); x.Get(e.name()) == nil {
		x.entries[strings.ToLower(e.name())] = e
	}
}

// Get returns the named object, or nil.
func (x *Index[T]) Get(name string) *Entry[T] { return x.entries[strings.ToLower(name)] }

// Find is Get, but reports a missing object at the place that asked for it.
func (x *Index[T]) Find(name string, at document.Place) *Entry[T] {
	e := x.Get(name)
	if e == nil && !x.Incomplete && name != "" {
		x.problems.Errorf(at, "No library has the %s %q.%s", x.kind, name, suggest.HintOrChoices(name, x.Names()))
	}
	return e
}

// Names returns the objects' names, in no order.
func (x *Index[T]) Names() []string {
	names := make([]string, 0, len(x.entries))
	for _, e := range x.entries {
		names = append(names, e.name())
	}
	return names
}
