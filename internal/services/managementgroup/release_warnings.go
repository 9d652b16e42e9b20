package managementgroup

import (
	"context"
	"fmt"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// warnOfEvictions names each subscription that the plan sends out of a group, and where it will go. It
// reports whether it named any.
func warnOfEvictions(ctx context.Context, plan *protocol.Plan, subscriptions []resourceid.Subscription, group resourceid.ManagementGroup, to destination, advice string) (evicts bool) {
	if len(subscriptions) == 0 {
		return false
	}
	// All inside Check: during apply the default group is not read, and a forecast would be shown after the fact.
	plan.Check(ctx, func(ctx context.Context) {
		if to == (destination{}) {
			meetDefaultGroupChange(plan, detachedFrom(group))
		}
		target := to.resolve(ctx, hierarchy.For(plan.Client))
		for _, subscription := range subscriptions {
			if target.Equal(group) {
				plan.Warn(fmt.Sprintf("Subscription %s will stay in %s", subscription, group), "That is already the group to which it would be released.")
				continue
			}
			plan.Warn(fmt.Sprintf("Subscription %s will move from %s to %s", subscription, group, to.describe(target)), report.Paragraphs(
				fmt.Sprintf("It loses the policies and role assignments that it inherits from %s, unless another resource claims it first in this apply.", group), advice))
		}
		if evicts = !target.Equal(group); evicts && target != "" {
			warnOfObstacles(ctx, plan, target, attribute.Each(subscriptions, resourceid.Subscription.ID)...)
		}
	})
	return evicts
}

func handOverAdvice(argument string) string {
	return fmt.Sprintf("If another resource takes it in this apply, it moves there directly, provided that resource starts within %s. "+
		"That fails when the taker waits for this resource or for a new group, or when ten releases wait at once. "+
		`The sure ways are %s = "keep", and one %s for each subscription.`, handOverWait, argument, associationType)
}
