package hierarchy

import (
	"context"
	"net/http"
	"net/url"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Node is a group or a subscription, and its place in the tree.
type Node struct {
	ID          resourceid.ID
	DisplayName string
	// Parent is empty for the root group.
	Parent resourceid.ManagementGroup
	// Subscriptions are a group's direct members.
	Subscriptions []resourceid.Subscription
}

// entity is the shape that placements, descendants and getEntities share.
type entity struct {
	ID         string `json:"id"`
	Properties struct {
		DisplayName string    `json:"displayName"`
		Parent      reference `json:"parent"`
	} `json:"properties"`
}

func (e entity) parent() resourceid.ManagementGroup { return groupIn(e.Properties.Parent.ID) }

func (e entity) node() Node {
	node := Node{ID: groupIn(e.ID).ID(), DisplayName: e.Properties.DisplayName, Parent: e.parent()}
	if subscription, ok := subscriptionIn(e.ID); ok {
		node.ID = subscription.ID()
	}
	return node
}

func entitiesRequest(query url.Values) azure.Request {
	return azure.Request{Method: http.MethodPost, Path: service + "/getEntities", APIVersion: apiVersion, Query: query, Fresh: true}
}

// entityNamed returns the zero entity when the caller cannot see the group or subscription.
func (c *Client) entityNamed(ctx context.Context, id resourceid.ID) (entity, error) {
	found, err := azure.List[entity](ctx, c.azure, entitiesRequest(url.Values{"$filter": {"name eq " + azure.Quote(id.Name())}}))
	for _, candidate := range found {
		if candidate.node().ID.Equal(id) {
			return candidate, nil
		}
	}
	return entity{}, err
}

func (c *Client) nodes(ctx context.Context, request azure.Request) ([]Node, error) {
	entities, err := azure.List[entity](ctx, c.azure, request)
	nodes := make([]Node, len(entities))
	for i, e := range entities {
		nodes[i] = e.node()
	}
	return nodes, err
}

// Descendants lists everything under a group, at any depth, without Subscriptions filled in.
func (c *Client) Descendants(ctx context.Context, group resourceid.ManagementGroup) ([]Node, error) {
	return c.nodes(ctx, get(group.ID().EscapedPath()+"/descendants"))
}

// Groups lists every group that the caller can read, without Parent or Subscriptions filled in.
func (c *Client) Groups(ctx context.Context) ([]Node, error) {
	return c.nodes(ctx, get(service+"/managementGroups"))
}

// wholeTree uses getEntities rather than the root's descendants: it needs no rights at the root, and honours no-cache.
func (c *Client) wholeTree() azure.Listing[Node] {
	return c.listing("the management group tree", entitiesRequest(nil))
}

func (c *Client) subscriptionsOf(group resourceid.ManagementGroup) azure.Listing[Node] {
	return c.listing("the subscriptions of "+group.Key(), get(group.ID().EscapedPath()+"/subscriptions"))
}

func (c *Client) listing(name string, request azure.Request) azure.Listing[Node] {
	return azure.Listing[Node]{Name: name, Fetch: func(ctx context.Context) (map[string]Node, error) {
		nodes, err := c.nodes(ctx, request)
		members := map[string][]resourceid.Subscription{}
		for _, node := range nodes {
			if subscription, ok := node.ID.Subscription(); ok {
				members[node.Parent.Key()] = append(members[node.Parent.Key()], subscription)
			}
		}
		byID := make(map[string]Node, len(nodes))
		for _, node := range nodes {
			if group, ok := node.ID.ManagementGroup(); ok {
				node.Subscriptions = members[group.Key()]
			}
			byID[node.ID.Key()] = node
		}
		return byID, err
	}}
}
