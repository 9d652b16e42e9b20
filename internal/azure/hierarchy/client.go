// Package hierarchy reads and changes the tree of management groups and subscriptions.
package hierarchy

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	apiVersion = "2023-04-01"
	service    = "/providers/Microsoft.Management"
	// accessLag is the longest that access to a new or moved part of the tree is reported to take.
	accessLag = 15 * time.Minute
)

// Client makes the calls, and remembers what this run has changed.
type Client struct {
	azure *azure.Client

	refresh      azure.SharedReads[Node]
	ancestry     azure.Memo[string, []resourceid.ManagementGroup]
	defaultGroup azure.Memo[struct{}, resourceid.ManagementGroup]

	mu         sync.Mutex
	changed    map[string]bool
	reparented bool
}

// Of returns the provider's one hierarchy client.
func Of(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		return &Client{azure: client, changed: map[string]bool{}}
	})
}

// Root is the tenant's root group, which is named after the tenant.
func (c *Client) Root(ctx context.Context) (resourceid.ManagementGroup, error) {
	caller, err := c.azure.Caller(ctx)
	return resourceid.ManagementGroup(caller.TenantID), err
}

// DefaultGroup is where Azure puts a detached subscription, and a new group that names no parent.
func (c *Client) DefaultGroup(ctx context.Context) (resourceid.ManagementGroup, error) {
	return c.defaultGroup.Get(ctx, struct{}{}, func(ctx context.Context) (resourceid.ManagementGroup, error) {
		root, err := c.Root(ctx)
		if err != nil {
			return "", err
		}
		settings, err := azure.Call[struct {
			Properties struct {
				Default string `json:"defaultManagementGroup"`
			} `json:"properties"`
		}](ctx, c.azure, get(root.ID().EscapedPath()+"/settings/default"))
		if azure.IsNotFound(err) || err == nil && settings.Properties.Default == "" {
			return root, nil
		}
		return groupIn(settings.Properties.Default), err
	})
}

// Unsettled reports whether this run has created or moved the scope, so that Azure may not have caught up with it.
func (c *Client) Unsettled(scope resourceid.ID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if subscription, ok := scope.Subscription(); ok {
		return c.reparented || c.changed[subscription.ID().Key()]
	}
	group, ok := scope.ManagementGroup()
	return ok && (c.reparented || c.changed[group.ID().Key()])
}

func (c *Client) noteChange(id resourceid.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changed[id.Key()] = true
	c.ancestry.Forget(id.Key())
}

// RetryAccessLag repeats an operation on a scope while Azure answers 403 and the scope is unsettled. Any other 403 is
// tried once more with a fresh token, since another tool may have changed the tree since this one signed in.
func (c *Client) RetryAccessLag(ctx context.Context, scope resourceid.ID, operation func(context.Context) error) error {
	lagging := c.accessLagging(azure.IsForbidden, scope)
	return c.azure.RetryLag(ctx, accessLag, "access to "+scope.String(), lagging, operation)
}

func (c *Client) accessLagging(denied func(error) bool, scopes ...resourceid.ID) func(error) bool {
	denials := 0
	return func(err error) bool {
		if !denied(err) {
			return false
		}
		denials++
		for _, scope := range scopes {
			if c.Unsettled(scope) {
				return true
			}
		}
		return denials == 1
	}
}

func get(path string) azure.Request {
	return azure.Request{Method: http.MethodGet, Path: path, APIVersion: apiVersion, Fresh: true}
}

type reference struct {
	ID string `json:"id"`
}

// groupIn takes the name from Azure's own spelling of a group, which is a bare name in some answers and an ID in others.
func groupIn(nameOrID string) resourceid.ManagementGroup {
	return resourceid.ManagementGroup(nameOrID[strings.LastIndex(nameOrID, "/")+1:])
}

// subscriptionIn goes by the ID, because the type that Azure gives a subscription varies between listings.
func subscriptionIn(id string) (resourceid.Subscription, bool) {
	parsed, err := resourceid.Parse(id)
	if err != nil {
		return "", false
	}
	if parsed.HasType("Microsoft.Management/managementGroups/subscriptions") {
		return resourceid.Subscription(strings.ToLower(parsed.Name())), true
	}
	return parsed.Subscription()
}
