package managementgroup

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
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
		if wanted.name != "" {
			plan.Set("name", cty.StringVal(string(wanted.name))) // As state will have it, so that dependants plan the same value.
		}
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
	if wanted.onRemove.keep {
		lost = among(lost, before.managed) // Members that the list never placed are none of its business.
	}
	changed := plan.Creating() || !configured.IsWhollyKnown() || len(gained)+len(lost) > 0
	switch {
	case !changed:
		plan.Keep("subscription_ids", "managed_subscription_ids")
	case configured.IsWhollyKnown() && !wanted.onRemove.unknown:
		// A member that stays keeps its place and its spelling, so that the plan shows only what comes and goes.
		plan.Set("subscription_ids", setOf(spelledAsIn(slices.Concat(without(before.members, lost), gained), plan.Config, plan.Prior)))
		plan.Set("managed_subscription_ids", setOf(guids(listed)))
	default:
		plan.SetUnknown("subscription_ids", "managed_subscription_ids")
	}
	warnOfArrivals(ctx, plan, wanted, gained)
	if wanted.name == "" {
		return
	}

	for _, subscription := range listed {
		intentsOf(plan.Client).declare(plan, "subscription_ids", subscription, intent{group: wanted.name, by: byList, changed: changed})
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

// warnOfArrivals checks the moves into a group. A new one is judged by its parent, since it inherits exactly what that has.
func warnOfArrivals(ctx context.Context, plan *protocol.Plan, wanted groupState, arriving []resourceid.Subscription) {
	if len(arriving) == 0 {
		return
	}
	plan.Check(ctx, func(ctx context.Context) {
		target := wanted.name
		if plan.Creating() {
			target = wanted.parent
			if plan.Config.GetAttr("parent_management_group_id").IsNull() {
				target, _ = hierarchy.For(plan.Client).Root(ctx) // Empty if signing in fails, which the apply reports.
			}
		}
		if target != "" {
			warnOfObstacles(ctx, plan, target, idsOf(arriving)...)
		}
	})
}

func warnOfDeletion(ctx context.Context, plan *protocol.Plan, before groupState) {
	var groups []resourceid.ManagementGroup
	plan.Check(ctx, func(ctx context.Context) {
		if group, err := hierarchy.For(plan.Client).Group(ctx, before.name); err == nil {
			groups = group.Groups
		}
	})
	ours := before.releasable(before.members)
	advice := handoverAdvice("on_remove")
	if !plan.Destroying() {
		advice = "A new name replaces the group, and the old one is deleted first. Set create_before_destroy on it, and what the new list names moves there directly."
	}
	warnOfEvictions(ctx, plan, ours, before.name, before.onRemove, advice)
	if staying := children(slices.Sorted(slices.Values(groups)), without(before.members, ours)); len(staying) > 0 {
		plan.Warn(fmt.Sprintf("Management group %s is not empty", before.name), report.Paragraphs(
			"Its delete fails unless these are destroyed or moved first:\n"+report.Bullets(staying...), releaseRule, deleteOrderAdvice))
	}
}

func setOf(texts []string) cty.Value {
	if len(texts) == 0 {
		return cty.SetValEmpty(cty.String)
	}
	values := make([]cty.Value, len(texts))
	for i, text := range texts {
		values[i] = cty.StringVal(text)
	}
	return cty.SetVal(values)
}
