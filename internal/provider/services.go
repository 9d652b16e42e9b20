package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/services/archetypes"
	"github.com/azscope/terraform-provider-azscope/internal/services/evaluation"
	"github.com/azscope/terraform-provider-azscope/internal/services/ids"
	"github.com/azscope/terraform-provider-azscope/internal/services/lock"
	"github.com/azscope/terraform-provider-azscope/internal/services/managementgroup"
	"github.com/azscope/terraform-provider-azscope/internal/services/policy"
	"github.com/azscope/terraform-provider-azscope/internal/services/rbac"
)

func resources() map[string]protocol.Resource {
	return attribute.Merged(
		managementgroup.Resources(),
		policy.Resources(),
		policy.Exemptions(),
		policy.Remediations(),
		rbac.Resources(),
		lock.Resources(),
	)
}

func dataSources() map[string]*schema.Resource {
	return attribute.Merged(
		managementgroup.DataSources(),
		policy.DataSources(),
		rbac.DataSources(),
		ids.DataSources(),
		evaluation.DataSources(),
		archetypes.DataSources(),
	)
}

// frameworkDataSources are those with dynamic values, which SDKv2 cannot express.
func frameworkDataSources() []func() datasource.DataSource {
	return archetypes.FrameworkDataSources()
}

func functions() []func() function.Function {
	return append(ids.Functions(), evaluation.Functions()...)
}
