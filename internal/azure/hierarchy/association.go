package hierarchy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	associations "github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/subscriptionundermanagementgroups"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	// newSubscriptionLag bounds the wait for Azure to learn of a subscription, which a mistyped GUID also sits through.
	newSubscriptionLag = 3 * time.Minute
	// associationReadLag is a little over azurerm's wait, since no bound is known.
	associationReadLag  = 2 * time.Minute
	concurrentMoveLimit = 15 * time.Minute
)

// ErrSubscriptionGone means that Azure answered SubscriptionNotFound.
var ErrSubscriptionGone = fmt.Errorf("the subscription %w", azure.ErrGone)

// Association is a subscription and its parent group. A write moves the subscription there with one PUT, and a delete
// releases it, if it is still there.
type Association struct {
	Subscription resourceid.Subscription
	Group        resourceid.ManagementGroup
	// ReleaseTo is where a delete sends the subscription. If it is empty, Azure sends it to the default group.
	ReleaseTo resourceid.ManagementGroup
	// MovedAt is when an earlier run may last have moved it: into the group for a delete, and out of it for a write. For a
	// while after that, a read that makes the request seem needless may be of the time before.
	MovedAt time.Time
}

func (a Association) movedLately() bool { return time.Since(a.MovedAt) < associationReadLag }

// ID is the subscription's, since it has one parent.
func (a Association) ID() resourceid.ID { return a.Subscription.ID() }

func (a Association) sdkID() associations.SubscriptionId {
	return associations.NewSubscriptionID(url.PathEscape(string(a.Group)), url.PathEscape(string(a.Subscription)))
}

func (c *Client) associationKind() azure.Kind[Association] {
	return azure.Kind[Association]{
		Noun:         "association",
		ID:           Association.ID,
		AlwaysExists: true,
		Patches:      true,
		Put:          c.putAssociation,
		Delete:       c.release,
		Listings:     c.associationListings,
		Shows:        func(read, written Association) bool { return read.Group.Equal(written.Group) },
		ReadLag:      associationReadLag,
		Get: func(ctx context.Context, at Association) (found Association, err error) {
			found = at
			err = c.retryDenial(ctx, at.Group.ID(), func(ctx context.Context) (err error) {
				found.Group, err = c.Locate(ctx, at.Subscription, at.Group)
				return err
			})
			return found, err
		},
	}
}

func (c *Client) putAssociation(ctx context.Context, want Association, current *Association) (Association, error) {
	mayBeStale := c.mayShowEarlierStay(ctx, want)
	if current == nil && !mayBeStale && c.isThere(ctx, want) {
		return want, azure.ErrNothingToWrite
	}
	lastMove := want.MovedAt
	if c.azure.OutcomeOf(want.ID()) != azure.NotWritten {
		lastMove = time.Now()
	}
	err := c.move(ctx, want, true, func(ctx context.Context) error {
		answer, err := c.associationAPI.ManagementGroupSubscriptionsCreate(azure.ForSDK(ctx), want.sdkID(), associations.ManagementGroupSubscriptionsCreateOperationOptions{})
		return azure.Sent(answer.HttpResponse, err)
	})
	if mayBeStale && azure.InDoubt(err) {
		// A move that landed unrecorded would never be released, so it is worth waiting until reads can tell.
		mayBeStale = !readsCatchUp(ctx, lastMove)
	}
	// Whether Azure accepts a PUT for a subscription that is already there is not known.
	if err != nil && !mayBeStale &&
		alreadyDone(ctx, err, CauseOf(err) == OtherCause, func(ctx context.Context) bool { return c.isThere(ctx, want) }) {
		return want, nil
	}
	return want, err
}

// readsCatchUp waits until no read can be older than a move. It reports false if the operation has too little time left.
func readsCatchUp(ctx context.Context, movedAt time.Time) bool {
	return azure.WaitUpTo(ctx, azure.Within(ctx, associationReadLag), "reads to catch up", func(context.Context) error {
		if time.Since(movedAt) < associationReadLag {
			return azure.NotYet(errors.New("they may still miss the last move"))
		}
		return nil
	}) == nil
}

// mayShowEarlierStay reports that Terraform has just sent the subscription elsewhere, or may have.
func (c *Client) mayShowEarlierStay(ctx context.Context, want Association) bool {
	switch last, outcome := c.Associations.Written(want.ID()); outcome {
	case azure.NotWritten:
		return want.movedLately()
	case azure.Created, azure.Updated:
		return !last.Group.Equal(want.Group)
	case azure.Deleted:
		return !c.releaseTarget(ctx, last).Equal(want.Group)
	}
	return true
}

// releaseTarget is empty for a default group that the caller may not read, which Azure knows all the same.
func (c *Client) releaseTarget(ctx context.Context, from Association) resourceid.ManagementGroup {
	target := from.ReleaseTo
	if target == "" {
		target, _ = c.DefaultGroup(ctx)
	}
	return target
}

