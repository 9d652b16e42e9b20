package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// List is how `terraform query` finds a resource's objects.
type List[T any] struct {
	Description string
	// Find is usually a hierarchy.Walk. Its objects are flattened as in an import.
	Find        func(context.Context, *azure.Client, hierarchy.Search) iter.Seq[hierarchy.Found[T]]
	DisplayName func(T) string
}

// list is nil for an alias, which has no identity to list.
func (r *Resource[T]) list() *protocol.List {
	if r.List == nil || r.name.IsAlias() {
		return nil
	}
	return &protocol.List{Description: r.List.Description, Arguments: searchArguments(), Results: func(ctx context.Context, client *azure.Client, config cty.Value) iter.Seq[protocol.Listed] {
		return func(yield func(protocol.Listed) bool) {
			for found := range r.List.Find(ctx, client, searchIn(config)) {
				if found.Err != nil && !yield(protocol.Listed{Diagnostics: r.searchProblem(found)}) {
					return
				}
				for _, object := range found.Objects {
					if !yield(protocol.Listed{DisplayName: r.List.DisplayName(object), Values: r.Flatten(object, cty.NullVal(cty.DynamicPseudoType))}) {
						return
					}
				}
			}
		}
	}}
}

func searchArguments() attribute.Fields {
	return attribute.Fields{
		"scope": attribute.OptionalString("Where to look: the ID of a management group, subscription, resource group or resource. "+
			"A bare GUID is a subscription, and any other bare name a management group. Default: the tenant's root group.", attribute.Valid("scope", parseSearchScope)),
		"recursive": {Type: schema.TypeBool, Optional: true, Description: "Whether to look at every scope under `scope` too. Default: `true`."},
	}
}

func parseSearchScope(value string) (resourceid.ID, error) {
	if id, err := resourceid.Parse(value); err == nil && id.Kind() == resourceid.KindTenant {
		return id, fmt.Errorf("%q is above the root management group. To search the whole tenant, leave scope out", value)
	}
	return policies.ParseScope(value)
}

func searchIn(config cty.Value) hierarchy.Search {
	scope, _ := attribute.Parsed(config, "scope", parseSearchScope) // It has passed validation.
	return hierarchy.Search{Scope: scope, Recursive: !attribute.IsSet(config, "recursive") || config.GetAttr("recursive").True()}
}

// searchProblem is a warning for a scope that the search goes on without, and otherwise an error.
func (r *Resource[T]) searchProblem(found hierarchy.Found[T]) diag.Diagnostics {
	switch subject := fmt.Sprintf("%s at %s", r.name.Type, found.Scope); {
	case errors.Is(found.Err, hierarchy.ErrDescendantsHidden):
		return report.Warning(fmt.Sprintf("Cannot list the scopes under %s", found.Scope), "Only the management groups and subscriptions that the signed-in identity "+
			"can see are searched, and nothing shows which are missing. Give it Reader on this group, or set scope to one that it can read.", found.Err.Error())
	case errors.Is(found.Err, hierarchy.ErrUnusableID):
		return report.Warning("Cannot list every "+subject, "The results leave out what no resource could import, such as an object whose name starts or ends with a space. "+
			"To manage one, create it again under another name.", found.Err.Error())
	case errors.Is(found.Err, azure.ErrHidden):
		return report.Warning("Cannot list "+subject, "The results leave that scope out. Unless it has just been deleted or transferred, give the signed-in identity Reader on it.", found.Err.Error())
	default:
		return report.Failure("list", subject, found.Err)
	}
}
