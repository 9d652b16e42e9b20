package provider

import (
	"maps"
	"slices"
)

// ArgumentsWithNoEffect names the arguments and nested blocks of azurerm's provider block that azscope only accepts.
func ArgumentsWithNoEffect() []string { return slices.Sorted(maps.Keys(azurermOnlySchema())) }
