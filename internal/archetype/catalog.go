package archetype

import (
	"bytes"
	"slices"

	goversion "github.com/hashicorp/go-version"
)

// catalog holds every object of the libraries by name.
type catalog struct {
	definitions    *index[*definition]
	sets           *index[*policySet]
	assignments    *index[*assignment]
	roles          *index[*role]
	archetypes     *index[*archetype]
	changes        map[string][]*entry[*archetype] // Extensions and exclusions in the order they apply, by archetype.
	missingLibrary bool
}

// object is something that a file defines.
type object interface{ identity() named }

// named identifies an object. Only definitions and sets have a version.
type named struct {
	name    string
	version string
}

func (n named) identity() named { return n }

// entry is an object as the first top group sees it, and the means to see it from another.
type entry[T object] struct {
	value  T
	file   *file
	decode func(node, *file) []T
	fixed  bool // Every group sees the same.
}

// index holds the objects of one kind, by lower-case name.
type index[T object] struct {
	kind    kind
	entries map[string]*entry[T]
	// incomplete is set when a file could not be read. That has been reported, and may explain any missing name.
	incomplete bool
}

func (r *resolver) buildCatalog() {
	c := &r.catalog
	c.definitions = buildIndex(r, single(decodeDefinition), kindDefinition)
	c.sets = buildIndex(r, single(decodeSet), kindSet)
	c.assignments = buildIndex(r, single(r.decodeAssignment), kindAssignment)
	c.roles = buildIndex(r, single(decodeRole), kindRole)
	c.archetypes = buildIndex(r, decodeArchetypes, kindArchetype, kindDerived)
	r.indexChanges()
}

func single[T object](decode func(node, *file) T) func(node, *file) []T {
	return func(n node, f *file) []T { return []T{decode(n, f)} }
}

func buildIndex[T object](r *resolver, decode func(node, *file) []T, kinds ...kind) *index[T] {
	x := &index[T]{kind: kinds[0], entries: map[string]*entry[T]{}, incomplete: r.catalog.missingLibrary}
	namesakes := map[string][]*entry[T]{} // Those in the last library that has the name.
	for _, f := range r.files(kinds...) {
		entries, ok := load(r, f, decode)
		x.incomplete = x.incomplete || !ok
		for _, e := range entries {
			key := fold(e.value.identity().name)
			if earlier := x.entries[key]; earlier == nil || earlier.file.library != f.library {
				x.entries[key], namesakes[key] = e, nil
			}
			for _, other := range namesakes[key] { // Every pair, or the order of the files would decide which ones meet.
				if winner := x.settle(other, e, r.problems); other == x.entries[key] {
					x.entries[key] = winner
				}
			}
			namesakes[key] = append(namesakes[key], e)
		}
	}
	return x
}

// load decodes a file for the first top group.
func load[T object](r *resolver, f *file, decode func(node, *file) []T) ([]*entry[T], bool) {
	var first *group
	if r.groups != nil {
		first = r.groups.first
	}
	document, ok := r.document(f, first)
	if !ok {
		return nil, false
	}
	fixed := f.template == nil || r.groupReferences(f) == 0
	var entries []*entry[T]
	for _, value := range decode(document, f) {
		if value.identity().name == "" {
			ok = false
			continue
		}
		entries = append(entries, &entry[T]{value: value, file: f, decode: decode, fixed: fixed})
	}
	return entries, ok
}

// groupReferences counts a template's uses of variables that differ between groups.
func (r *resolver) groupReferences(f *file) int {
	if r.groups.tops > 1 {
		return f.template.uses(slices.Concat(groupVariables, rootVariables)...)
	}
	return f.template.uses(groupVariables...)
}

// settle chooses between two objects of one name in one library, where the format has a rule for it.
func (x *index[T]) settle(a, b *entry[T], problems problemSet) *entry[T] {
	name := a.value.identity().name
	versionA, errA := goversion.NewVersion(a.value.identity().version)
	versionB, errB := goversion.NewVersion(b.value.identity().version)
	switch {
	case errA == nil && errB == nil && !versionA.Equal(versionB):
		if versionA.GreaterThan(versionB) {
			a, b = b, a
		}
		problems.warnf(a.file.place(), "This %s %q is not used: its library has a higher version, and only the highest is deployed.", x.kind, name)
	case a.file.format == CAF && b.file.format == CAF && a.file.yaml != b.file.yaml && (errA == nil) == (errB == nil):
		if a.file.yaml {
			a, b = b, a
		}
		problems.warnf(a.file.place(), "This %s %q is not used: %s defines it too, and YAML wins over JSON.", x.kind, name, b.file.path)
	default:
		problems.errorf(b.file.place(), "The %s %q is also defined in %s. Within one library a name must be unique.", x.kind, name, a.file.path)
	}
	return b
}

// find returns the named object. If there is none, it reports that at the place that asked.
func (x *index[T]) find(name string, at Place, problems problemSet) *entry[T] {
	e := x.entries[fold(name)]
	if e == nil && !x.incomplete && name != "" {
		problems.errorf(at, "No library has the %s %q.%s", x.kind, name, nearest(name, x.names()))
	}
	return e
}

func (x *index[T]) names() []string {
	names := make([]string, 0, len(x.entries))
	for _, e := range x.entries {
		names = append(names, e.value.identity().name)
	}
	return names
}

// seenFrom returns the object as its template renders for the group.
func (e *entry[T]) seenFrom(r *resolver, g *group) T {
	if e.fixed || g == r.groups.first {
		return e.value
	}
	document, ok := r.document(e.file, g)
	if !ok {
		return e.value
	}
	name := e.value.identity().name
	for _, value := range e.decode(document, e.file) {
		if value.identity().name == name {
			return value
		}
	}
	document.errorf("The name %q changes from group to group. Archetypes refer to it, so it must be the same everywhere.", name)
	return e.value
}

// document renders a file if it is a template, and parses it. ALZ files need no group.
func (r *resolver) document(f *file, g *group) (node, bool) {
	text, ok := f.text, f.text != nil
	if ok && f.format == CAF {
		text, ok = r.templates.render(f, g)
	}
	if !ok {
		return node{}, false
	}
	if f.format == ALZ && f.kind == kindAssignment && r.location != "" {
		text = bytes.ReplaceAll(text, []byte(locationPlaceholder), []byte(r.location))
	}
	parse := parseJSON
	if f.yaml {
		parse = parseYAML
	}
	value, err := parse(text)
	n := node{value: value, at: f.place(), problems: r.problems}
	_, isObject := value.(map[string]any)
	advice := ""
	if err != nil && f.template != nil {
		advice = r.templates.quotingAdvice(f)
	}
	switch newline := []byte("\n"); {
	case err != nil && bytes.Count(text, newline) != bytes.Count(f.text, newline):
		n.errorf("The file is not valid once rendered, which moves its lines: %v.%s", err, advice)
	case err != nil:
		n.errorf("The file is not valid: %v.%s", err, advice)
	case !isObject:
		n.errorf("The file must hold one object.")
	}
	return n, err == nil && isObject
}
