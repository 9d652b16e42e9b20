// Package managementgroup serves management groups and the placement of subscriptions in them.
package managementgroup

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

const (
	associationType  = "azscope_management_group_subscription_association"
	associationAlias = "azurerm_management_group_subscription_association"
	groupType        = "azscope_management_group"
	groupAlias       = "azurerm_management_group"
)

// parallelism is Terraform's own default, so that a long list goes as fast as that many resources would.
const parallelism = 10

// Resources returns the service's resources and their aliases.
func Resources() map[string]protocol.Resource {
	return map[string]protocol.Resource{
		associationType:  associationResource{}.resource(),
		associationAlias: associationResource{alias: true}.resource(),
		groupType:        groupResource{typeName: groupType}.resource(),
		groupAlias:       groupResource{typeName: groupAlias}.resource(),
	}
}

// DataSources returns the service's data sources.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		groupType:                   groupDataSource(),
		"azscope_subscription_move": moveDataSource(),
	}
}
