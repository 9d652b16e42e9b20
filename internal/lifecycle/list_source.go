package lifecycle

import (
	"context"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// ListSource is a data source that gives what a resource's List finds, for where `terraform query` cannot be used.
type ListSource struct {
	Description string
	// Attribute names the list of objects, and Fields are those of the resource's attributes that each has.
	Attribute string
	Fields    attribute.Fields
}

// ServeListSource returns the data source for the resource of that name.
func ServeListSource[T any](build func(Name) Resource[T], name Name, source ListSource) *schema.Resource {
	r := build(name)
	r.name = name
	return &schema.Resource{
		Description: source.Description,
		Timeouts:    attribute.ReadTimeout(),
		Schema: attribute.Merged(searchArguments(), attribute.Fields{
			source.Attribute: {
				Type: schema.TypeList, Computed: true, Elem: &schema.Resource{Schema: source.Fields},
				Description: "What was found, in the same order on every read.",
			},
			"unreadable_scopes": attribute.ComputedStrings("The scopes that were left out, in whole or in part, usually because the signed-in identity cannot read them. A warning gives the cause for each."),
		}),
		ReadContext: protocol.Operation(func(ctx context.Context, d *schema.ResourceData, client *azure.Client) (diags diag.Diagnostics) {
			r.Store(client).AwaitCreates(ctx)
			search := searchIn(d.GetRawConfig())
			var objects []attribute.Values
			var unreadable []string
			for found := range r.List.Find(ctx, client, search) {
				if found.Err != nil {
					if diags = append(diags, r.searchProblem(found)...); diags.HasError() {
						return diags
					}
					unreadable = append(unreadable, found.Scope.String())
				}
				for _, object := range found.Objects {
					objects = append(objects, source.pick(r.Flatten(object, cty.NullVal(cty.DynamicPseudoType))))
				}
			}
			d.SetId(search.Scope.String())
			return append(diags, diag.FromErr(attribute.Set(d, attribute.Values{source.Attribute: objects, "unreadable_scopes": slices.Compact(unreadable)}))...)
		}),
	}
}

func (s ListSource) pick(values attribute.Map) attribute.Values {
	picked := attribute.Values{}
	for name, value := range values {
		if s.Fields[name] != nil {
			picked[name] = attribute.Native(value)
		}
	}
	return picked
}
