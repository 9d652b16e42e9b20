package managementgroup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/parallel"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// applyList moves in the subscriptions that the list gains, releases those that it loses, and records the result.
func applyList(ctx context.Context, op *groupOperation, before, wanted groupState) {
	store := hierarchy.For(op.Client).Associations
	gained, lost := without(wanted.Subscriptions, before.Subscriptions), without(before.Subscriptions, wanted.Subscriptions)
	unmoved, diags := forEach(gained, func(subscription resourceid.Subscription) diag.Diagnostics {
		move := fmt.Sprintf("subscription %s to %s", subscription, wanted.Name)
		want := hierarchy.Association{Subscription: subscription, Group: wanted.Name}
		if !slices.Contains(before.managed, subscription) {
			want.MovedAt = op.WrittenAt // That write may have released it.
		}
		result, err := store.Create(ctx, want)
		if result.Unconfirmed != nil {
			return report.Warning("Could not read back the move of "+move, result.Unconfirmed.Error())
		}
		return report.Failure("move", move, err, explain(err)...)
	})
	op.Report(diags)
	unreleased, diags := evict(ctx, op, wanted, lost)
	op.Report(diags)
	if len(gained)+len(lost) > 0 {
		op.NoteWrite()
	}
	op.RecordValues(attribute.Map{
		"subscription_ids":         spelledAsIn(slices.Concat(without(wanted.Subscriptions, unmoved), unreleased), op.Prior, op.Planned),
		"managed_subscription_ids": guidSet(slices.Concat(without(wanted.managed, unmoved), among(unreleased, before.managed))),
	})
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

func sameSubscriptions(a, b []resourceid.Subscription) bool {
	return len(a) == len(b) && len(without(a, b)) == 0
}

func guids(subscriptions []resourceid.Subscription) []string {
	return attribute.Each(subscriptions, func(subscription resourceid.Subscription) string { return string(subscription) })
}

func guidSet(subscriptions []resourceid.Subscription) cty.Value {
	return attribute.SetValue(guids(subscriptions), cty.StringVal)
}

// subscriptionsIn reads the known subscriptions of a list that has passed validation.
func subscriptionsIn(values cty.Value, name string) []resourceid.Subscription {
	subscriptions := attribute.Each(attribute.Strings(values, name), func(spelling string) resourceid.Subscription {
		subscription, _ := resourceid.ParseSubscription(spelling)
		return subscription
	})
	slices.Sort(subscriptions)
	return slices.Compact(subscriptions)
}

// spelledAsIn gives each subscription the spelling that it has in the last of the objects to list it, else its GUID.
func spelledAsIn(subscriptions []resourceid.Subscription, objects ...cty.Value) cty.Value {
	spellings := map[resourceid.Subscription]string{}
	for _, object := range objects {
		for _, spelling := range attribute.Strings(object, "subscription_ids") {
			subscription, _ := resourceid.ParseSubscription(spelling)
			spellings[subscription] = spelling
		}
	}
	return attribute.SetValue(subscriptions, func(subscription resourceid.Subscription) cty.Value {
		return cty.StringVal(cmp.Or(spellings[subscription], string(subscription)))
	})
}
