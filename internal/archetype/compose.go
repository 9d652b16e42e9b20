package archetype

import (
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// emptyArchetype exists in every set of libraries, as it does in ALZ.
const emptyArchetype = "empty"

type assetKey struct {
	kind library.Kind
	name string // Lower case.
}

// bundle is an archetype with every change applied.
type bundle struct {
	assets     map[assetKey]asset
	own        []settings
	extensions []settings
}

// indexChanges files each extension and exclusion under its archetype, and checks every archetype, used or not.
func (r *resolver) indexChanges() {
	c := &r.catalog
	c.archetypes.AddBuiltIn(&archetype{named: named{name: emptyArchetype}})
	c.changes = map[string][]*library.Entry[*archetype]{}
	files := slices.Concat(r.libraries.Files(library.KindExtension), r.libraries.Files(library.KindExclusion))
	slices.SortStableFunc(files, func(a, b *library.File) int { return a.Library - b.Library })
	for _, f := range files {
		r.indexChange(f)
	}
	for _, name := range c.archetypes.Names() {
		r.compose(name, r.groups.first, nil)
	}
}

func (r *resolver) indexChange(f *library.File) {
	changes, _ := library.Load(r.libraries, f, decodeArchetypes)
	for _, change := range changes {
		if r.catalog.archetypes.Find(change.Value.name, change.Value.at) == nil {
			continue
		}
		key := fold(change.Value.name)
		r.catalog.changes[key] = append(r.catalog.changes[key], change)
	}
}

// checkAgreement refuses two extensions in one library that contradict each other: only their file names could
// say which wins.
func (r *resolver) checkAgreement(a, b *archetype) {
	for path, value := range b.settings.values {
		if other, ok := a.settings.values[path]; ok && other != value {
			r.problems.Errorf(b.at, "This extension and the one in %s disagree about %s. Set it in one of them, or move the winner to a later library.", a.at.Source, path)
		}
	}
}

// compose builds an archetype as the group sees it. The trail holds the ALZ overrides that led here.
func (r *resolver) compose(name string, g *group, trail []string) *bundle {
	a := r.catalog.archetypes.Get(name).For(g.forTemplates())
	b := &bundle{assets: make(map[assetKey]asset, len(a.added))}
	if base := a.base.AsString(); base != "" {
		trail = append(trail, fold(name))
		if slices.Contains(trail, fold(base)) {
			cycle := slices.Sorted(slices.Values(trail[slices.Index(trail, fold(base)):]))
			a.base.Errorf("The base archetypes form a cycle among: %s. An override needs a name of its own.", strings.Join(cycle, ", "))
		} else if r.catalog.archetypes.Find(base, a.base.At) != nil {
			b = r.compose(base, g, trail)
		}
	}
	b.own = append(b.own, a.settings)
	steps := []*archetype{a}
	changes := r.catalog.changes[fold(name)]
	for i, change := range changes {
		step := change.For(g.forTemplates())
		for j, earlier := range changes[:i] {
			if earlier.File.Library == change.File.Library && (g == r.groups.first || earlier.GroupReferences+change.GroupReferences > 0) {
				r.checkAgreement(steps[1+j], step)
			}
		}
		steps = append(steps, step)
		b.extensions = append(b.extensions, step.settings)
	}

	r.applySteps(b, steps)
	return b
}

// applySteps adds and removes what it lists, starting with the archetype itself, and warns of whatever changes nothing.
func (r *resolver) applySteps(b *bundle, steps []*archetype) {
	name := steps[0].name
	listed := maps.Clone(b.assets) // Everything that was an asset at some step.
	removedAt := map[assetKey]int{}
	for i, step := range steps {
		for _, m := range step.added {
			key := assetKey{m.kind, fold(m.name)}
			if _, present := b.assets[key]; !present && r.inCatalog(m) {
				b.assets[key] = m
			}
			listed[key] = m
			delete(removedAt, key)
		}
		for _, m := range step.removed {
			key := assetKey{m.kind, fold(m.name)}
			if _, ok := listed[key]; !ok && !r.libraries.Incomplete() {
				r.problems.Warnf(m.at, "Nothing is removed: the archetype %q does not hold the %s %q.%s", name, m.kind, m.name, suggest.HintOrChoices(m.name, assetNames(listed, m.kind)))
			}
			if _, present := b.assets[key]; present {
				removedAt[key] = i
			}
			delete(b.assets, key)
		}
	}
	for i, step := range steps {
		for _, setting := range step.settings.assignments {
			key := assetKey{library.KindAssignment, fold(setting.assignment)}
			if _, ok := listed[key]; !ok {
				r.problems.Warnf(setting.at, "This has no effect: the archetype %q does not hold the assignment %q.%s",
					name, setting.assignment, suggest.HintOrChoices(setting.assignment, assetNames(listed, library.KindAssignment)))
			} else if removal, removed := removedAt[key]; removed && removal < i {
				r.problems.Warnf(setting.at, "This has no effect: %s excludes the assignment %q. List it in policy_assignments to bring it back.",
					steps[removal].at.Source, setting.assignment)
			}
		}
	}
}

// inCatalog reports whether a library defines the asset, and reports it as a problem if not.
func (r *resolver) inCatalog(m asset) bool {
	switch c := r.catalog; m.kind {
	case library.KindDefinition:
		return c.definitions.Find(m.name, m.at) != nil
	case library.KindSet:
		return c.sets.Find(m.name, m.at) != nil
	case library.KindRole:
		return c.roles.Find(m.name, m.at) != nil
	default:
		return c.assignments.Find(m.name, m.at) != nil
	}
}

func assetNames(assets map[assetKey]asset, k library.Kind) []string {
	var names []string
	for key, m := range assets {
		if key.kind == k {
			names = append(names, m.name)
		}
	}
	slices.Sort(names)
	return names
}
