// Package ids serves the data sources and functions that parse and build resource IDs. None of them calls Azure.
package ids

import (
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// DataSources returns the ID data sources by name.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		"azscope_resource_id":         resourceIDSource(),
		"azscope_subscription_id":     subscriptionIDSource(),
		"azscope_resource_group_id":   resourceGroupIDSource(),
		"azscope_management_group_id": managementGroupIDSource(),
	}
}

// Functions returns the ID functions.
func Functions() []func() function.Function {
	return []func() function.Function{
		parseResourceID,
		buildResourceID,
		normalizeResourceID,
		resourceIDsEqual,
		resourceID,
		subscriptionResourceID,
		managementGroupResourceID,
		tenantResourceID,
		extensionResourceID,
	}
}
