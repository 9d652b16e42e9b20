package managementgroup

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/parallel"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// applyList places the subscriptions that the list gains, releases those that it loses, and records the real members.
func (m mover) applyList(ctx context.Context, d *schema.ResourceData, before, wanted groupState) diag.Diagnostics {
	gained, lost := without(wanted.members, before.members), without(before.members, wanted.members)
	unplaced, diags := forEach(gained, func(subscription resourceid.Subscription) diag.Diagnostics {
		return m.ensure(ctx, subscription, wanted.name)
	})
	if !wanted.onRemove.keep {
		m.awaitHandover(ctx, lost...)
	}
	unreleased, releaseDiags := forEach(lost, func(subscription resourceid.Subscription) diag.Diagnostics {
		return m.release(ctx, subscription, wanted.name, wanted.onRemove)
	})

	return slices.Concat(diags, releaseDiags, diag.FromErr(attribute.Set(d, attribute.Values{
		"subscription_ids":         spelledAsIn(slices.Concat(without(wanted.members, unplaced), unreleased), d.GetRawState(), d.GetRawPlan()),
		"managed_subscription_ids": guids(slices.Concat(without(wanted.managed, unplaced), among(unreleased, before.managed))),
	})))
}

// forEach works on every subscription, whatever happens to the others, and returns those that failed.
func forEach(subscriptions []resourceid.Subscription, work func(resourceid.Subscription) diag.Diagnostics) (failed []resourceid.Subscription, diags diag.Diagnostics) {
	outcomes := parallel.Map(parallelism, subscriptions, func(_ int, subscription resourceid.Subscription) diag.Diagnostics { return work(subscription) })
	for i, outcome := range outcomes {
		if outcome.HasError() {
			failed = append(failed, subscriptions[i])
		}
	}
	return failed, slices.Concat(outcomes...)
}

func without(all, unwanted []resourceid.Subscription) []resourceid.Subscription {
	drop := make(map[resourceid.Subscription]bool, len(unwanted))
	for _, subscription := range unwanted {
		drop[subscription] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(subscription resourceid.Subscription) bool { return drop[subscription] })
}

func among(all, wanted []resourceid.Subscription) []resourceid.Subscription {
	return without(all, without(all, wanted))
}

func sameMembers(a, b []resourceid.Subscription) bool {
	return len(a) == len(b) && len(without(a, b)) == 0
}

func guids(subscriptions []resourceid.Subscription) []string {
	texts := make([]string, len(subscriptions))
	for i, subscription := range subscriptions {
		texts[i] = string(subscription)
	}
	return texts
}

func idsOf(subscriptions []resourceid.Subscription) []resourceid.ID {
	ids := make([]resourceid.ID, len(subscriptions))
	for i, subscription := range subscriptions {
		ids[i] = subscription.ID()
	}
	return ids
}
