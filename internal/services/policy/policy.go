// Package policy holds the resources and data sources of Azure Policy.
package policy

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// Resources returns the policy resources, under their own names and azurerm's.
func Resources() map[string]protocol.Resource {
	return attribute.Merged(
		serve(definition{}, map[lifecycle.Name]scopeArgument{
			{Type: "azscope_policy_definition"}: optionalGroup,
			{Type: "azurerm_policy_definition"}: optionalGroup,
		}),
		serve(set{}, map[lifecycle.Name]scopeArgument{
			{Type: "azscope_policy_set_definition"}:                  optionalGroup,
			{Type: "azurerm_policy_set_definition", Version: 1}:      optionalGroup,
			{Type: "azurerm_management_group_policy_set_definition"}: groupScope,
		}),
		serve(assignment{}, map[lifecycle.Name]scopeArgument{
			{Type: "azscope_policy_assignment"}:                  anyScope,
			{Type: "azurerm_management_group_policy_assignment"}: groupScope,
			{Type: "azurerm_subscription_policy_assignment"}:     subscriptionScope,
			{Type: "azurerm_resource_group_policy_assignment"}:   resourceGroupScope,
			{Type: "azurerm_resource_policy_assignment"}:         resourceScope,
		}))
}

func serve(m model, scopes map[lifecycle.Name]scopeArgument) map[string]protocol.Resource {
	served := lifecycle.Serve(func(name lifecycle.Name) lifecycle.Resource[policies.Object] {
		return resource{m, scopes[name], name}.build()
	}, slices.Collect(maps.Keys(scopes))...)
	if m.kind() == policies.Assignment {
		for _, typed := range served {
			typed.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{validateEnforcement}
		}
	}
	return served
}

// DataSources returns the look-ups of definitions, sets and assignments.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		"azscope_policy_definition":     newLookup(definition{}),
		"azscope_policy_set_definition": newLookup(set{}),
		"azscope_policy_assignments":    assignmentsDataSource(),
	}
}
