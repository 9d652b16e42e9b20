package hierarchy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// ChangedThisRun reports whether this run has created or moved the scope, so that Azure may not have caught up with
// it. After a group gets a new parent that goes for every scope, since any may lie under the group.
func (c *Client) ChangedThisRun(scope resourceid.ID) bool {
	if subscription, ok := scope.Subscription(); ok {
		return c.azure.OutcomeOf(subscription.ID()) != azure.NotWritten || c.reparented.Load()
	}
	group, ok := scope.ManagementGroup()
	if !ok {
		return false
	}
	outcome := c.azure.OutcomeOf(group.ID())
	return outcome == azure.Created || outcome == azure.Unanswered || outcome != azure.Deleted && c.reparented.Load()
}

// WithAccessRetry runs a call at a scope, and waits out a 403 that follows a change to the hierarchy. Azure also answers
// so under a management group that does not exist, which becomes ErrGroupMissing.
func (c *Client) WithAccessRetry(ctx context.Context, scope resourceid.ID, call func(context.Context) error) error {
	err := c.retryDenial(ctx, scope, call)
	if group, ok := scope.ManagementGroup(); ok && !azure.InDoubt(err) && (isDenial(err) || mayBeAboutGroup(err)) {
		if _, groupErr := c.Group(ctx, group); errors.Is(groupErr, ErrGroupMissing) {
			return fmt.Errorf("%s: %w", group, ErrGroupMissing)
		}
	}
	return err
}

func (c *Client) retryDenial(ctx context.Context, scope resourceid.ID, call func(context.Context) error) error {
	return c.azure.RetryLag(ctx, "access to "+scope.String(), func(err error) time.Duration {
		if !isDenial(err) {
			return 0
		}
		return c.accessLag(scope)
	}, call)
}

// isDenial leaves out the 403 for a right on another object, such as a managed identity, which no wait cures.
func isDenial(err error) bool {
	return azure.IsForbidden(err) && !azure.HasCode(err, "LinkedAuthorizationFailed")
}

// mayBeAboutGroup reports a 404 that does not name a policy or role object. What Azure says of a missing group, where
// it does not answer 403, is not known.
func mayBeAboutGroup(err error) bool {
	code := azure.Refusal(err).Code
	return azure.IsNotFound(err) && !strings.HasPrefix(code, "Policy") && !strings.HasPrefix(code, "Role")
}

// accessLag allows one retry even where this run has changed nothing, since another tool may have done so after this
// one signed in.
func (c *Client) accessLag(scopes ...resourceid.ID) time.Duration {
	if slices.ContainsFunc(scopes, c.ChangedThisRun) {
		return c.azure.AccessLag()
	}
	return azure.RetryOnce
}

// MovedTo reports whether this run has taken a group or subscription from its parent, and the new one if it named one.
func (c *Client) MovedTo(id resourceid.ID) (parent resourceid.ManagementGroup, moved bool) {
	if id.Kind() == resourceid.KindManagementGroup {
		group, outcome := c.Groups.Written(id)
		if outcome == azure.Deleted {
			return "", true
		}
		return group.Parent, group.Parent != ""
	}
	association, outcome := c.Associations.Written(id)
	if outcome == azure.Deleted {
		return association.ReleaseTo, true
	}
	return association.Group, association.Group != ""
}
