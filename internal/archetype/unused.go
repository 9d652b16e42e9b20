package archetype

import (
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
)

// reportUnlessUsed is for a setting that several groups can share. It is a problem only if none of them uses it.
func (r *resolver) reportUnlessUsed(used bool, p Problem) { r.used[p] = r.used[p] || used }

func (r *resolver) checkSettingsUsed() {
	for p, used := range r.used {
		if !used {
			r.problems.Add(p)
		}
	}
}

// checkChangesUsed warns of the files that change an archetype and reach no group.
func (r *resolver) checkChangesUsed() {
	if r.problems.Sorted().HasError() {
		return // The error may be why.
	}
	archetypes := r.catalog.archetypes
	users, reached := map[string][]string{}, map[string]bool{}
	for _, g := range r.groups.ordered {
		for _, name := range r.result.ManagementGroups[g.name].Archetypes {
			users[fold(name)] = append(users[fold(name)], strconv.Quote(g.name))
			for e := archetypes.Get(name); e != nil && !reached[fold(e.Value.name)]; e = archetypes.Get(e.Value.base.AsString()) {
				reached[fold(e.Value.name)] = true
			}
		}
	}
	for _, name := range archetypes.Names() {
		if reached[fold(name)] {
			continue
		}
		if e := archetypes.Get(name); e.File != nil && e.File.Kind == library.KindOverride {
			base := e.Value.base.AsString()
			advice := "No group lists its base, " + strconv.Quote(base) + ", either."
			if groups := users[fold(base)]; len(groups) > 0 {
				advice = "Its base, " + strconv.Quote(base) + ", stays as it is on " + strings.Join(groups, ", ") +
					". List it there instead, or name it as archetype_id in overrides."
			}
			r.problems.Warnf(e.Value.at, "This has no effect: it defines the new archetype %q, which no group uses. %s", name, advice)
		}
		for _, change := range r.catalog.changes[fold(name)] {
			if c := change.Value; len(c.added)+len(c.removed) > 0 || !c.settings.isEmpty() {
				r.problems.Warnf(c.at, "This has no effect: no group uses the archetype %q.", name)
			}
		}
	}
}
