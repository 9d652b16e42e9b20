package archetype

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
)

// assetKinds gives the kind that each of an archetype's four lists names.
var assetKinds = map[string]library.Kind{
	"policy_assignments":     library.KindAssignment,
	"policy_definitions":     library.KindDefinition,
	"policy_set_definitions": library.KindSet,
	"role_definitions":       library.KindRole,
}

// asset is an item of one of an archetype's lists.
type asset struct {
	kind library.Kind
	name string
	at   Place
}

// archetype is a definition, or a change to one: an extension, an exclusion or an ALZ override.
// An extension or exclusion has the name of the archetype that it changes.
type archetype struct {
	named
	at       Place
	base     document.Node // The archetype that an ALZ override starts from.
	added    []asset
	removed  []asset
	settings settings
}

func decodeArchetypes(n document.Node, f *library.File) []*archetype {
	if f.Format == ALZ {
		return []*archetype{decodeALZArchetype(n, f.Kind)}
	}
	var archetypes []*archetype
	for _, entry := range n.Entries() {
		if entry.Key != "$schema" {
			archetypes = append(archetypes, decodeCAFArchetype(entry, f))
		}
	}
	if len(archetypes) == 0 {
		n.Warnf("The file defines nothing.")
	}
	return archetypes
}

func decodeCAFArchetype(n document.Node, f *library.File) *archetype {
	a, k := &archetype{named: named{name: n.Key}, at: n.At}, f.Kind
	if prefix := map[library.Kind]string{library.KindExtension: "extend_", library.KindExclusion: "exclude_"}[k]; prefix != "" {
		if !strings.HasPrefix(fold(n.Key), prefix) {
			bare := strings.TrimPrefix(strings.TrimPrefix(n.Key, "extend_"), "exclude_")
			n.Errorf("The key of an %s is %s and the archetype's name. Did you mean %q?", k, prefix, prefix+bare)
			return &archetype{}
		}
		a.name = n.Key[len(prefix):]
	}
	field := n.Fields(append(listKeys(""), "archetype_config")...)
	config := field("archetype_config")
	a.settings = decodeSettings(config.At, config.Fields(settingKeys...))
	if k == library.KindExtension {
		a.settings.rank = rank{f.Library, fold(a.name)}
	}
	if k != library.KindExclusion {
		a.added = decodeAssets(field, "")
		return a
	}
	a.removed = decodeAssets(field, "")
	if !a.settings.isEmpty() {
		config.Errorf("An exclusion only removes what it lists. Move these settings to an extension, under %q, or to overrides.", "extend_"+a.name)
	}
	return a
}

func decodeALZArchetype(n document.Node, k library.Kind) *archetype {
	if k == library.KindArchetype {
		field := n.Fields(append(listKeys(""), "name")...)
		return &archetype{named: named{name: field("name").RequiredString()}, at: n.At, added: decodeAssets(field, "")}
	}
	field := n.Fields(slices.Concat(listKeys("_to_add"), listKeys("_to_remove"), []string{"name", "base_archetype"})...)
	field("base_archetype").RequiredString()
	return &archetype{
		named:   named{name: field("name").RequiredString()},
		at:      n.At,
		base:    field("base_archetype"),
		added:   decodeAssets(field, "_to_add"),
		removed: decodeAssets(field, "_to_remove"),
	}
}

func listKeys(suffix string) []string {
	var keys []string
	for _, list := range sortedKeys(assetKinds) {
		keys = append(keys, list+suffix)
	}
	return keys
}

func decodeAssets(field func(string) document.Node, suffix string) []asset {
	var assets []asset
	for _, list := range sortedKeys(assetKinds) {
		for _, item := range field(list + suffix).Items() {
			assets = append(assets, asset{assetKinds[list], item.RequiredString(), item.At})
		}
	}
	return assets
}
