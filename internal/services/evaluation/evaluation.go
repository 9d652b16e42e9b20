// Package evaluation holds the function that tests a policy rule offline, and the data source that gives it aliases.
package evaluation

import (
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Functions returns evaluate_policy.
func Functions() []func() function.Function {
	aliases := &aliasCache{}
	return []func() function.Function{func() function.Function { return evaluatePolicy{aliases} }}
}

// DataSources returns azscope_policy_aliases.
func DataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{"azscope_policy_aliases": aliasesSource()}
}
