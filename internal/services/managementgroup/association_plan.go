package managementgroup

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func (a association) plan(ctx context.Context, change *lifecycle.Change[hierarchy.Association]) {
	plan := change.Plan
	if plan.Destroying() {
		warnOfRelease(ctx, plan, destinationIn(plan.Prior, "on_destroy"), "If this subscription is only passing to another address, such as a renamed for_each key, "+
			"write a moved block for it: otherwise it may be detached in between.")
		return
	}
	wanted := change.After()
	known, moves := wanted.Subscription != "" && wanted.Group != "", plan.Changes("subscription_id", "management_group_id")
	if known {
		declare(plan, "management_group_id", wanted.Subscription, intent{group: wanted.Group, by: byAssociation, changed: moves})
	}
	if !moves {
		return
	}

	noteTaking(plan, wanted.Subscription)
	plan.SetUnknown("managed_group_id", "id")
	if known { // Otherwise the update may turn out to change nothing, and then the old value stands.
		plan.Set("managed_group_id", cty.StringVal(wanted.Group.ID().String()))
	}
	if known || wanted.Subscription != "" && !a.IsAlias() {
		plan.Set("id", cty.StringVal(a.id(wanted)))
	}
	if !plan.Creating() && plan.Changes("subscription_id") {
		if to, known := attribute.KnownString(plan.Planned, "on_destroy"); known {
			plan.Private.Destination = &to
		}
		warnOfRelease(ctx, plan, destinationIn(plan.Planned, "on_destroy"), "This happens if subscription_id turns out to differ. "+handOverAdvice("on_destroy"))
	}
	if wanted.Subscription != "" {
		arrival := move{item: wanted.ID()}
		if held := change.Before(); held.Subscription == wanted.Subscription {
			arrival.from = held.Group
		}
		warnOfMoves(ctx, plan, wanted.Group, "", arrival)
	}
}

// warnOfRelease says where a subscription goes when its association lets go of it.
func warnOfRelease(ctx context.Context, plan *protocol.Plan, to destination, advice string) {
	if to.keep {
		return
	}
	held, managed := expandAssociation(plan.Prior), managedAssociation(plan.Prior).Group
	store := hierarchy.For(plan.Client).Associations
	if plan.Destroying() {
		// Terraform 1.9.8 to 1.11 plans the delete of a removed block before it refreshes it, so state may be stale.
		plan.Check(ctx, func(ctx context.Context) {
			if current, err := store.Refresh(ctx, held, time.Time{}, func(read hierarchy.Association) bool { return store.Shows(read, held) }); err == nil {
				held = current
			}
		})
	}
	switch {
	case !held.Group.Equal(managed) && time.Since(plan.Private.WrittenAt) < store.ReadLag:
		plan.Warn(fmt.Sprintf("Subscription %s may be released from %s", held.Subscription, managed), fmt.Sprintf(
			"Azure shows it in %s, but Terraform moved it less than %.0f minutes ago, so that may be stale. The apply waits out that time, and releases it only if it is then in %s.",
			held.Group, store.ReadLag.Minutes(), managed))
	case held.Group.Equal(managed): // One that has been moved since is never released.
		moves := eviction{subscriptions: []resourceid.Subscription{held.Subscription}, from: held.Group, to: to, advice: report.Paragraphs(
			`To send it elsewhere or leave it in place, set on_destroy to a group's ID or to "keep", and apply that before you remove the block.`, advice)}.warn(ctx, plan)
		if moves && (plan.Destroying() || plan.Planned.GetAttr("subscription_id").IsKnown()) {
			declare(plan, "subscription_id", held.Subscription, intent{group: held.Group, by: byRelease, changed: true})
		}
	}
}
