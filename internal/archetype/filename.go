package archetype

import (
	"path"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// kind is what a library file holds, as a noun for messages.
type kind string

const (
	kindDefinition   kind = "policy definition"
	kindSet          kind = "policy set"
	kindAssignment   kind = "policy assignment"
	kindRole         kind = "role definition"
	kindArchetype    kind = "archetype"
	kindExtension    kind = "archetype extension"
	kindExclusion    kind = "archetype exclusion"
	kindDerived      kind = "archetype override"
	kindArchitecture kind = "architecture"
	kindDefaults     kind = "default value"
	kindMetadata     kind = "library metadata"
)

var cafPrefixes = map[string]kind{
	"policy_definition_":     kindDefinition,
	"policy_set_definition_": kindSet,
	"policy_assignment_":     kindAssignment,
	"role_definition_":       kindRole,
	"archetype_definition_":  kindArchetype,
	"archetype_extension_":   kindExtension,
	"archetype_exclusion_":   kindExclusion,
}

var alzSuffixes = map[string]kind{
	"alz_policy_definition":       kindDefinition,
	"alz_policy_set_definition":   kindSet,
	"alz_policy_assignment":       kindAssignment,
	"alz_role_definition":         kindRole,
	"alz_archetype_definition":    kindArchetype,
	"alz_archetype_override":      kindDerived,
	"alz_architecture_definition": kindArchitecture,
	"alz_policy_default_values":   kindDefaults,
	"alz_library_metadata":        kindMetadata,
}

var dataExtensions = []string{".json", ".yaml", ".yml"}

// fileType is what a file's name says about it. The zero value is a file that is not loaded.
type fileType struct {
	kind   kind
	format Format
	yaml   bool
}

func classify(name string) fileType {
	name, isTemplate := strings.CutSuffix(fold(name), ".tftpl")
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
	name = fold(name)
	for _, part := range strings.Split(name, ".") {
		if near := suggest.Nearest(part, sortedKeys(alzSuffixes)); len(near) > 0 && strings.HasPrefix(part, "alz") {
			return "An ALZ file's name ends with " + near[0] + " and then .json, .yaml or .yml."
		}
	}
	isData := slices.Contains(dataExtensions, path.Ext(name)) || path.Ext(name) == ".tftpl"
	best := ""
	for _, prefix := range sortedKeys(cafPrefixes) {
		start := name[:min(len(name), len(prefix))]
		if near := suggest.Nearest(start, sortedKeys(cafPrefixes)); start == prefix || isData && len(near) > 0 && near[0] == prefix {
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
