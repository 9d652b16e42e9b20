package managementgroup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// wantGroup takes an empty display name as an omitted one, as azurerm does.
func wantGroup(plan *protocol.Plan) attribute.Map {
	switch displayName, known := attribute.KnownString(plan.Config, "display_name"); {
	case displayName != "" || !known:
		return nil
	case plan.Creating():
		return attribute.Map{"display_name": cty.UnknownVal(cty.String)}
	}
	return attribute.Map{"display_name": plan.Prior.GetAttr("display_name")}
}

func planGroup(ctx context.Context, change *lifecycle.Change[hierarchy.Group]) {
	plan := change.Plan
	before, wanted := groupStateIn(plan.Prior), groupStateIn(plan.Planned)
	checkUnknownName(plan, before.Group, wanted.Group)
	if wanted.Name != "" && (plan.Replacing() || plan.Changes("parent_management_group_id")) {
		lifecycle.LedgerOf[plannedParent](plan.Client).Enter(plannedParent{wanted.Parent, !attribute.IsSet(plan.Config, "parent_management_group_id")}, wanted.Name.Key())
	}
	if plan.Destroying() || plan.Replacing() {
		if !plan.Destroying() && !attribute.Known(plan.Config, "name") {
			plan.Warn(fmt.Sprintf("Management group %s will be deleted", before.Name), "Its name is not known until apply, so it is replaced, even if the name turns out the same. "+
				"Azure deletes the policies and role assignments at it too. To keep it, make the name known, as by applying what it comes from first, with -target.")
		}
		warnOfDeletion(ctx, plan, before)
		// Terraform drops the warnings of a replacement's second plan, so the new group's list is checked in the first.
		arriving := subscriptionsIn(plan.Config, "subscription_ids")
		if wanted.Parent.Equal(before.Parent) {
			arriving = without(arriving, before.Subscriptions)
		}
		warnOfArrivals(ctx, plan, wanted, arriving)
		return
	}
	switch {
	case plan.Creating() && wanted.Name != "":
		plan.Set("name", cty.StringVal(string(wanted.Name))) // As state will have it, so that dependants plan the same value.
		if !wanted.Name.IsDocumentedName() {
			plan.Warn(fmt.Sprintf("Azure may refuse the name of management group %s", wanted.Name),
				"It documents that a name starts with a letter or digit, and does not end with a period. The name is sent as written.")
		}
	case plan.Creating():
		change.NeverKept = !attribute.Known(plan.Config, "parent_management_group_id") // Without a name, that tells groups apart.
	case plan.Changes("parent_management_group_id") && !wanted.Parent.Equal(wanted.Name):
		warnOfMoves(ctx, plan, wanted.Parent, "", move{before.ID(), before.Parent})
	}
	if wanted.Parent != "" && wanted.Parent.Equal(wanted.Name) {
		plan.Fail("parent_management_group_id", fmt.Sprintf("Management group %s cannot be its own parent", wanted.Name), "Name another group.")
	}
	planList(ctx, plan, before, wanted)
}

// unnamedChange is either a group that the plan destroys, or a new one whose name is not known until apply.
type unnamedChange struct{ destroyed, created *hierarchy.Group }

// checkUnknownName covers a new group that may turn out to be a destroyed one. Terraform can hold its create back until
// after the destroy, so no wait would save it.
func checkUnknownName(plan *protocol.Plan, before, wanted hierarchy.Group) {
	own := unnamedChange{destroyed: &before}
	if plan.Creating() && !plan.Private.PriorSeen && !attribute.Known(plan.Config, "name") {
		own = unnamedChange{created: &wanted}
	} else if !plan.Destroying() {
		return
	}
	for _, other := range lifecycle.LedgerOf[unnamedChange](plan.Client).Enter(own, "") {
		destroyed, created := cmp.Or(own.destroyed, other.destroyed), cmp.Or(own.created, other.created)
		if destroyed == nil || created == nil || plan.Applying {
			continue
		}
		summary := fmt.Sprintf("This plan deletes management group %s, which may still be configured", destroyed.Name)
		const detail = "It also creates a group whose name is not known until apply. If that is the same group, Azure deletes the policies and role assignments at it " +
			"before it is created again: write a moved block. Otherwise give it a display_name of its own, or make the two changes in separate applies."
		if cmp.Or(created.DisplayName, destroyed.DisplayName) == destroyed.DisplayName && cmp.Or(created.Parent, destroyed.Parent).Equal(destroyed.Parent) {
			plan.Fail("name", summary, detail)
		} else {
			plan.Warn(summary, detail)
		}
	}
}

