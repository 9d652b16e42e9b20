package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

// handoverWait is how long a release gives another resource of the same apply to claim the subscription.
const handoverWait = 2 * time.Second

// mover places and releases subscriptions for every resource, so that they honour each other's claims.
type mover struct {
	tree   *hierarchy.Client
	claims *azure.Claims
}

func moverOf(client *azure.Client) mover {
	return mover{tree: hierarchy.For(client), claims: &client.Claims}
}

func (m mover) claim(subscription resourceid.Subscription) { m.claims.Claim(subscription.ID().Key()) }

func (m mover) claimed(subscription resourceid.Subscription) bool {
	return m.claims.Claimed(subscription.ID().Key())
}

// awaitHandover returns once all the subscriptions are claimed, or after handoverWait.
func (m mover) awaitHandover(ctx context.Context, subscriptions ...resourceid.Subscription) {
	deadline := time.Now().Add(handoverWait)
	for _, subscription := range subscriptions {
		m.claims.AwaitClaim(ctx, subscription.ID().Key(), deadline)
	}
}

// ensure is place for a subscription that may well be in the group already, and then is not written at all.
func (m mover) ensure(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup) diag.Diagnostics {
	return m.takeOver(ctx, subscription, group, func() diag.Diagnostics {
		// Once this run has moved it, a read could still show its old place.
		if !m.tree.Unsettled(subscription.ID()) && m.isIn(ctx, subscription, group) {
			return nil
		}
		return m.put(ctx, subscription, group)
	})
}

// place claims the subscription and moves it into the group: one PUT, then a read that confirms the parent.
func (m mover) place(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup) diag.Diagnostics {
	return m.takeOver(ctx, subscription, group, func() diag.Diagnostics { return m.put(ctx, subscription, group) })
}

func (m mover) takeOver(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup, move func() diag.Diagnostics) diag.Diagnostics {
	m.claim(subscription)
	unlock, err := m.claims.Lock(ctx, subscription.ID().Key())
	if err != nil {
		return moveFailure(subscription, string(group), err)
	}
	defer unlock()
	return move()
}

func (m mover) put(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup) diag.Diagnostics {
	wasUnsettled := m.tree.Unsettled(subscription.ID())
	if err := m.tree.Place(ctx, subscription, group); err != nil {
		// Whether Azure accepts a PUT for a subscription that is already there is not known.
		isThere := func() bool { return m.isIn(ctx, subscription, group) }
		if (!wasUnsettled || hierarchy.CauseOf(err) == hierarchy.OtherCause) && wasNeedless(ctx, err, isThere) {
			return nil
		}
		return moveFailure(subscription, string(group), err)
	}
	return report.Unconfirmed(fmt.Sprintf("subscription %s in %s", subscription, group), m.tree.AwaitPlacement(ctx, subscription, group))
}

// wasNeedless reports whether a refused move had already been made. Reads may lag behind it, so they get a moment
// where Azure names no other cause, and longer if an attempt of our own got no answer.
func wasNeedless(ctx context.Context, refusal error, done func() bool) bool {
	limit := time.Second
	switch {
	case hierarchy.CauseOf(refusal) != hierarchy.OtherCause:
		return done()
	case azure.InDoubt(refusal):
		limit = 30 * time.Second
	}
	return azure.WaitUpTo(ctx, limit, "reads to show whether the move was made", func(context.Context) error {
		if done() {
			return nil
		}
		return azure.NotYet(refusal)
	}) == nil
}

// isIn wants two reads to agree, since it decides that a write is not needed.
func (m mover) isIn(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup) bool {
	for range 2 {
		if held, err := m.tree.Holds(ctx, group, subscription); err != nil || !held {
			return false
		}
	}
	return true
}

// release sends the subscription from home to its destination, unless it has been claimed or has left by now.
func (m mover) release(ctx context.Context, subscription resourceid.Subscription, home resourceid.ManagementGroup, to destination) diag.Diagnostics {
	if to.keep {
		return nil
	}
	unlock, err := m.claims.Lock(ctx, subscription.ID().Key())
	if err != nil {
		return releaseFailure(subscription, home, err)
	}
	defer unlock()
	if m.claimed(subscription) {
		tflog.Info(ctx, fmt.Sprintf("not releasing subscription %s: another resource has claimed it", subscription))
		return nil
	}
	target := to.resolve(ctx, m.tree)
	if target.Equal(home) {
		return nil
	}
	if present, err := m.stillIn(ctx, subscription, home); err != nil || !present {
		return releaseFailure(subscription, home, err)
	}
	if m.claimed(subscription) {
		return nil // Claimed during the reads. The claimant waits for the lock, and then moves it directly.
	}
	// Whether Azure detaches from the root is not known, but a move to the default group comes to the same.
	if root, _ := m.tree.Root(ctx); to.group != "" || target != "" && home.Equal(root) {
		return m.put(ctx, subscription, target)
	}
	if err := m.tree.Detach(ctx, subscription, home); err != nil {
		// Azure refuses to detach a subscription that has left, as after a first attempt whose answer was lost.
		hasLeft := func() bool {
			present, err := m.stillIn(ctx, subscription, home)
			return err == nil && !present
		}
		if !wasNeedless(ctx, err, hasLeft) {
			return releaseFailure(subscription, home, err)
		}
	}
	return nil
}

func (m mover) stillIn(ctx context.Context, subscription resourceid.Subscription, home resourceid.ManagementGroup) (bool, error) {
	parent, err := m.tree.Locate(ctx, subscription, home)
	if errors.Is(err, hierarchy.ErrSubscriptionGone) {
		return false, nil
	}
	if errors.Is(err, hierarchy.ErrHidden) {
		// It is no obstacle that its new home is hidden, if the old one can say that it has left.
		if held, readErr := m.tree.Holds(ctx, home, subscription); readErr == nil {
			return held, nil
		}
	}
	return parent.Equal(home), err
}
