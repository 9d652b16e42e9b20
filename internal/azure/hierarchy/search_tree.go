package hierarchy

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/managements"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// topOf resolves a search's scope. The tenant's GUID parses as a subscription's, but names the root group.
func (c *Client) topOf(ctx context.Context, search Search) (resourceid.ID, error) {
	root, err := c.Root(ctx)
	if kind := search.Scope.Kind(); err == nil && (kind == resourceid.KindTenant || kind == resourceid.KindSubscription && strings.EqualFold(search.Scope.Name(), string(root))) {
		return root.ID(), nil
	}
	return search.Scope, err
}

// scopesOf returns a search's scope, and the groups and subscriptions that it takes in below that. With
// ErrDescendantsHidden, those are the ones that the caller can see.
func (c *Client) scopesOf(ctx context.Context, search Search) (top resourceid.ID, under []node, err error) {
	top, err = c.topOf(ctx, search)
	if err != nil || !search.Recursive || top.Kind() != resourceid.KindManagementGroup {
		return top, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, scopeLimit)
	defer cancel()
	err = c.WithAccessRetry(ctx, top, func(ctx context.Context) (err error) {
		under, err = c.list(ctx, http.MethodGet, top.EscapedPath()+"/descendants", nil)
		return err
	})
	if azure.IsForbidden(err) {
		err = fmt.Errorf("%w: %w", ErrDescendantsHidden, hiddenIf(azure.IsForbidden, err))
		var visibleErr error
		if under, visibleErr = c.visibleUnder(ctx, resourceid.ManagementGroup(top.Name())); visibleErr != nil && !azure.IsForbidden(visibleErr) {
			err = visibleErr
		}
	}
	return top, sortedByID(under, func(n node) resourceid.ID { return n.id }), err
}

// visibleUnder serves a caller whose rights start below the group, as is usual for the root group.
func (c *Client) visibleUnder(ctx context.Context, group resourceid.ManagementGroup) ([]node, error) {
	entities, err := azure.List[managements.EntityInfo](ctx, c.azure, azure.Request{Method: http.MethodPost, Path: service + "/getEntities", APIVersion: apiVersion})
	var nodes []node
	for _, entity := range entities {
		properties := pointer.From(entity.Properties)
		if pointer.From(properties.Permissions) != managements.PermissionsNoaccess &&
			slices.ContainsFunc(pointer.From(properties.ParentNameChain), func(name string) bool { return group.Equal(resourceid.ManagementGroup(name)) }) {
			nodes = append(nodes, nodeOf(entity.Id, properties.DisplayName, pointer.From(properties.Parent).Id))
		}
	}
	return nodes, err
}

// FindGroups yields the search's own group and those under it. It leaves out the root group, which is Azure's.
func FindGroups(ctx context.Context, client *azure.Client, search Search) iter.Seq[Found[Group]] {
	c := For(client)
	return searchTree(ctx, c, search, func(top resourceid.ID, under []node) ([]Group, error) {
		root, err := c.Root(ctx)
		groups := groupsAmong(under, string(root))
		if err != nil || top.Kind() != resourceid.KindManagementGroup || top.Equal(root.ID()) {
			return groups, err
		}
		own, err := c.Group(ctx, resourceid.ManagementGroup(top.Name()))
		if err == nil {
			groups = slices.Insert(groups, 0, own)
		}
		return groups, err
	})
}

// FindAssociations yields those of the subscriptions in the search's group, or that of its subscription.
func FindAssociations(ctx context.Context, client *azure.Client, search Search) iter.Seq[Found[Association]] {
	c := For(client)
	return searchTree(ctx, c, search, func(top resourceid.ID, under []node) ([]Association, error) {
		switch subscription, _ := top.Subscription(); {
		case top.Kind() == resourceid.KindSubscription:
			parent, err := c.Locate(ctx, subscription, "")
			if err != nil {
				return nil, err
			}
			return []Association{{Subscription: subscription, Group: parent}}, nil
		case top.Kind() == resourceid.KindManagementGroup && !search.Recursive:
			group, err := c.Group(ctx, resourceid.ManagementGroup(top.Name()))
			for _, subscription := range slices.Sorted(slices.Values(group.Subscriptions)) {
				under = append(under, node{id: subscription.ID(), parent: group.Name})
			}
			return associationsAmong(under), err
		}
		return associationsAmong(under), nil
	})
}

// searchTree is Walk for objects that the list of descendants itself holds.
func searchTree[T any](ctx context.Context, c *Client, search Search, among func(top resourceid.ID, under []node) ([]T, error)) iter.Seq[Found[T]] {
	return func(yield func(Found[T]) bool) {
		top, under, err := c.scopesOf(ctx, search)
		if err != nil && (!yield(Found[T]{Scope: top, Err: err}) || !errors.Is(err, azure.ErrHidden)) {
			return
		}
		objects, err := among(top, under)
		yield(Found[T]{Scope: top, Objects: objects, Err: err})
	}
}
