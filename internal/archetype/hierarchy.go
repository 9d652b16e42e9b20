package archetype

import (
	"cmp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// maxDepth is how many levels of groups Azure allows below the tenant root group.
const maxDepth = 6

// group is a management group, and what has been placed on it.
type group struct {
	name        string
	id          string
	displayName string
	exists      bool
	at          Place
	parentName  document.Node
	archetypes  []document.Node

	parent *group
	top    *group // Nil if its parents do not lead to one.
	depth  int

	definitions map[string]*definition // These three by lower-case name.
	sets        map[string]*policySet
	roles       map[string]RoleDefinition
	assignments []string
	incomplete  bool // An archetype is unknown. That has been reported, and may explain anything missing here or below.
}

type hierarchy struct {
	byName   map[string]*group // By lower-case name.
	ordered  []*group          // Parents first.
	first    *group            // The top group for which files are first rendered.
	tops     int
	parentID string
}

// architecture is a hierarchy in an ALZ library.
type architecture struct {
	named
	groups []*group
}

func (r *resolver) readHierarchy(in Input) *hierarchy {
	architectures := library.NewIndex(r.libraries, library.Single(decodeArchitecture), library.KindArchitecture)
	given := r.argument("hierarchy", in.Hierarchy)
	var groups []*group
	switch {
	case given.IsSet() == (in.Architecture != ""):
		given.Errorf("Set exactly one of hierarchy and architecture.")
	case given.IsSet():
		for _, entry := range given.Entries() {
			if !entry.IsSet() {
				entry.Errorf("A group cannot be null. Leave its key out, or write {} for a top group with no archetypes.")
			}
			field := entry.Fields("parent", "archetypes", "display_name", "exists")
			groups = append(groups, decodeGroup(entry.Key, entry, field("parent"), field))
		}
		if len(groups) == 0 {
			given.Errorf("Give at least one group.")
		}
	default:
		if e := architectures.Find(in.Architecture, Place{Source: "architecture"}); e != nil {
			groups = e.Value.groups
		}
	}

	h := &hierarchy{byName: map[string]*group{}}
	h.link(groups, r.problems)
	if in.ParentID != "" {
		h.setParent(in.ParentID, r.problems)
	}
	return h
}

func decodeArchitecture(n document.Node, _ *library.File) *architecture {
	field := n.Fields("name", "management_groups")
	groups := document.Each(field("management_groups"), func(item document.Node) *group {
		field := item.Fields("id", "parent_id", "archetypes", "display_name", "exists")
		return decodeGroup(field("id").RequiredString(), item, field("parent_id"), field)
	})
	if len(groups) == 0 {
		field("management_groups").Errorf("Give at least one group.")
	}
	return &architecture{named: named{name: field("name").RequiredString()}, groups: groups}
}

func decodeGroup(name string, n, parent document.Node, field func(string) document.Node) *group {
	parsed, err := resourceid.ParseManagementGroup(name)
	if err != nil {
		n.Errorf("The group's name is not valid: %v.", err)
		parsed = resourceid.ManagementGroup(name)
	}
	return &group{
		name:        string(parsed),
		id:          parsed.ID().String(),
		displayName: cmp.Or(field("display_name").AsString(), string(parsed)),
		exists:      field("exists").AsBool(),
		at:          n.At,
		parentName:  parent,
		archetypes:  field("archetypes").Items(),
	}
}

func (h *hierarchy) setParent(nameOrID string, problems document.ProblemSet) {
	at := Place{Source: "parent_id"}
	parent, err := resourceid.ParseManagementGroup(nameOrID)
	switch {
	case err != nil:
		problems.Errorf(at, "Expected a management group's name or ID: %v.", err)
	case h.find(nameOrID) != nil:
		problems.Errorf(at, "%q is part of the hierarchy, so it cannot also be above it.", parent)
	default:
		h.parentID = parent.ID().String()
	}
	if _, err := resourceid.ParseGUID(string(parent)); err == nil || h.parentID == "" {
		return // The tenant root group is named by a GUID. Any other parent takes up a level at least.
	}
	for _, g := range h.ordered {
		if g.depth == maxDepth {
			problems.Errorf(g.at, "With %q above it, the group %q would be at level %d or deeper, and Azure allows %d below the tenant root group.",
				parent, g.name, maxDepth+1, maxDepth)
		}
	}
}

// find returns the group with the name or ID, or nil.
func (h *hierarchy) find(nameOrID string) *group {
	name, err := resourceid.ParseManagementGroup(nameOrID)
	if err != nil {
		return nil
	}
	return h.byName[fold(string(name))]
}

func (h *hierarchy) names() []string {
	names := make([]string, 0, len(h.byName))
	for _, g := range h.byName {
		names = append(names, g.name)
	}
	return names
}

// link joins groups to their parents, and orders those that hang from a top group.
func (h *hierarchy) link(groups []*group, problems document.ProblemSet) {
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(a.name, b.name) })
	for _, g := range groups {
		if h.byName[fold(g.name)] != nil {
			problems.Errorf(g.at, "The group %q is listed twice.", g.name)
		}
		h.byName[fold(g.name)] = g
	}
	children := map[*group][]*group{}
	for _, g := range groups {
		parent := g.parentName.AsString()
		if parent == "" {
			g.top, g.depth = g, 1
			h.ordered = append(h.ordered, g)
		} else if g.parent = h.find(parent); g.parent != nil {
			children[g.parent] = append(children[g.parent], g)
		} else {
			g.parentName.Errorf("The parent %q is not in the hierarchy.%s For a group above the hierarchy, leave the parent null and set parent_id.",
				parent, suggest.HintOrChoices(parent, h.names()))
		}
	}
	h.tops = len(h.ordered)
	for i := 0; i < len(h.ordered); i++ {
		parent := h.ordered[i]
		if parent.depth == maxDepth {
			for _, g := range children[parent] {
				problems.Errorf(g.at, "The group %q would be at level %d, and Azure allows %d below the tenant root group.", g.name, maxDepth+1, maxDepth)
			}
			continue
		}
		for _, g := range children[parent] {
			if g.exists && !parent.exists {
				problems.Errorf(g.at, "The group %q is marked as existing, so it cannot sit under the new group %q.", g.name, parent.name)
			}
			g.top, g.depth = parent.top, parent.depth+1
			h.ordered = append(h.ordered, g)
		}
	}
	reportCycles(groups, problems)

	// With no usable group, a stand-in lets the libraries be checked all the same.
	h.first = &group{name: "root", id: resourceid.ManagementGroup("root").ID().String()}
	h.first.top = h.first
	if h.tops > 0 {
		h.first = h.ordered[0]
	}
}

func reportCycles(groups []*group, problems document.ProblemSet) {
	visitedFrom := map[*group]*group{}
	for _, start := range groups {
		g := start
		for g != nil && visitedFrom[g] == nil {
			visitedFrom[g], g = start, g.parent
		}
		if g == nil || visitedFrom[g] != start {
			continue
		}
		cycle := []string{g.name}
		for next := g.parent; next != g; next = next.parent {
			cycle = append(cycle, next.name)
		}
		problems.Errorf(g.at, "The parents form a cycle: %s > %s. A top group has a null parent.", strings.Join(cycle, " > "), g.name)
	}
}

// isComplete reports whether every group found its place. If not, that has been reported.
func (h *hierarchy) isComplete() bool { return len(h.ordered) > 0 && len(h.ordered) == len(h.byName) }
