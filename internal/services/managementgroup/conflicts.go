package managementgroup

import (
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

type intentKind int

const (
	byAssociation intentKind = iota
	byList
	// byOmission is a list that leaves out a subscription that is in the group, and so evicts it.
	byOmission
	// byRelease is an association that sends its subscription away from the group.
	byRelease
)

// intent is what one resource's known configuration says about a subscription and a group.
type intent struct {
	group   resourceid.ManagementGroup
	by      intentKind
	changed bool
}

// firm is false for a list that this plan does not change. Under ignore_changes, Terraform passes the refreshed
// subscriptions as if they were configured.
func (i intent) firm() bool { return i.by == byAssociation || i.changed }

// declare enters an intent in the plan's ledger, to find resources that would undo each other's work. It reports the
// clashes with earlier ones against the argument.
func declare(plan *protocol.Plan, argument string, subscription resourceid.Subscription, mine intent) {
	earlier := lifecycle.LedgerOf[intent](plan.Client).Enter(mine, string(subscription))
	if slices.Contains(earlier, mine) {
		return // A replacement is planned twice.
	}
	for _, other := range earlier {
		switch {
		case mine.by == byRelease:
			reportRelease(plan, argument, subscription, mine, other)
		case other.by == byRelease:
			reportRelease(plan, argument, subscription, other, mine)
		case mine.by == byOmission || other.by == byOmission:
			reportOmission(plan, argument, subscription, mine, other)
		case !mine.group.Equal(other.group):
			reportTwoGroups(plan, argument, subscription, mine, other)
		}
	}
}

func reportTwoGroups(plan *protocol.Plan, argument string, subscription resourceid.Subscription, mine, other intent) {
	summary := fmt.Sprintf("Subscription %s is configured for both %s and %s", subscription, min(mine.group, other.group), max(mine.group, other.group))
	const cause = "A subscription has one parent, so two resources that name different groups would move it back and forth. Remove one of them."
	if mine.firm() && other.firm() {
		plan.Fail(argument, summary, cause)
		return
	}
	plan.Warn(summary, cause+" If the group's subscription_ids is under ignore_changes, nothing needs doing.")
}

// reportRelease covers a holder with nothing to do, which claims nothing. An apply that stopped halfway through passing
// a subscription between two associations leaves one.
func reportRelease(plan *protocol.Plan, argument string, subscription resourceid.Subscription, release, holder intent) {
	if holder.changed || !holder.group.Equal(release.group) {
		return
	}
	summary := fmt.Sprintf("Subscription %s would be released from %s, where another resource keeps it", subscription, holder.group)
	const wayOut = "That resource has nothing to do in this apply, so it would not stop the release. Run `terraform state rm` on the " +
		"association that is releasing it. If its block remains, the next apply creates it again, which is harmless."
	if holder.firm() {
		plan.Fail(argument, summary, wayOut)
		return
	}
	plan.Warn(summary, wayOut+" If the group's subscription_ids is under ignore_changes, nothing needs doing.")
}

func reportOmission(plan *protocol.Plan, argument string, subscription resourceid.Subscription, mine, other intent) {
	holder := mine
	if mine.by == byOmission {
		holder = other
	}
	if holder.by != byAssociation || !mine.group.Equal(other.group) {
		return
	}
	summary := fmt.Sprintf("Subscription %s is associated with %s but missing from its subscription_ids", subscription, holder.group)
	const cause = `The list moves the subscription out and the association brings it back, on alternate applies. Omit subscription_ids, or set on_remove = "keep".`
	if holder.changed {
		plan.Warn(summary, cause)
		return
	}
	plan.Fail(argument, summary, cause) // An association with nothing to do claims nothing, so this apply would evict it.
}
