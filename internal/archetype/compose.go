package archetype

import (
	"maps"
	"slices"
	"strings"
)

// emptyArchetype exists in every set of libraries, as it does in ALZ.
const emptyArchetype = "empty"

type memberKey struct {
	kind kind
	name string // Lower case.
}

// bundle is an archetype with every change applied.
type bundle struct {
	members    map[memberKey]member
	own        []settings
	extensions []settings
}

// indexChanges files each extension and exclusion under its archetype, and checks every archetype, used or not.
func (r *resolver) indexChanges() {
	c := &r.catalog
	if c.archetypes.entries[emptyArchetype] == nil {
		c.archetypes.entries[emptyArchetype] = &entry[*archetype]{value: &archetype{named: named{name: emptyArchetype}}, fixed: true}
	}
	c.changes = map[string][]*entry[*archetype]{}
	for _, lib := range r.libraries {
		for _, k := range []kind{kindExtension, kindExclusion} {
			for _, f := range lib.files {
				if f.kind == k {
					r.indexChange(f)
				}
			}
		}
	}
	for _, name := range c.archetypes.names() {
		r.compose(name, r.groups.first, nil)
	}
}

func (r *resolver) indexChange(f *file) {
	changes, _ := load(r, f, decodeArchetypes)
	for _, change := range changes {
		if r.catalog.archetypes.find(change.value.name, change.value.at, r.problems) == nil {
			continue
		}
		key := fold(change.value.name)
		r.catalog.changes[key] = append(r.catalog.changes[key], change)
	}
}

// checkAgreement refuses two extensions in one library that contradict each other: only their file names could
// say which wins.
func (r *resolver) checkAgreement(a, b *archetype) {
	values := a.settings.values()
	for path, value := range b.settings.values() {
		if other, ok := values[path]; ok && other != value {
			r.problems.errorf(b.at, "This extension and the one in %s disagree about %s. Set it in one of them, or move the winner to a later library.", a.at.Source, path)
		}
	}
}

// compose builds an archetype as the group sees it. The trail holds the ALZ overrides that led here.
func (r *resolver) compose(name string, g *group, trail []string) *bundle {
	a := r.catalog.archetypes.entries[fold(name)].seenFrom(r, g)
	b := &bundle{members: make(map[memberKey]member, len(a.added))}
	if base := a.base.text(); base != "" {
		trail = append(trail, fold(name))
		if slices.Contains(trail, fold(base)) {
			cycle := slices.Sorted(slices.Values(trail[slices.Index(trail, fold(base)):]))
			a.base.errorf("The base archetypes form a cycle among: %s. An override needs a name of its own.", strings.Join(cycle, ", "))
		} else if r.catalog.archetypes.find(base, a.base.at, r.problems) != nil {
			b = r.compose(base, g, trail)
		}
	}
	b.own = append(b.own, a.settings)
	steps := []*archetype{a}
	changes := r.catalog.changes[fold(name)]
	for i, change := range changes {
		step := change.seenFrom(r, g)
		for j, earlier := range changes[:i] {
			if earlier.file.library == change.file.library && (g == r.groups.first || !earlier.fixed || !change.fixed) {
				r.checkAgreement(steps[1+j], step)
			}
		}
		steps = append(steps, step)
		b.extensions = append(b.extensions, step.settings)
	}

	r.applySteps(b, steps)
	return b
}

// applySteps adds and removes members, starting with the archetype itself, and warns of whatever changes nothing.
func (r *resolver) applySteps(b *bundle, steps []*archetype) {
	name := steps[0].name
	listed := maps.Clone(b.members) // Everything that was a member at some step.
	removedAt := map[memberKey]int{}
	for i, step := range steps {
		for _, m := range step.added {
			key := memberKey{m.kind, fold(m.name)}
			if _, present := b.members[key]; !present && r.inCatalog(m) {
				b.members[key] = m
			}
			listed[key] = m
			delete(removedAt, key)
		}
		for _, m := range step.removed {
			key := memberKey{m.kind, fold(m.name)}
			if _, ok := listed[key]; !ok && !r.catalog.missingLibrary {
				r.problems.warnf(m.at, "Nothing is removed: the archetype %q does not hold the %s %q.%s", name, m.kind, m.name, nearest(m.name, memberNames(listed, m.kind)))
			}
			if _, present := b.members[key]; present {
				removedAt[key] = i
			}
			delete(b.members, key)
		}
	}
	for i, step := range steps {
		for _, setting := range step.settings.assignments {
			key := memberKey{kindAssignment, fold(setting.assignment)}
			if _, ok := listed[key]; !ok {
				r.problems.warnf(setting.at, "This has no effect: the archetype %q does not hold the assignment %q.%s",
					name, setting.assignment, nearest(setting.assignment, memberNames(listed, kindAssignment)))
			} else if removal, removed := removedAt[key]; removed && removal < i {
				r.problems.warnf(setting.at, "This has no effect: %s excludes the assignment %q. List it in policy_assignments to bring it back.",
					steps[removal].at.Source, setting.assignment)
			}
		}
	}
}

// inCatalog reports whether a library defines the member, and reports it as a problem if not.
func (r *resolver) inCatalog(m member) bool {
	switch c := r.catalog; m.kind {
	case kindDefinition:
		return c.definitions.find(m.name, m.at, r.problems) != nil
	case kindSet:
		return c.sets.find(m.name, m.at, r.problems) != nil
	case kindRole:
		return c.roles.find(m.name, m.at, r.problems) != nil
	default:
		return c.assignments.find(m.name, m.at, r.problems) != nil
	}
}

func memberNames(members map[memberKey]member, k kind) []string {
	var names []string
	for key, m := range members {
		if key.kind == k {
			names = append(names, m.name)
		}
	}
	slices.Sort(names)
	return names
}
