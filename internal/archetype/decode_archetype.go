package archetype

import (
	"slices"
	"strings"
)

// memberKinds gives the kind that each of an archetype's four lists names.
var memberKinds = map[string]kind{
	"policy_assignments":     kindAssignment,
	"policy_definitions":     kindDefinition,
	"policy_set_definitions": kindSet,
	"role_definitions":       kindRole,
}

// member is an item of one of an archetype's lists.
type member struct {
	kind kind
	name string
	at   Place
}

// archetype is a definition, or a change to one: an extension, an exclusion or an ALZ override.
// An extension or exclusion has the name of the archetype that it changes.
type archetype struct {
	named
	at       Place
	base     node // The archetype that an ALZ override starts from.
	added    []member
	removed  []member
	settings settings
}

func decodeArchetypes(n node, f *file) []*archetype {
	if f.format == ALZ {
		return []*archetype{decodeALZArchetype(n, f.kind)}
	}
	var archetypes []*archetype
	for _, entry := range n.entries() {
		if entry.key != "$schema" {
			archetypes = append(archetypes, decodeCAFArchetype(entry, f))
		}
	}
	if len(archetypes) == 0 {
		n.warnf("The file defines nothing.")
	}
	return archetypes
}

func decodeCAFArchetype(n node, f *file) *archetype {
	a, k := &archetype{named: named{name: n.key}, at: n.at}, f.kind
	if prefix := map[kind]string{kindExtension: "extend_", kindExclusion: "exclude_"}[k]; prefix != "" {
		if !strings.HasPrefix(fold(n.key), prefix) {
			bare := strings.TrimPrefix(strings.TrimPrefix(n.key, "extend_"), "exclude_")
			n.errorf("The key of an %s is %s and the archetype's name. Did you mean %q?", k, prefix, prefix+bare)
			return &archetype{}
		}
		a.name = n.key[len(prefix):]
	}
	field := n.fields(append(listKeys(""), "archetype_config")...)
	config := field("archetype_config")
	a.settings = decodeSettings(config.at, config.fields(settingKeys...))
	if k == kindExtension {
		a.settings.rank = rank{f.library, fold(a.name)}
	}
	if k != kindExclusion {
		a.added = decodeMembers(field, "")
		return a
	}
	a.removed = decodeMembers(field, "")
	if !a.settings.isEmpty() {
		config.errorf("An exclusion only removes members. Move these settings to an extension, under %q, or to overrides.", "extend_"+a.name)
	}
	return a
}

func decodeALZArchetype(n node, k kind) *archetype {
	if k == kindArchetype {
		field := n.fields(append(listKeys(""), "name")...)
		return &archetype{named: named{name: field("name").requiredText()}, at: n.at, added: decodeMembers(field, "")}
	}
	field := n.fields(slices.Concat(listKeys("_to_add"), listKeys("_to_remove"), []string{"name", "base_archetype"})...)
	field("base_archetype").requiredText()
	return &archetype{
		named:   named{name: field("name").requiredText()},
		at:      n.at,
		base:    field("base_archetype"),
		added:   decodeMembers(field, "_to_add"),
		removed: decodeMembers(field, "_to_remove"),
	}
}

func listKeys(suffix string) []string {
	var keys []string
	for _, list := range sortedKeys(memberKinds) {
		keys = append(keys, list+suffix)
	}
	return keys
}

func decodeMembers(field func(string) node, suffix string) []member {
	var members []member
	for _, list := range sortedKeys(memberKinds) {
		for _, item := range field(list + suffix).items() {
			members = append(members, member{memberKinds[list], item.requiredText(), item.at})
		}
	}
	return members
}
