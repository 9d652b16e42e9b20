package lifecycle

import (
	"context"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
)

// generate gives the arguments of generated configuration that are not simply as in state.
func (r *Resource[T]) generate(ctx context.Context, client *azure.Client, state cty.Value) map[string]cty.Value {
	arguments := attribute.Map{}
	for name, field := range r.Fields {
		// Azure lets other tools leave out some of what a resource requires, such as a policy's display name.
		if field.Required && field.Type == schema.TypeString && !attribute.IsSet(state, name) {
			arguments[name] = cty.StringVal("")
		}
	}
	if r.Generate != nil {
		attribute.Merged(arguments, r.Generate(ctx, client, state))
	}
	return arguments
}
