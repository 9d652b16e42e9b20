// Package hierarchy reads and changes the tree of management groups and subscriptions.
package hierarchy

import (
	"context"
	"net/http"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	apiVersion = "2023-04-01"
	service    = "/providers/Microsoft.Management"
)

// Client makes the calls, and remembers what this run has changed.
type Client struct {
	azure *azure.Client

	refresh          azure.SharedReads[Node]
	ancestry         azure.Memo[string, ancestry]
	defaultGroup     azure.Memo[struct{}, resourceid.ManagementGroup]
	nameCheckSeesAll azure.Memo[struct{}, bool]

	changes changes
}

// For returns the provider's one hierarchy client.
func For(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		return &Client{azure: client, changes: changes{byID: map[string]change{}}}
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
