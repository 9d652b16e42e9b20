package archetype

import (
	"slices"
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

const archetypeKeyPrefix = "archetype:"

// override is an entry of the overrides input.
type override struct {
	at        Place
	archetype document.Node // Its archetype_id.
	settings  settings
	shared    bool     // Its key names an archetype, not a group.
	groups    []*group // Those it applies to.
}

// readOverrides matches each key to its groups, and gives those groups the archetypes that their overrides ask for.
func (r *resolver) readOverrides(given document.Node) []*override {
	var all []*override
	byGroup, byArchetype := map[*group]*override{}, map[string]*override{}
	for _, entry := range given.Entries() {
		field := entry.Fields(append([]string{"archetype_id"}, settingKeys...)...)
		o := &override{at: entry.At, archetype: field("archetype_id"), settings: decodeSettings(entry.At, field)}
		if o.shared = strings.HasPrefix(fold(entry.Key), archetypeKeyPrefix); o.shared {
			name := strings.TrimSpace(entry.Key[len(archetypeKeyPrefix):])
			if other := byArchetype[fold(name)]; other != nil {
				entry.Errorf("This key and %q both mean the archetype %q. Merge them.", other.at.Path, name)
			} else if name == "" {
				entry.Errorf("An archetype's name must follow the colon.")
			} else if r.catalog.archetypes.Find(name, entry.At) != nil {
				byArchetype[fold(name)] = o
				all = append(all, o)
			}
		} else if g := r.groupForKey(entry); g != nil {
			if other := byGroup[g]; other != nil {
				entry.Errorf("This key and %q both mean the group %q. Merge them.", other.at.Path, g.name)
			}
			byGroup[g] = o
			all = append(all, o)
		}
	}

	r.overrides = map[*group][]*override{}
	for _, g := range r.groups.ordered {
		r.overrides[g] = selectOverrides(g, byGroup[g], byArchetype)
		for _, o := range r.overrides[g] {
			o.groups = append(o.groups, g)
		}
	}
	return all
}

// selectOverrides returns a group's overrides, weakest first, and applies their archetype_id.
func selectOverrides(g *group, own *override, byArchetype map[string]*override) []*override {
	chosen := own != nil && own.archetype.AsString() != ""
	if chosen {
		g.archetypes = []document.Node{own.archetype}
	}
	var selected []*override
	for i, archetype := range g.archetypes {
		o := byArchetype[fold(archetype.AsString())]
		if o == nil {
			continue
		}
		selected = append(selected, o)
		if replacement := o.archetype.AsString(); replacement != "" && !chosen {
			g.archetypes[i] = o.archetype
			if next := byArchetype[fold(replacement)]; next != nil && next != o {
				selected = append(selected, next)
				if onward := next.archetype.AsString(); onward != "" && fold(onward) != fold(replacement) {
					next.archetype.Errorf("%q already replaces another archetype, so it cannot be replaced in turn.", replacement)
				}
			}
		}
	}
	if own != nil {
		selected = append(selected, own)
	}
	return selected
}

// groupForKey finds the group that a key means: by name, by ID, or by CAF's short key, which is "root" for a top
// group and leaves "<top group>-" off the others.
func (r *resolver) groupForKey(entry document.Node) *group {
	key := strings.TrimSpace(entry.Key)
	var matches []*group
	add := func(g *group) {
		if g != nil && !slices.Contains(matches, g) {
			matches = append(matches, g)
		}
	}
	add(r.groups.find(key))
	tops := r.groups.ordered[:r.groups.tops]
	for _, top := range tops {
		add(r.groups.byName[fold(top.name+"-"+key)])
		if fold(key) == "root" {
			add(top)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0]
	case len(matches) > 1:
		entry.Errorf("This key could mean the group %q or %q. Use the group's ID as the key, such as %q.", matches[0].name, matches[1].name, matches[0].id)
	case len(r.groups.byName) > 0:
		keys := append(r.groups.names(), "root")
		for _, g := range r.groups.ordered {
			if short, ok := strings.CutPrefix(g.name, g.top.name+"-"); ok {
				keys = append(keys, short)
			}
		}
		if r.catalog.archetypes.Get(key) != nil {
			entry.Errorf("No group has the name or short key %q. Did you mean %q?", key, archetypeKeyPrefix+key)
			return nil
		}
		entry.Errorf("No group has the name or short key %q.%s", key, suggest.HintOrChoices(key, keys))
	}
	return nil
}

// checkOverridesUsed reports whatever an override sets that reached no assignment.
func (r *resolver) checkOverridesUsed(overrides []*override) {
	if !r.groups.isComplete() {
		return
	}
	for _, o := range overrides {
		if len(o.groups) == 0 {
			if o.shared {
				r.problems.Warnf(o.at, "This has no effect: no group uses the archetype.%s", suggest.HintOrChoices(o.at.Path[len(archetypeKeyPrefix):], r.archetypesInUse()))
			}
			continue
		}
		if r.catalog.assignments.Incomplete || slices.ContainsFunc(o.groups, func(g *group) bool { return g.incomplete }) {
			continue
		}
		held := map[string]bool{}
		for _, g := range o.groups {
			for _, name := range g.assignments {
				held[name] = true
			}
		}
		names := sortedKeys(held)
		for _, setting := range o.settings.assignments {
			if _, ok := document.FindName(names, setting.assignment); !ok {
				r.reportNotHeld(o, setting, names)
			}
		}
	}
}

func (r *resolver) reportNotHeld(o *override, setting assignmentSetting, held []string) {
	subject := "The group " + strconv.Quote(o.groups[0].name) + " has no"
	if o.shared {
		subject = "No group with this archetype has the"
	}
	hint := suggest.HintOrChoices(setting.assignment, held)
	for _, g := range r.groups.ordered {
		if _, ok := document.FindName(g.assignments, setting.assignment); ok {
			hint = " It is assigned on " + strconv.Quote(g.name) + ", and an override changes only its own group's assignments."
			break
		}
	}
	r.problems.Errorf(setting.at, "%s assignment %q.%s", subject, setting.assignment, hint)
}

func (r *resolver) archetypesInUse() []string {
	var names []string
	for _, g := range r.result.ManagementGroups {
		names = append(names, g.Archetypes...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
