package archetype

import (
	"maps"
	"slices"
	"strings"
)

// fold returns the key under which a name is compared.
func fold(name string) string { return strings.ToLower(name) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
