// Package managementgroup serves management groups, the associations that put subscriptions in them, and the hierarchy settings.
package managementgroup

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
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
	return attribute.Merged(
		lifecycle.Serve(associationResource, lifecycle.Name{Type: associationType, Version: 2}, lifecycle.Name{Type: associationAlias, Version: 1}),
		lifecycle.Serve(groupResource, lifecycle.Name{Type: groupType}, lifecycle.Name{Type: groupAlias}),
		lifecycle.Serve(settingsResource, lifecycle.Name{Type: "azscope_hierarchy_settings"}))
}

// DataSources returns the service's data sources.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		groupType:                   groupDataSource(),
		"azscope_subscription_move": moveDataSource(),
	}
}

var (
	validGroup           = attribute.Valid("management group", resourceid.ParseManagementGroup)
	validSubscription    = attribute.Valid("subscription", resourceid.ParseSubscription)
	groupSpelling        = lifecycle.IDSpelling(resourceid.ParseManagementGroupID)
	subscriptionSpelling = lifecycle.IDSpelling(resourceid.ParseSubscriptionID)
)