// planList plans subscription_ids, which manages nothing when it is omitted.
func planList(ctx context.Context, plan *protocol.Plan, before, wanted groupState) {
	configured := plan.Config.GetAttr("subscription_ids")
	if configured.IsNull() {
		plan.Set("managed_subscription_ids", guidSet(nil))
		return
	}

	listed := subscriptionsIn(plan.Config, "subscription_ids")
	gained, lost := without(listed, before.Subscriptions), without(before.Subscriptions, listed)
	if wanted.onRemove.keep {
		lost = among(lost, before.managed) // Subscriptions that the list never added are none of its business.
	}
	changed := plan.Creating() || !configured.IsWhollyKnown() || len(gained)+len(lost) > 0
	switch {
	case !changed:
		plan.Keep("subscription_ids", "managed_subscription_ids")
	case configured.IsWhollyKnown() && !wanted.onRemove.unknown:
		// A subscription that stays keeps its spelling, so that the plan shows only what comes and goes.
		plan.Set("subscription_ids", spelledAsIn(slices.Concat(without(before.Subscriptions, lost), gained), plan.Config, plan.Prior))
		plan.Set("managed_subscription_ids", guidSet(listed))
	default:
		plan.SetUnknown("subscription_ids", "managed_subscription_ids")
	}
	warnOfArrivals(ctx, plan, wanted, gained)
	if wanted.Name == "" {
		return
	}

	for _, subscription := range listed {
		declare(plan, "subscription_ids", subscription, intent{group: wanted.Name, by: byList, changed: changed})
	}
	if wanted.onRemove.keep {
		return
	}
	advice := handOverAdvice("on_remove")
	if !configured.IsWhollyKnown() {
		advice = "This happens unless it turns out to be in subscription_ids, which is not fully known yet. " + advice
	} else {
		for _, subscription := range lost {
			declare(plan, "subscription_ids", subscription, intent{group: wanted.Name, by: byOmission, changed: true})
		}
	}
	eviction{subscriptions: lost, from: wanted.Name, to: wanted.onRemove, waitsForTakers: true, advice: advice}.warn(ctx, plan)
}

// warnOfArrivals checks the moves into a group. One that has no name yet is judged by its parent, whose branch it inherits.
func warnOfArrivals(ctx context.Context, plan *protocol.Plan, wanted groupState, arriving []resourceid.Subscription) {
	if len(arriving) == 0 {
		return
	}
	noteTaking(plan, arriving...)
	target := cmp.Or(wanted.Name, wanted.Parent)
	if target == "" && !attribute.IsSet(plan.Config, "parent_management_group_id") {
		plan.Check(ctx, func(ctx context.Context) {
			target, _ = hierarchy.For(plan.Client).Root(ctx) // Empty if signing in fails, which the apply reports.
		})
	}
	warnOfMoves(ctx, plan, target, cmp.Or(string(wanted.Name), wanted.DisplayName, "a new group"),
		attribute.Each(arriving, func(subscription resourceid.Subscription) move { return move{item: subscription.ID()} })...)
}

// warnOfDeletion says nothing of the children that would stop a destroy: a resource that is planned later may take them
// away, and otherwise the apply names them and changes nothing.
func warnOfDeletion(ctx context.Context, plan *protocol.Plan, before groupState) {
	var groups []resourceid.ManagementGroup
	plan.Check(ctx, func(ctx context.Context) {
		if group, err := hierarchy.For(plan.Client).Group(ctx, before.Name); err == nil {
			groups, before.Subscriptions = group.Groups, group.Subscriptions // State may not have been refreshed yet.
		}
	})
	ours := before.releasable(before.Subscriptions)
	advice := handOverAdvice("on_remove")
	if !plan.Destroying() {
		advice = "A new name replaces the group, and the old one is deleted first. Set create_before_destroy on it, and what the new list names moves there directly."
		warnOfStranding(ctx, plan, before.Group, children(slices.Sorted(slices.Values(groups)), without(before.Subscriptions, ours)))
	}
	eviction{subscriptions: ours, from: before.Name, to: before.onRemove, advice: advice}.warn(ctx, plan)
}

// warnOfStranding covers a replacement whose delete fails after Terraform has deleted the assignments at the group.
func warnOfStranding(ctx context.Context, plan *protocol.Plan, group hierarchy.Group, children []string) {
	if len(children) == 0 {
		return
	}
	plan.Check(ctx, func(ctx context.Context) {
		present, err := presentBranch(ctx, plan.Client, group.Name)
		if err != nil {
			return
		}
		lost := compareBranches(ctx, plan.Client, group.ID(), present, branch{groups: present.groups[1:], listAt: present.listAt})
		if lost.policiesGained = nil; lost.String() != "" {
			plan.Warn(fmt.Sprintf("Replacing management group %s may leave what is in it without its assignments", group.Name), report.Paragraphs(
				"Its delete fails unless these are destroyed or moved first:\n"+report.Bullets(children...),
				"By then Terraform may have deleted the assignments at it, so that what stays:\n"+lost.String(), deleteOrderAdvice))
		}
	})
}