func (c *Client) release(ctx context.Context, from Association) error {
	target := c.releaseTarget(ctx, from)
	if target.Equal(from.Group) {
		return azure.ErrNothingToWrite
	}
	present, err := c.isThereDespiteLag(ctx, from)
	if err != nil {
		return err
	} else if !present || c.Associations.Claimed(from) { // One that is claimed during the reads then moves directly.
		return azure.ErrNothingToWrite
	}
	// Whether Azure detaches from the root is not known, but a move to the default group comes to the same.
	if root, _ := c.Root(ctx); from.ReleaseTo != "" || target != "" && from.Group.Equal(root) {
		_, err = c.putAssociation(ctx, Association{Subscription: from.Subscription, Group: target, MovedAt: from.MovedAt}, &from)
		return err
	}
	err = c.move(ctx, from, false, func(ctx context.Context) error {
		answer, err := c.associationAPI.ManagementGroupSubscriptionsDelete(azure.ForSDK(ctx), from.sdkID(), associations.ManagementGroupSubscriptionsDeleteOperationOptions{})
		return azure.Sent(answer.HttpResponse, err)
	})
	// Azure refuses to detach a subscription that has left, as after a first attempt whose answer was lost. Soon
	// after it arrived, though, a read that shows it elsewhere may be of the time before.
	if err != nil && (azure.InDoubt(err) || !from.movedLately()) && alreadyDone(ctx, err, CauseOf(err) == OtherCause, func(ctx context.Context) bool {
		present, err := c.isStillThere(ctx, from)
		return err == nil && !present
	}) {
		return nil
	}
	return err
}

func (c *Client) move(ctx context.Context, association Association, arriving bool, send func(context.Context) error) error {
	defer c.ancestry.Forget(association.ID().Key())
	return c.azure.RetryLag(ctx, fmt.Sprintf("Azure to move subscription %s", association.Subscription), func(err error) time.Duration {
		cause := CauseOf(err)
		if cause == NoRightsOnSubscription && arriving {
			// Nobody has rights on a subscription that Azure does not know yet, so it may answer this way too.
			if _, err := c.TenantOf(ctx, association.Subscription); CauseOf(err) == UnknownSubscription {
				cause = UnknownSubscription
			}
		}
		switch {
		case cause == ConcurrentMove:
			return concurrentMoveLimit
		case cause == UnknownSubscription && arriving:
			return newSubscriptionLag
		case cause == NoRightsOnSubscription:
			return azure.RetryOnce
		case cause == NoRightsOnGroup:
			return c.accessLag(association.Group.ID())
		}
		return 0
	}, send)
}

// Holds asks, with one fresh read, whether the group is the subscription's parent.
func (c *Client) Holds(ctx context.Context, association Association) (bool, error) {
	parent, err := c.parentSeenFrom(ctx, association)
	return err == nil && parent.Equal(association.Group), err
}

// parentSeenFrom returns Azure's spelling of the subscription's parent, or "" if it is not under the group at all.
func (c *Client) parentSeenFrom(ctx context.Context, association Association) (resourceid.ManagementGroup, error) {
	answer, err := c.associationAPI.ManagementGroupSubscriptionsGetSubscription(azure.ForSDK(ctx), association.sdkID(), associations.ManagementGroupSubscriptionsGetSubscriptionOperationOptions{})
	if azure.IsNotFound(err) || azure.Status(err) == http.StatusBadRequest && azure.HasCode(err, "BadRequest") {
		return "", nil // Under another group: Azure has answered that with either status.
	}
	// A 200 alone is no proof, since it may also be given for a grandchild.
	return groupIn(pointer.From(pointer.From(pointer.From(answer.Model).Properties).Parent).Id), err
}

// isThere wants two reads to agree, since it decides that a write is not needed.
func (c *Client) isThere(ctx context.Context, association Association) bool {
	for range 2 {
		if held, _ := c.Holds(ctx, association); !held {
			return false
		}
	}
	return true
}

// isThereDespiteLag does not believe that a subscription has left until reads have had time to show its move. It does not
// poll, which would give a stale read of someone else's later move many chances to have it released from their group.
func (c *Client) isThereDespiteLag(ctx context.Context, association Association) (bool, error) {
	present, err := c.isStillThere(ctx, association)
	lagLeft := associationReadLag - max(time.Since(association.MovedAt), 0)
	if err != nil || present || lagLeft <= 0 {
		return present, err
	}
	c.Associations.AwaitClaims(ctx, azure.Within(ctx, lagLeft), association)
	if present, err = c.isStillThere(ctx, association); err != nil || !present {
		return false, err
	}
	return c.isStillThere(ctx, association) // It takes two reads to outweigh the first.
}

func (c *Client) isStillThere(ctx context.Context, association Association) (bool, error) {
	parent, err := c.Locate(ctx, association.Subscription, association.Group)
	switch {
	case errors.Is(err, ErrSubscriptionGone):
		return false, nil
	case errors.Is(err, azure.ErrHidden) && !azure.IsForbidden(err):
		return false, nil // Its new group is hidden, but the old one has said that it has left.
	}
	return parent.Equal(association.Group), err
}

// Locate finds the subscription's parent with fresh single reads, trying the expected group first if there is one.
// With no parent to give, it returns ErrSubscriptionGone, or azure.ErrHidden with any 403 from the expected group.
func (c *Client) Locate(ctx context.Context, subscription resourceid.Subscription, expected resourceid.ManagementGroup) (resourceid.ManagementGroup, error) {
	hidden := azure.ErrHidden
	if expected != "" {
		switch parent, err := c.parentSeenFrom(ctx, Association{Subscription: subscription, Group: expected}); {
		case azure.IsForbidden(err):
			hidden = fmt.Errorf("%w: %w", azure.ErrHidden, err)
		case err != nil || parent.Equal(expected):
			return parent, err
		}
	}
	found, _, err := c.entityNamed(ctx, subscription.ID())
	if found.parent != "" || err != nil && !azure.IsForbidden(err) {
		return found.parent, err
	}
	// No entity means "not visible to this caller". Only the subscription itself can say that it is gone.
	switch _, err = c.TenantOf(ctx, subscription); {
	case CauseOf(err) == UnknownSubscription:
		return "", ErrSubscriptionGone
	case azure.IsOtherTenant(err):
		return "", fmt.Errorf("%w: %w", azure.ErrHidden, err)
	case err == nil, azure.IsMissingOrForbidden(err):
		return "", hidden
	}
	return "", err
}
