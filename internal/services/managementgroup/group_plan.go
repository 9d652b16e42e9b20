package managementgroup

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

func planGroup(ctx context.Context, plan *protocol.Plan) {
	// Both were validated, or converted, before they got here.
	before, _ := groupIn(plan.Prior)
	wanted, _ := groupIn(plan.Planned)
	if plan.Destroying() || !plan.Creating() && plan.Changes("name") {
		warnOfDeletion(ctx, plan, before)
		return
	}
	if plan.Creating() {
		plan.MarkReplacement(wanted.name.Key())
	} else {
		plan.Keep("tenant_scoped_id") // azurerm 3 did not record it, and a refresh fills it in.
		if wanted.parent != "" && plan.Changes("parent_management_group_id") {
			warnOfObstacles(ctx, plan, wanted.parent, before.name.ID())
		}
	}
	if wanted.parent != "" && wanted.parent.Equal(wanted.name) {
		plan.Fail("parent_management_group_id", fmt.Sprintf("Management group %s cannot be its own parent", wanted.name), "Name another group.")
	}
	planList(ctx, plan, before, wanted)
}

// planList works from the configuration, because SDKv2 cannot tell an omitted list from an empty one.
func planList(ctx context.Context, plan *protocol.Plan, before, wanted groupState) {
	configured := plan.Config.GetAttr("subscription_ids")
	if configured.IsNull() {
		plan.Set("managed_subscription_ids", setOf(nil))
		if !plan.Creating() {
			plan.Keep("subscription_ids")
		}
		return
	}

	listed, _ := subscriptionsIn(plan.Config, "subscription_ids")
	gained, lost := without(listed, before.members), without(before.members, listed)
	_, destinationKnown := attribute.Text(plan.Config, "on_remove")
	if wanted.onRemove.keep {
		lost = among(lost, before.managed) // Members that the list never placed are none of its business.
	}
	changed := plan.Creating() || !configured.IsWhollyKnown() || len(gained)+len(lost) > 0
	switch {
	case !changed:
		plan.Keep("subscription_ids", "managed_subscription_ids")
	case configured.IsWhollyKnown() && destinationKnown:
		plan.Set("subscription_ids", configured)
		plan.Set("managed_subscription_ids", setOf(listed))
	default:
		plan.SetUnknown("subscription_ids", "managed_subscription_ids")
	}
	if wanted.name == "" {
		return
	}

	for _, subscription := range listed {
		intentsOf(plan.Client).declare(plan, "subscription_ids", subscription, intent{group: wanted.name, by: byList, changed: changed})
	}
	if !plan.Creating() {
		warnOfObstacles(ctx, plan, wanted.name, idsOf(gained)...)
	} else if wanted.parent != "" {
		warnOfObstacles(ctx, plan, wanted.parent, idsOf(gained)...) // A new group inherits exactly what its parent has.
	}
	if wanted.onRemove.keep {
		return
	}
	advice := handoverAdvice("on_remove")
	if !configured.IsWhollyKnown() {
		advice = "This happens unless it turns out to be in subscription_ids, which is not fully known yet. " + advice
	} else {
		for _, subscription := range lost {
			intentsOf(plan.Client).declare(plan, "subscription_ids", subscription, intent{group: wanted.name, by: byOmission, changed: true})
		}
	}
	warnOfEvictions(ctx, plan, lost, wanted.name, wanted.onRemove, advice)
}

func warnOfDeletion(ctx context.Context, plan *protocol.Plan, before groupState) {
	var groups []resourceid.ManagementGroup
	plan.Check(ctx, func(ctx context.Context) {
		if group, err := hierarchy.Of(plan.Client).Group(ctx, before.name); err == nil {
			groups = group.Groups
		}
	})
	ours := before.releasable(before.members)
	warnOfEvictions(ctx, plan, ours, before.name, before.onRemove, handoverAdvice("on_remove"))
	if staying := children(slices.Sorted(slices.Values(groups)), without(before.members, ours)); len(staying) > 0 {
		plan.Warn(fmt.Sprintf("Management group %s is not empty", before.name), report.Paragraphs(
			"Its delete fails unless these are destroyed or moved first:\n"+report.Bullets(staying...), deleteOrderAdvice))
	}
}

func setOf(subscriptions []resourceid.Subscription) cty.Value {
	if len(subscriptions) == 0 {
		return cty.SetValEmpty(cty.String)
	}
	values := make([]cty.Value, len(subscriptions))
	for i, subscription := range subscriptions {
		values[i] = cty.StringVal(string(subscription))
	}
	return cty.SetVal(values)
}
