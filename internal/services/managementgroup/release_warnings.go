package managementgroup

import (
	"context"
	"fmt"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// maxWaitingLists is one less than Terraform runs at once. Any more could leave it no room to start their takers.
const maxWaitingLists = parallelism - 1

// eviction is a resource's plan to send subscriptions out of a group.
type eviction struct {
	subscriptions []resourceid.Subscription
	from          resourceid.ManagementGroup
	to            destination
	// waitsForTakers is set if the apply releases a subscription only once nothing else has claimed it for a while.
	waitsForTakers bool
	advice         string
}

// taking is entered under a subscription by a resource that moves it, and that waits for no unknown value.
type taking struct{}

func noteTaking(plan *protocol.Plan, subscriptions ...resourceid.Subscription) {
	if plan.Config.IsWhollyKnown() {
		lifecycle.LedgerOf[taking](plan.Client).Enter(taking{}, guids(subscriptions)...)
	}
}

// waitingList is entered by each eviction that waits for takers.
type waitingList struct{}

// warn names each subscription that leaves, where it goes, and what that changes. It reports whether it named any.
// A taker that is planned by the time this has waited does not depend on this resource, so it gets its subscription directly.
func (e eviction) warn(ctx context.Context, plan *protocol.Plan) (evicts bool) {
	if len(e.subscriptions) == 0 {
		return false
	}
	direct := e.waitsForTakers && len(lifecycle.LedgerOf[waitingList](plan.Client).Enter(waitingList{}, "")) < maxWaitingLists
	// All inside the check: during apply the default group is not read, and a forecast would be shown after the fact.
	plan.CheckAfterOthers(ctx, func(ctx context.Context) bool {
		var moves []move
		for _, subscription := range e.subscriptions {
			if !direct || len(lifecycle.LedgerOf[taking](plan.Client).Entries(string(subscription))) == 0 {
				moves = append(moves, move{subscription.ID(), e.from})
			}
		}
		target := e.to.resolve(ctx, hierarchy.For(plan.Client))
		if evicts = len(moves) > 0 && !target.Equal(e.from); !evicts {
			return false
		}
		forecasts, doubt := forecastMoves(ctx, plan.Client, target, moves)
		for _, f := range forecasts {
			plan.Warn(fmt.Sprintf("Subscription %s will move from %s to %s, unless another resource takes it", f.item.Name(), e.from, e.to.describe(target)),
				report.Paragraphs(e.describeChange(f), e.advice))
			f.warnOfObstacle(plan, string(target))
		}
		return doubt || direct
	})
	if e.to == (destination{}) && !plan.Applying && (evicts || !direct) {
		meetDefaultGroupChange(plan, detachedFrom(e.from))
	}
	return evicts
}

func (e eviction) describeChange(f forecast) string {
	switch {
	case f.change == "":
		return fmt.Sprintf("It then stops inheriting from %s.", e.from)
	case f.uncertain:
		return fmt.Sprintf("If the destination shares only the root with %s, it then:\n%s", e.from, f.change)
	}
	return "It then:\n" + f.change
}

func handOverAdvice(argument string) string {
	return fmt.Sprintf("If another resource takes it in this apply, it moves there directly, provided that resource starts in time. "+
		"It cannot if it depends on this resource or on something slow, or if ten resources are releasing subscriptions at once. "+
		`The sure ways are %s = "keep", and one %s for each subscription.`, argument, associationType)
}
