package hierarchy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/managementgroups"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Ancestors gives the groups that a scope sits in, nearest first, from fresh reads. A group counts as its own first.
func (c *Client) Ancestors(ctx context.Context, scope resourceid.ID) ([]resourceid.ManagementGroup, error) {
	if subscription, ok := scope.Subscription(); ok {
		parent, err := c.Locate(ctx, subscription, "")
		if err != nil {
			return nil, err
		}
		scope = parent.ID()
	}
	group, ok := scope.ManagementGroup()
	if !ok {
		return nil, nil
	}
	model, err := c.getGroup(ctx, group, managementgroups.ManagementGroupExpandTypePath)
	err = c.orMissing(ctx, group, err)
	if err != nil {
		return nil, fmt.Errorf("reading the groups above %s: %w", group, err)
	}
	ancestors := []resourceid.ManagementGroup{group}
	for _, above := range slices.Backward(pointer.From(pointer.From(pointer.From(model.Properties).Details).Path)) {
		ancestors = append(ancestors, groupIn(above.Name))
	}
	return ancestors, nil
}

type ancestry struct {
	groups []resourceid.ManagementGroup
	err    error
}

// SharedAncestors is Ancestors read once a run, for plan-time checks. A refusal is shared too.
func (c *Client) SharedAncestors(ctx context.Context, scope resourceid.ID) ([]resourceid.ManagementGroup, error) {
	found, err := c.ancestry.Get(ctx, scope.Key(), func(ctx context.Context) (ancestry, error) {
		groups, err := c.Ancestors(ctx, scope)
		return ancestry{groups, err}, ctx.Err()
	})
	return found.groups, cmp.Or(err, found.err)
}

// singleParents is how many subscriptions are looked up one by one, so that a few moves never list a large tenant.
const singleParents = 3

// SharedParent finds a subscription's parent for plan-time checks. It is "" if the caller cannot see that.
func (c *Client) SharedParent(ctx context.Context, subscription resourceid.Subscription) resourceid.ManagementGroup {
	if c.parentsAsked.Add(1) <= singleParents {
		entity, _, _ := c.entityNamed(ctx, subscription.ID())
		return entity.parent
	}
	parents, _ := c.parents.Get(ctx, struct{}{}, func(ctx context.Context) (map[resourceid.Subscription]resourceid.ManagementGroup, error) {
		nodes, _ := c.wholeTree(ctx) // A refusal is shared too.
		parents := map[resourceid.Subscription]resourceid.ManagementGroup{}
		for _, association := range associationsAmong(nodes) {
			parents[association.Subscription] = association.Group
		}
		return parents, ctx.Err()
	})
	return parents[subscription]
}
