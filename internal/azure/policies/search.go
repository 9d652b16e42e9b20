package policies

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Find yields the objects of the kind in a search. Built-ins are at no scope that a search covers.
func (k Kind) Find(ctx context.Context, client *azure.Client, search hierarchy.Search) iter.Seq[hierarchy.Found[Object]] {
	c := For(client)
	return hierarchy.Walk(ctx, c.tree, search, Object.ResourceID, func(ctx context.Context, at hierarchy.Search) ([]Object, error) {
		filter := atExactScope
		if k == Definition || k == Set {
			if kind := at.Scope.Kind(); kind != resourceid.KindManagementGroup && kind != resourceid.KindSubscription {
				return nil, nil
			}
		} else if at.Recursive {
			filter = unfiltered // This takes in resource groups and resources.
		}
		listed, err := c.fetchList(ctx, k, at.Scope, filter)
		var objects []Object
		var unusable []string
		for _, object := range slices.DeleteFunc(listed, Object.isAzuresOwn) {
			if _, usable := hierarchy.ParseListed(object.ID); usable {
				objects = append(objects, object)
			} else {
				unusable = append(unusable, object.ID)
			}
		}
		return objects, cmp.Or(err, at.Unusable(unusable))
	})
}

// isAzuresOwn reports an assignment of the type System or SystemHidden.
func (o Object) isAzuresOwn() bool {
	return strings.HasPrefix(strings.ToLower(o.Properties.unmodelled.Get("assignmentType").Text()), "system")
}

// FindExemptions yields the policy exemptions in a search, expired ones too.
func FindExemptions(ctx context.Context, client *azure.Client, search hierarchy.Search) iter.Seq[hierarchy.Found[Exemption]] {
	return hierarchy.Walk(ctx, hierarchy.For(client), search, Exemption.ResourceID, func(ctx context.Context, at hierarchy.Search) ([]Exemption, error) {
		exemptions, unusable, err := ExemptionsFor(client).list(ctx, at.Scope)
		return exemptions, cmp.Or(err, at.Unusable(unusable))
	})
}
