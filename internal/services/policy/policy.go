// Package policy holds the resources and data sources of Azure Policy.
//
// The three resources share one life cycle (resource.go) and one way of planning (plan.go). Their schemas suppress no
// diff and force no replacement: the plan hook decides both, over whole values, by the spellings in spelling.go.
package policy

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// variant is one type name under which a kind of object is served.
type variant struct {
	typeName string
	version  int
	scope    scopeArgument
}

// Resources returns the policy resources, under their own names and azurerm's.
func Resources() map[string]protocol.Resource {
	all := map[string]protocol.Resource{}
	serve := func(m model, variants ...variant) {
		for _, v := range variants {
			all[v.typeName] = newResource(m, v, variants)
		}
	}
	serve(definition{},
		variant{typeName: "azscope_policy_definition", scope: optionalGroup},
		variant{typeName: "azurerm_policy_definition", scope: optionalGroup})
	serve(set{},
		variant{typeName: "azscope_policy_set_definition", scope: optionalGroup},
		variant{typeName: "azurerm_policy_set_definition", scope: optionalGroup, version: 1},
		variant{typeName: "azurerm_management_group_policy_set_definition", scope: groupScope})
	serve(assignment{},
		variant{typeName: "azscope_policy_assignment", scope: anyScope},
		variant{typeName: "azurerm_management_group_policy_assignment", scope: groupScope},
		variant{typeName: "azurerm_subscription_policy_assignment", scope: subscriptionScope},
		variant{typeName: "azurerm_resource_group_policy_assignment", scope: resourceGroupScope},
		variant{typeName: "azurerm_resource_policy_assignment", scope: resourceScope})
	return all
}

// DataSources returns the look-ups of definitions and sets.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		"azscope_policy_definition":     newLookup(definition{}),
		"azscope_policy_set_definition": newLookup(set{}),
	}
}
