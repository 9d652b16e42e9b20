package hierarchy

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// accessLag is the longest that access to a new or moved part of the tree is reported to take.
const accessLag = 15 * time.Minute

// changes is what this run has written, which Azure's reads and access checks may not show yet.
type changes struct {
	mu         sync.Mutex
	byID       map[string]change
	reparented bool
}

type changeKind int

const (
	untouched changeKind = iota
	created
	moved
	inDoubt
	deleted
)

type change struct {
	kind changeKind
	// parent is set by a move to a named group.
	parent resourceid.ManagementGroup
}

func (c *Client) note(id resourceid.ID, done change) {
	c.changes.mu.Lock()
	defer c.changes.mu.Unlock()
	c.changes.byID[id.Key()] = done
	if done.kind == moved && id.Kind() == resourceid.KindManagementGroup {
		c.changes.reparented = true
	}
	c.ancestry.Forget(id.Key())
}

func (c *Client) changeOf(id resourceid.ID) (done change, anyReparented bool) {
	c.changes.mu.Lock()
	defer c.changes.mu.Unlock()
	return c.changes.byID[id.Key()], c.changes.reparented
}

// Created reports whether this run made the group, which then exists whatever a read says.
func (c *Client) Created(name resourceid.ManagementGroup) bool {
	done, _ := c.changeOf(name.ID())
	return done.kind == created
}

// MovedTo reports whether this run took a group or subscription from its parent, and the new one if it named one.
func (c *Client) MovedTo(id resourceid.ID) (resourceid.ManagementGroup, bool) {
	done, _ := c.changeOf(id)
	return done.parent, done.kind == moved || done.kind == deleted
}

// Unsettled reports whether this run has created or moved the scope, so that Azure may not have caught up with it.
// After a re-parent that goes for every scope, since any may lie under the group.
func (c *Client) Unsettled(scope resourceid.ID) bool {
	if subscription, ok := scope.Subscription(); ok {
		scope = subscription.ID()
	} else if group, ok := scope.ManagementGroup(); ok {
		scope = group.ID()
	} else {
		return false
	}
	done, anyReparented := c.changeOf(scope)
	return done.kind != deleted && (done.kind != untouched || anyReparented)
}

// RetryAccessLag repeats an operation on a scope while Azure answers 403 and the scope is unsettled. Any other 403 is
// tried once more with a fresh token, since another tool may have changed the tree since this one signed in.
func (c *Client) RetryAccessLag(ctx context.Context, scope resourceid.ID, operation func(context.Context) error) error {
	return c.azure.RetryLag(ctx, accessLag, "access to "+scope.String(), c.accessLagging(azure.IsForbidden, scope), operation)
}

func (c *Client) accessLagging(denied func(error) bool, scopes ...resourceid.ID) func(error) bool {
	denials := 0
	return func(err error) bool {
		if !denied(err) {
			return false
		}
		denials++
		return denials == 1 || slices.ContainsFunc(scopes, c.Unsettled)
	}
}
