package hierarchy

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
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
	request := get(group.ID().EscapedPath())
	request.Query = url.Values{"$expand": {"path"}}
	body, err := azure.Call[groupBody](ctx, c.azure, request)
	if c.showsMissing(ctx, group, err) {
		err = ErrGroupMissing
	}
	if err != nil {
		return nil, fmt.Errorf("reading the groups above %s: %w", group, err)
	}
	ancestors := []resourceid.ManagementGroup{group}
	for _, above := range slices.Backward(body.Properties.Details.Path) {
		ancestors = append(ancestors, above.Name)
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
