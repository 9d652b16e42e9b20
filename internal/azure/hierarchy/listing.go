package hierarchy

import (
	"context"
	"net/http"
	"net/url"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/managementgroups"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	apiVersion = "2023-04-01"
	service    = "/providers/Microsoft.Management"
)

// node is a group or a subscription, and its place in the tree.
type node struct {
	id          resourceid.ID
	displayName string
	parent      resourceid.ManagementGroup
}

func nodeOf(id, displayName, parentID *string) node {
	n := node{groupIn(id).ID(), pointer.From(displayName), groupIn(parentID)}
	if subscription, ok := subscriptionIn(id); ok {
		n.id = subscription.ID()
	}
	return n
}

// list reads any of the service's listings with the model of descendants, whose fields they all share.
func (c *Client) list(ctx context.Context, method, path string, query url.Values) ([]node, error) {
	entities, err := azure.List[managementgroups.DescendantInfo](ctx, c.azure, azure.Request{Method: method, Path: path, APIVersion: apiVersion, Query: query})
	nodes := make([]node, len(entities))
	for i, entity := range entities {
		properties := pointer.From(entity.Properties)
		nodes[i] = nodeOf(entity.Id, properties.DisplayName, pointer.From(properties.Parent).Id)
	}
	return nodes, err
}

// entityNamed finds nothing when the caller cannot see the group or subscription.
func (c *Client) entityNamed(ctx context.Context, id resourceid.ID) (entity node, found bool, err error) {
	candidates, err := c.list(ctx, http.MethodPost, service+"/getEntities", url.Values{"$filter": {"name eq " + azure.Quote(id.Name())}})
	for _, candidate := range candidates {
		if candidate.id.Equal(id) {
			return candidate, true, nil
		}
	}
	return node{}, false, err
}

// Descendants lists the groups and subscriptions under a group, at any depth.
func (c *Client) Descendants(ctx context.Context, group resourceid.ManagementGroup) ([]resourceid.ID, error) {
	nodes, err := c.list(ctx, http.MethodGet, group.ID().EscapedPath()+"/descendants", nil)
	ids := make([]resourceid.ID, len(nodes))
	for i, n := range nodes {
		ids[i] = n.id
	}
	return ids, err
}

// AllGroups lists the name and display name of every group that the caller can read.
func (c *Client) AllGroups(ctx context.Context) ([]Group, error) {
	nodes, err := c.list(ctx, http.MethodGet, service+"/managementGroups", nil)
	return groupsAmong(nodes, ""), err
}

// wholeTree uses getEntities rather than the root's descendants: it needs no rights at the root, and honours no-cache.
func (c *Client) wholeTree(ctx context.Context) ([]node, error) {
	return c.tree.Get(ctx, struct{}{}, func(ctx context.Context) ([]node, error) {
		return c.list(ctx, http.MethodPost, service+"/getEntities", nil)
	})
}

func (c *Client) groupListing() azure.Listing[Group] {
	return azure.NewListing("the management groups", Group.ID, func(ctx context.Context) ([]Group, error) {
		nodes, err := c.wholeTree(ctx)
		if err != nil {
			return nil, err
		}
		root, err := c.Root(ctx)
		return groupsAmong(nodes, string(root)), err
	})
}

func (c *Client) associationListings(at Association) []azure.Listing[Association] {
	return []azure.Listing[Association]{
		azure.NewListing("the subscriptions", Association.ID, func(ctx context.Context) ([]Association, error) {
			nodes, err := c.wholeTree(ctx)
			return associationsAmong(nodes), err
		}),
		azure.NewListing("the subscriptions of "+at.Group.Key(), Association.ID, func(ctx context.Context) ([]Association, error) {
			nodes, err := c.list(ctx, http.MethodGet, at.Group.ID().EscapedPath()+"/subscriptions", nil)
			return associationsAmong(nodes), err
		}),
	}
}

func associationsAmong(nodes []node) []Association {
	var found []Association
	for _, n := range nodes {
		if subscription, ok := n.id.Subscription(); ok {
			found = append(found, Association{Subscription: subscription, Group: n.parent})
		}
	}
	return found
}

// groupsAmong fills in each group's subscriptions, but not its groups.
func groupsAmong(nodes []node, tenantID string) []Group {
	subscriptions := map[string][]resourceid.Subscription{}
	for _, association := range associationsAmong(nodes) {
		subscriptions[association.Group.Key()] = append(subscriptions[association.Group.Key()], association.Subscription)
	}
	var groups []Group
	for _, n := range nodes {
		if name, ok := n.id.ManagementGroup(); ok {
			groups = append(groups, Group{Name: name, DisplayName: n.displayName, Parent: n.parent, TenantID: tenantID, Subscriptions: subscriptions[name.Key()]})
		}
	}
	return groups
}
