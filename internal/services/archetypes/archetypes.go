// Package archetypes holds the data sources that resolve landing-zone libraries and work out their identities' roles.
package archetypes

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// DataSources returns those that read Azure.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{"azscope_policy_roles": policyRolesSource()}
}

// FrameworkDataSources returns those that take dynamic values.
func FrameworkDataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return resolverSource{} }}
}
