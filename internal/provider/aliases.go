package provider

import (
	"maps"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
)

// IsAlias tells a type that is served under azurerm's name from one of azscope's own.
func IsAlias(typeName string) bool { return lifecycle.Name{Type: typeName}.IsAlias() }

// Aliases gives each of azscope's own resource types the sorted azurerm names under which it is also served.
func Aliases() map[string][]string {
	served := resources()
	aliases := map[string][]string{}
	for name, resource := range served {
		if IsAlias(name) {
			continue
		}
		for _, source := range slices.Sorted(maps.Keys(resource.MovesFrom)) {
			if _, isServed := served[source]; isServed && IsAlias(source) {
				aliases[name] = append(aliases[name], source)
			}
		}
	}
	return aliases
}
