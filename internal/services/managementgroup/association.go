package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

// associationResource keeps one subscription in one group. The alias differs in its ID and schema version alone.
type associationResource struct {
	alias bool
}

func (r associationResource) resource() protocol.Resource {
	resource := protocol.Resource{
		Resource: &schema.Resource{
			Description: "Places a subscription in a management group. No edit replaces it: a new group is one move, with no stop in between.",
			Schema: map[string]*schema.Schema{
				"management_group_id": attribute.ManagementGroup(&schema.Schema{
					Required:    true,
					Description: "The group, by name or ID. A change moves the subscription in place.",
				}),
				"subscription_id": attribute.Subscription(&schema.Schema{
					Required:    true,
					Description: "The subscription, by GUID or ID. A change places the new one, then releases the old one as `on_destroy` says.",
				}),
				"on_destroy": destinationSchema("Where the subscription goes when this resource lets go of it: `detach` (the default: Azure sends it to the " +
					"tenant's default group), `keep`, or the full ID of a group. Terraform destroys from state, so apply a new value before you remove the block."),
				"managed_group_id": attribute.ComputedText("The group in which Terraform last placed the subscription. A destroy releases the subscription only if it is still there."),
			},
			SchemaVersion: 2,
			Timeouts:      attribute.Timeouts(20 * time.Minute),
			CreateContext: protocol.Operation(r.create),
			ReadContext:   protocol.Operation(r.read),
			UpdateContext: protocol.Operation(r.update),
			DeleteContext: protocol.Operation(r.delete),
			Importer:      protocol.Importer(r.importState),
		},
		MovesFrom: map[string]int64{associationAlias: 1, azapiAction: newestAzapiAction},
		Convert:   r.convert,
		Plan:      r.plan,
	}
	if r.alias {
		resource.SchemaVersion, resource.MovesFrom = 1, map[string]int64{associationType: 2}
	}
	return resource
}

func (r associationResource) create(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	wanted, err := associationIn(d.GetRawPlan())
	if err != nil {
		return diag.FromErr(err)
	}
	diags := moverOf(client).ensure(ctx, wanted.subscription, wanted.group)
	if diags.HasError() {
		return diags
	}
	return append(diags, r.recordPlacement(d, wanted)...)
}

func (r associationResource) read(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	recorded, err := associationIn(d.GetRawState())
	if err != nil {
		return diag.FromErr(err)
	}
	parent, err := hierarchy.For(client).RefreshPlacement(ctx, recorded.subscription, recorded.group)
	switch {
	case errors.Is(err, hierarchy.ErrSubscriptionGone):
		d.SetId("")
		return nil
	case errors.Is(err, hierarchy.ErrHidden):
		return report.Warning(fmt.Sprintf("Cannot see where subscription %s is", recorded.subscription),
			fmt.Sprintf("It stays in state as a member of %s, which may no longer be true.", recorded.group),
			"Give the signed-in identity Management Group Reader on a group above the subscription.")
	case err != nil:
		return report.Failure("read the place of subscription", string(recorded.subscription), err)
	case parent.Equal(recorded.group):
		return nil
	}
	d.SetId(r.id(recorded.subscription, parent))
	return diag.FromErr(d.Set("management_group_id", parent.ID().String()))
}

func (r associationResource) update(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	d.Partial(true)
	before, beforeErr := associationIn(d.GetRawState())
	wanted, wantedErr := associationIn(d.GetRawPlan())
	if err := errors.Join(beforeErr, wantedErr); err != nil {
		return diag.FromErr(err)
	}

	m := moverOf(client)
	var diags diag.Diagnostics
	switch {
	case wanted.subscription != before.subscription:
		if diags = m.ensure(ctx, wanted.subscription, wanted.group); diags.HasError() {
			return diags
		}
		if !wanted.onDestroy.keep {
			m.awaitHandover(ctx, before.subscription) // A shortened count list passes each subscription along.
		}
		released := m.release(ctx, before.subscription, before.managed, wanted.onDestroy)
		if released.HasError() {
			diags = append(diags, report.Warning(fmt.Sprintf("Subscription %s is now in %s, but not yet in state", wanted.subscription, wanted.group),
				fmt.Sprintf("State keeps subscription %s until its release succeeds. Going back to it would leave the new one where it is.", before.subscription))...)
		}
		diags = append(diags, released...)
	case !wanted.group.Equal(before.group):
		diags = m.place(ctx, wanted.subscription, wanted.group)
	default:
		m.claim(wanted.subscription)
		d.Partial(false)
		return nil
	}
	if diags.HasError() {
		return diags
	}
	d.Partial(false)
	return append(diags, r.recordPlacement(d, wanted)...)
}

func (r associationResource) delete(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	recorded, err := associationIn(d.GetRawState())
	if err != nil {
		return diag.FromErr(err)
	}
	if successor, replacing := protocol.Replacement(ctx); replacing && (successor == "" || successor == string(recorded.subscription)) {
		return nil // The create that follows places it. If its subscription is unknown, moving nothing is the safe guess.
	}
	return moverOf(client).release(ctx, recorded.subscription, recorded.managed, recorded.onDestroy)
}

func (r associationResource) recordPlacement(d *schema.ResourceData, placed association) diag.Diagnostics {
	d.SetId(r.id(placed.subscription, placed.group))
	return diag.FromErr(d.Set("managed_group_id", placed.group.ID().String()))
}

func (r associationResource) id(subscription resourceid.Subscription, group resourceid.ManagementGroup) string {
	if r.alias {
		return group.ID().String() + subscription.ID().String()
	}
	return subscription.ID().String()
}
