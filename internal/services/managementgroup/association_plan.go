package managementgroup

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

func (r associationResource) plan(ctx context.Context, plan *protocol.Plan) {
	// Both were validated, or converted, before they got here.
	before, _ := associationIn(plan.Prior)
	wanted, _ := associationIn(plan.Planned)
	if plan.Destroying() {
		warnOfRelease(ctx, plan, before, "If this subscription is only passing to another address, such as a renamed for_each key, "+
			"write a moved block for it: otherwise it may be detached in between.")
		return
	}

	known := wanted.subscription != "" && wanted.group != ""
	moves := plan.Changes("subscription_id", "management_group_id")
	if known {
		intentsOf(plan.Client).declare(plan, "management_group_id", wanted.subscription, intent{group: wanted.group, by: byAssociation, changed: moves})
	}
	if plan.Creating() {
		plan.MarkReplacement(string(wanted.subscription))
	}
	if !moves {
		return
	}

	plan.SetUnknown("managed_group_id")
	if known { // Otherwise the update may turn out to change nothing, and then the old value stands.
		plan.Set("managed_group_id", cty.StringVal(wanted.group.ID().String()))
	}
	plan.SetUnknown("id")
	if known || wanted.subscription != "" && !r.alias {
		plan.Set("id", cty.StringVal(r.id(wanted.subscription, wanted.group)))
	}
	if !plan.Creating() && wanted.subscription != before.subscription {
		before.onDestroy = wanted.onDestroy
		warnOfRelease(ctx, plan, before, "This happens if subscription_id turns out to differ. "+handoverAdvice("on_destroy"))
	}
	if known {
		warnOfObstacles(ctx, plan, wanted.group, wanted.subscription.ID())
	}
}

// warnOfRelease says where a subscription goes when its association lets go of it.
func warnOfRelease(ctx context.Context, plan *protocol.Plan, held association, advice string) {
	stays := fmt.Sprintf("Subscription %s will stay in %s", held.subscription, held.group)
	switch {
	case held.onDestroy.keep:
		plan.Warn(stays, `Terraform stops managing its place, and on_destroy is "keep".`)
	case !held.group.Equal(held.managed):
		plan.Warn(stays, fmt.Sprintf("Terraform placed it in %s. It has been moved since, and is never evicted from a new home.", held.managed))
	default:
		moves := warnOfEvictions(ctx, plan, []resourceid.Subscription{held.subscription}, held.group, held.onDestroy, report.Paragraphs(
			`To send it elsewhere or leave it in place, set on_destroy to a group's ID or to "keep", and apply that before you remove the block.`, advice))
		if moves && (plan.Destroying() || plan.Planned.GetAttr("subscription_id").IsKnown()) {
			intentsOf(plan.Client).declare(plan, "subscription_id", held.subscription, intent{group: held.group, by: byRelease, changed: true})
		}
	}
}
