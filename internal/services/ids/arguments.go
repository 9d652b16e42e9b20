package ids

import "github.com/azscope/terraform-provider-azscope/internal/resourceid"

// The parsers in this file read the arguments that data sources and functions have in common.

func parseName(name string) (string, error) { return name, resourceid.CheckName(name) }

// resourceGroupIn returns a parser for the name of a resource group in the subscription.
func resourceGroupIn(subscription resourceid.ID) func(string) (resourceid.ID, error) {
	return func(name string) (resourceid.ID, error) {
		return resourceid.Build(subscription, "Microsoft.Resources/resourceGroups", name)
	}
}
