package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// handOverWait is how long a release gives another resource of the same apply to claim the subscription.
const handOverWait = 2 * time.Second

// release sends subscriptions from a group to their destination, after waiting that long for claims. It leaves alone
// any that has been claimed, or has left the group, and returns those that it failed to release.
func release[T any](ctx context.Context, op *lifecycle.Operation[T], from resourceid.ManagementGroup, to destination, wait time.Duration, subscriptions ...resourceid.Subscription) ([]resourceid.Subscription, diag.Diagnostics) {
	if to.keep {
		return nil, nil
	}
	store := hierarchy.For(op.Client).Associations
	store.AwaitClaims(ctx, wait, associationsIn(from, subscriptions)...)
	return forEach(subscriptions, func(subscription resourceid.Subscription) diag.Diagnostics {
		err := store.Remove(ctx, hierarchy.Association{Subscription: subscription, Group: from, ReleaseTo: to.group, MovedAt: op.WrittenAt})
		return report.Failure("release", fmt.Sprintf("subscription %s from %s", subscription, from), err, append(explain(err), keepAdvice)...)
	})
}

var errTakerMayNotStart = errors.New("another change in this apply has failed, so a resource that is to take the subscription may never start")

// evict is the release of what a list loses. The plan says nothing of a subscription that another resource takes, so this
// waits for as long as one may come, and after a failure keeps what has not been claimed.
func evict(ctx context.Context, op *groupOperation, group groupState, lost []resourceid.Subscription) ([]resourceid.Subscription, diag.Diagnostics) {
	store := hierarchy.For(op.Client).Associations
	if len(lost) == 0 || group.onRemove.keep || !store.AwaitClaimsOrLull(ctx, handOverWait, associationsIn(group.Name, lost)...) {
		return release(ctx, op, group.Name, group.onRemove, 0, lost...)
	}
	return forEach(lost, func(subscription resourceid.Subscription) diag.Diagnostics {
		if store.Claimed(hierarchy.Association{Subscription: subscription}) {
			return nil
		}
		return report.Failure("release", fmt.Sprintf("subscription %s from %s", subscription, group.Name), errTakerMayNotStart, "It stays where it is. See the other errors, then apply again.")
	})
}

func associationsIn(group resourceid.ManagementGroup, subscriptions []resourceid.Subscription) []hierarchy.Association {
	return attribute.Each(subscriptions, func(subscription resourceid.Subscription) hierarchy.Association {
		return hierarchy.Association{Subscription: subscription, Group: group}
	})
}
