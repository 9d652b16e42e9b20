package hierarchy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	// newSubscriptionLag bounds the wait for Azure to learn of a subscription, which a mistyped GUID also sits through.
	newSubscriptionLag = 3 * time.Minute
	// readLag bounds the wait for a completed write to show in reads.
	readLag = 2 * time.Minute
)

var (
	// ErrSubscriptionGone means that Azure answered SubscriptionNotFound.
	ErrSubscriptionGone = errors.New("the subscription does not exist")
	// ErrHidden means that the caller cannot see where the subscription is.
	ErrHidden = errors.New("the signed-in identity cannot see where the subscription is")
)

func placementPath(subscription resourceid.Subscription, group resourceid.ManagementGroup) string {
	return group.ID().EscapedPath() + subscription.ID().EscapedPath()
}

// Place moves the subscription into the group with one PUT, from wherever it is.
func (c *Client) Place(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup) error {
	return c.move(ctx, http.MethodPut, subscription, group)
}

// Detach has Azure move the subscription from the group to the default group.
func (c *Client) Detach(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup) error {
	return c.move(ctx, http.MethodDelete, subscription, group)
}

func (c *Client) move(ctx context.Context, method string, subscription resourceid.Subscription, group resourceid.ManagementGroup) error {
	started := time.Now()
	groupAccessLags := c.accessLagging(lacksGroupRights, group.ID())
	subscriptionAccessLags := c.accessLagging(func(error) bool { return true })
	isNew := func() bool { return method == http.MethodPut && time.Since(started) < newSubscriptionLag }
	lagging := func(err error) bool {
		switch CauseOf(err) {
		case ConcurrentMove:
			return true
		case UnknownSubscription:
			return isNew()
		case NoRightsOnSubscription:
			// Nobody has rights on a subscription that Azure does not know yet, so it may answer this way too.
			return isNew() && CauseOf(c.readSubscription(ctx, subscription)) == UnknownSubscription || subscriptionAccessLags(err)
		default:
			return groupAccessLags(err)
		}
	}
	err := c.azure.RetryLag(ctx, accessLag, fmt.Sprintf("Azure to move subscription %s", subscription), lagging, func(ctx context.Context) error {
		_, err := c.azure.Do(ctx, azure.Request{Method: method, Path: placementPath(subscription, group), APIVersion: apiVersion, Fresh: true})
		return err
	})
	switch {
	case err == nil && method == http.MethodPut:
		c.note(subscription.ID(), change{kind: moved, parent: group})
	case err == nil:
		c.note(subscription.ID(), change{kind: moved})
	case azure.InDoubt(err):
		c.note(subscription.ID(), change{kind: inDoubt})
	}
	return err
}

// Holds asks, with one fresh read, whether the group is the subscription's parent.
func (c *Client) Holds(ctx context.Context, group resourceid.ManagementGroup, subscription resourceid.Subscription) (bool, error) {
	placed, err := azure.Call[entity](ctx, c.azure, get(placementPath(subscription, group)))
	if status := azure.Status(err); status == http.StatusNotFound || status == http.StatusBadRequest {
		return false, nil // Under another group: Azure has answered that with either status.
	}
	// A 200 alone is no proof, since it may also be given for a grandchild.
	return err == nil && placed.parent().Equal(group), err
}

// AwaitPlacement waits until a read shows the move that Place completed.
func (c *Client) AwaitPlacement(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup) error {
	return azure.WaitUpTo(ctx, readLag, fmt.Sprintf("subscription %s to show in %s", subscription, group), func(ctx context.Context) error {
		return c.RetryAccessLag(ctx, group.ID(), func(ctx context.Context) error {
			held, err := c.Holds(ctx, group, subscription)
			if err == nil && !held {
				return azure.NotYet(fmt.Errorf("reads do not show it in %s yet", group))
			}
			return err
		})
	})
}

// Locate finds the subscription's parent with fresh single reads, trying the expected group first if there is one.
// It returns ErrSubscriptionGone or ErrHidden when there is no parent to give.
func (c *Client) Locate(ctx context.Context, subscription resourceid.Subscription, expected resourceid.ManagementGroup) (resourceid.ManagementGroup, error) {
	if expected != "" {
		held, err := c.Holds(ctx, expected, subscription)
		if held {
			return expected, nil
		} else if err != nil && !azure.IsForbidden(err) {
			return "", err
		}
	}
	found, err := c.entityNamed(ctx, subscription.ID())
	if err != nil && !azure.IsForbidden(err) {
		return "", err
	} else if found.parent() != "" {
		return found.parent(), nil
	}

	// No entity means "not visible to this caller". Only the subscription itself can say that it is gone.
	err = c.readSubscription(ctx, subscription)
	switch {
	case CauseOf(err) == UnknownSubscription:
		return "", ErrSubscriptionGone
	case err == nil, azure.IsMissingOrForbidden(err), azure.HasCode(err, "InvalidAuthenticationTokenTenant"):
		return "", ErrHidden
	}
	return "", err
}

func (c *Client) readSubscription(ctx context.Context, subscription resourceid.Subscription) error {
	_, err := c.azure.Do(ctx, azure.Request{Method: http.MethodGet, Path: subscription.ID().EscapedPath(), APIVersion: "2022-12-01", Fresh: true})
	return err
}

// RefreshPlacement is Locate for a refresh: a shared listing may confirm that the subscription is where state has it.
func (c *Client) RefreshPlacement(ctx context.Context, subscription resourceid.Subscription, recorded resourceid.ManagementGroup) (resourceid.ManagementGroup, error) {
	listed, ok := c.refresh.Listed(ctx, subscription.ID().Key(), c.wholeTree(), c.subscriptionsOf(recorded))
	if ok && listed.Parent.Equal(recorded) {
		return recorded, nil
	}
	return c.Locate(ctx, subscription, recorded)
}
