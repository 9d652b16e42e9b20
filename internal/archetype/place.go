package archetype

import (
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// layer is one step in the order of precedence.
type layer struct {
	settings
	bundle *bundle // The archetype whose assets it may change; nil for an override, which may change any.
}

// place puts a group and its archetypes' assets into the result. The groups above it are already there.
func (r *resolver) place(g *group) {
	out := ManagementGroup{ID: g.id, Name: g.name, DisplayName: g.displayName, ParentID: r.groups.parentID, Depth: g.depth, Exists: g.exists, Archetypes: []string{}}
	if g.parent != nil {
		out.ParentID, g.incomplete = g.parent.id, g.parent.incomplete
	}
	assets := map[assetKey]asset{}
	var own, extensions, overrides []layer
	for _, name := range g.archetypes {
		e := r.catalog.archetypes.Find(name.RequiredString(), name.At)
		if e == nil {
			g.incomplete = true
			continue
		}
		out.Archetypes = append(out.Archetypes, e.Value.name)
		b := r.compose(e.Value.name, g, nil)
		maps.Copy(assets, b.assets)
		for _, s := range b.own {
			own = append(own, layer{s, b})
		}
		for _, s := range b.extensions {
			extensions = append(extensions, layer{s, b})
		}
	}
	for _, o := range r.overrides[g] {
		overrides = append(overrides, layer{settings: o.settings})
	}
	r.result.ManagementGroups[g.name] = out

	fromLibraries := slices.Concat(own, extensions)
	r.placeDefinitions(g, assetNames(assets, library.KindDefinition))
	r.placeSets(g, assetNames(assets, library.KindSet))
	r.placeRoles(g, assetNames(assets, library.KindRole))
	r.placeAccess(g, slices.Concat(fromLibraries, overrides))
	for _, name := range assetNames(assets, library.KindAssignment) {
		r.placeAssignment(g, assets[assetKey{library.KindAssignment, fold(name)}], fromLibraries, overrides)
	}
}

func (g *group) key(name string) string { return g.name + "/" + name }

func (g *group) childID(resourceType, name string) string {
	return g.id + "/providers/" + resourceType + "/" + name
}

func (r *resolver) placedHeader(p policy, g *group, resourceType string) PolicyHeader {
	if p.version != "" && p.version != "1.0.0" {
		r.problems.Warnf(p.at, "The version %q is not deployed: Azure records this as 1.0.0, so give references to it the version 1.*.*.", p.version)
	}
	header := p.header
	header.ID, header.ManagementGroupID = g.childID(resourceType, p.name), g.id
	return header
}

func (r *resolver) placeDefinitions(g *group, names []string) {
	g.definitions = map[string]*definition{}
	for _, name := range names {
		d := r.catalog.definitions.Get(name).For(g.forTemplates())
		g.definitions[fold(name)] = d
		r.checkDefinition(d)
		r.result.PolicyDefinitions[g.key(d.name)] = PolicyDefinition{r.placedHeader(d.policy, g, definitionType), d.mode, d.ruleJSON}
	}
}

func (r *resolver) placeSets(g *group, names []string) {
	g.sets = map[string]*policySet{}
	for _, name := range names {
		s := r.catalog.sets.Get(name).For(g.forTemplates())
		g.sets[fold(name)] = s
		references := make([]map[string]any, len(s.references))
		for i, ref := range s.references {
			references[i] = maps.Clone(ref.fields)
			to := r.locate(ref.target, g)
			references[i]["policyDefinitionId"] = to.id
			r.checkReference(s, ref, to)
		}
		r.checkDeclarations(&s.policy)
		r.result.PolicySetDefinitions[g.key(s.name)] = PolicySetDefinition{r.placedHeader(s.policy, g, setType), document.Encode(references), s.groups}
	}
}

// target is what a reference leads to. A built-in, or something managed elsewhere, has only an ID.
type target struct {
	id         string
	policy     *policy
	definition *definition
	set        *policySet
}

// locate points a reference at the nearest group, at or above g, that holds what it names.
func (r *resolver) locate(ref reference, g *group) target {
	name, isSet := ref.id.Name(), ref.id.HasType(setType)
	owner, isCustom := ref.id.ManagementGroup()
	if _, err := resourceid.ParseGUID(name); ref.given == "" || !isCustom && err == nil {
		return target{id: ref.given} // A built-in, even if a library has a copy under the same GUID.
	}
	for holder := g; holder != nil; holder = holder.parent {
		if s := holder.sets[fold(name)]; s != nil && isSet {
			return target{id: holder.childID(setType, s.name), policy: &s.policy, set: s}
		}
		if d := holder.definitions[fold(name)]; d != nil && !isSet {
			return target{id: holder.childID(definitionType, d.name), policy: &d.policy, definition: d}
		}
	}
	if isCustom && !g.incomplete {
		r.reportNotInherited(ref, string(owner), g)
	}
	return target{id: ref.given}
}

// reportNotInherited reports a custom ID that no group above holds, unless it may be managed elsewhere.
func (r *resolver) reportNotInherited(ref reference, owner string, g *group) {
	c, name := r.catalog, ref.id.Name()
	k, list, known, incomplete := library.KindDefinition, "policy_definitions", c.definitions.Names, c.definitions.Incomplete
	if ref.id.HasType(setType) {
		k, list, known, incomplete = library.KindSet, "policy_set_definitions", c.sets.Names, c.sets.Incomplete
	}
	ownerGroup := r.groups.find(owner)
	isPlaceholder := ownerGroup == nil && slices.Contains(placeholderGroups, strings.ToLower(owner)) && !resourceid.Equal(r.groups.parentID, ref.id.Scope().String())
	if incomplete || ownerGroup == nil && !isPlaceholder {
		return
	}
	_, inLibrary := document.FindName(known(), name)
	switch {
	case ownerGroup != nil && ownerGroup.exists && g.isWithin(ownerGroup):
		r.problems.Warnf(ref.at, "No archetype places the %s %q, so it must already exist on %q.", k, name, owner)
	case inLibrary:
		r.problems.Errorf(ref.at, "The %s %q is not held by %q or a group above it. Add it to the %s of an archetype there.", k, name, g.name, list)
	case ownerGroup != nil && g.isWithin(ownerGroup):
		r.problems.Warnf(ref.at, "No library has the %s %q, so it must already exist on %q.%s", k, name, owner, suggest.Hint(name, known()))
	default:
		r.problems.Errorf(ref.at, "No library has the %s %q, and %q is not a group at or above %q.%s", k, name, owner, g.name, suggest.HintOrChoices(name, known()))
	}
}

func (g *group) isWithin(ancestor *group) bool {
	for g != nil && g != ancestor {
		g = g.parent
	}
	return g != nil
}
