package archetype

import (
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/template"
)

// catalog holds every object of the libraries by name.
type catalog struct {
	definitions *library.Index[*definition]
	sets        *library.Index[*policySet]
	assignments *library.Index[*assignment]
	roles       *library.Index[*role]
	archetypes  *library.Index[*archetype]
	changes     map[string][]*library.Entry[*archetype] // Extensions and exclusions in the order they apply, by archetype.
}

// named identifies an object. Only definitions and sets have a version.
type named struct {
	name    string
	version string
}

func (n named) NameAndVersion() (name, version string) { return n.name, n.version }

func (r *resolver) buildCatalog() {
	c, l := &r.catalog, r.libraries
	l.SetRoots(r.groups.first.forTemplates(), r.groups.tops)
	c.definitions = library.NewIndex(l, library.Single(decodeDefinition), library.KindDefinition)
	c.sets = library.NewIndex(l, library.Single(decodeSet), library.KindSet)
	c.assignments = library.NewIndex(l, library.Single(r.decodeAssignment), library.KindAssignment)
	c.roles = library.NewIndex(l, library.Single(decodeRole), library.KindRole)
	c.archetypes = library.NewIndex(l, decodeArchetypes, library.KindArchetype, library.KindOverride)
	r.indexChanges()
}

func (g *group) forTemplates() template.Group {
	return template.Group{Name: g.name, ID: g.id, RootName: g.top.name, RootID: g.top.id}
}
