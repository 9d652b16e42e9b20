package provider

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/services/archetypes"
	"github.com/azscope/terraform-provider-azscope/internal/services/ids"
	"github.com/azscope/terraform-provider-azscope/internal/services/managementgroup"
	"github.com/azscope/terraform-provider-azscope/internal/services/policy"
	"github.com/azscope/terraform-provider-azscope/internal/services/rbac"
)

func resources() map[string]protocol.Resource {
	return merged(
		managementgroup.Resources(),
		policy.Resources(),
		rbac.Resources(),
	)
}

func dataSources() map[string]*schema.Resource {
	return merged(
		managementgroup.DataSources(),
		policy.DataSources(),
		rbac.DataSources(),
		ids.DataSources(),
		archetypes.DataSources(),
	)
}

// frameworkDataSources are those with dynamic values, which SDKv2 cannot express.
func frameworkDataSources() []func() datasource.DataSource {
	return archetypes.FrameworkDataSources()
}

func functions() []func() function.Function {
	return ids.Functions()
}

func merged[T any](services ...map[string]T) map[string]T {
	all := map[string]T{}
	for _, service := range services {
		maps.Copy(all, service)
	}
	return all
}
