package library

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// Format is the convention that a library file follows.
type Format string

// The two library formats.
const (
	CAF Format = "caf"
	ALZ Format = "alz"
)

// Kind is what a library file holds, as a noun for messages.
type Kind string

// The kinds of library file.
const (
	KindDefinition   Kind = "policy definition"
	KindSet          Kind = "policy set"
	KindAssignment   Kind = "policy assignment"
	KindRole         Kind = "role definition"
	KindArchetype    Kind = "archetype"
	KindExtension    Kind = "archetype extension"
	KindExclusion    Kind = "archetype exclusion"
	KindOverride     Kind = "archetype override"
	KindArchitecture Kind = "architecture"
	KindDefaults     Kind = "default value"
	KindMetadata     Kind = "library metadata"
)

var cafPrefixes = map[string]Kind{
	"policy_definition_":     KindDefinition,
	"policy_set_definition_": KindSet,
	"policy_assignment_":     KindAssignment,
	"role_definition_":       KindRole,
	"archetype_definition_":  KindArchetype,
	"archetype_extension_":   KindExtension,
	"archetype_exclusion_":   KindExclusion,
}

var alzSuffixes = map[string]Kind{
	"alz_policy_definition":       KindDefinition,
	"alz_policy_set_definition":   KindSet,
	"alz_policy_assignment":       KindAssignment,
	"alz_role_definition":         KindRole,
	"alz_archetype_definition":    KindArchetype,
	"alz_archetype_override":      KindOverride,
	"alz_architecture_definition": KindArchitecture,
	"alz_policy_default_values":   KindDefaults,
	"alz_library_metadata":        KindMetadata,
}

var dataExtensions = []string{".json", ".yaml", ".yml"}

// fileType is what a file's name says about it. The zero value is a file that is not loaded.
type fileType struct {
	Kind   Kind
	Format Format
	yaml   bool
}

func classify(name string) fileType {
	name, isTemplate := strings.CutSuffix(strings.ToLower(name), ".tftpl")
	extension := path.Ext(name)
	if !slices.Contains(dataExtensions, extension) {
		return fileType{}
	}
	stem, isYAML := strings.TrimSuffix(name, extension), extension != ".json"
	if k, ok := alzSuffixes[stem[strings.LastIndex(stem, ".")+1:]]; ok && !isTemplate {
		return fileType{k, ALZ, isYAML}
	}
	for prefix, k := range cafPrefixes {
		if strings.HasPrefix(stem, prefix) {
			return fileType{k, CAF, isYAML}
		}
	}
	return fileType{}
}

// misnamed says how to rename a file that is not loaded. It returns "" for one that is plainly no library file.
func misnamed(name string) string {
	name = strings.ToLower(name)
	for _, part := range strings.Split(name, ".") {
		if near := suggest.Nearest(part, slices.Sorted(maps.Keys(alzSuffixes))); len(near) > 0 && strings.HasPrefix(part, "alz") {
			return "An ALZ file's name ends with " + near[0] + " and then .json, .yaml or .yml."
		}
	}
	isData := slices.Contains(dataExtensions, path.Ext(name)) || path.Ext(name) == ".tftpl"
	best := ""
	for _, prefix := range slices.Sorted(maps.Keys(cafPrefixes)) {
		start := name[:min(len(name), len(prefix))]
		if near := suggest.Nearest(start, slices.Sorted(maps.Keys(cafPrefixes))); start == prefix || isData && len(near) > 0 && near[0] == prefix {
			best = prefix
		}
	}
	switch {
	case best != "":
		return "A CAF file's name starts with " + best + " and ends with .json, .yaml or .yml, optionally followed by .tftpl."
	case isData:
		return "Name it as CAF does, such as policy_assignment_x.json, or as ALZ does, such as x.alz_policy_assignment.json."
	}
	return ""
}
