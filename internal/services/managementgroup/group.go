package managementgroup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

type groupResource struct {
	typeName string
}

func (r groupResource) resource() protocol.Resource {
	return protocol.Resource{
		Resource: &schema.Resource{
			Description: "A management group. It is renamed and re-parented in place.",
			Schema: map[string]*schema.Schema{
				"name": attribute.ManagementGroup(&schema.Schema{
					Optional: true, Computed: true, ForceNew: true,
					Description: "The name, unique in the tenant: up to 90 letters, digits and `-_().`. Defaults to a new GUID. A change other than of letter case replaces the group.",
				}),
				"display_name": {Type: schema.TypeString, Optional: true, Computed: true, Description: "The name that people see. Defaults to `name`."},
				"parent_management_group_id": attribute.ManagementGroup(&schema.Schema{
					Optional: true, Computed: true,
					Description: "The parent, by name or ID. A change moves the group with everything in it. If omitted, a new group goes under the root group, as with azurerm, and an existing one stays where it is.",
				}),
				"subscription_ids": {
					Type: schema.TypeSet, Optional: true, Computed: true,
					Elem:        &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: attribute.Valid("subscription", resourceid.ParseSubscription)},
					Description: "The group's subscriptions, by GUID or ID. Any other member is evicted as `on_remove` says, so `[]` empties the group. If omitted, the members are reported but not managed.",
				},
				"on_remove": destinationSchema("Where a subscription goes when it is not in `subscription_ids`, or the group is destroyed: `detach` (the default: Azure sends it " +
					"to the tenant's default group), `keep` (the list only adds), or the full ID of a group."),
				"managed_subscription_ids": {
					Type: schema.TypeSet, Computed: true, Elem: &schema.Schema{Type: schema.TypeString},
					Description: "The subscriptions that the last applied `subscription_ids` placed. Destroying the group releases only these.",
				},
				"tenant_scoped_id": attribute.ComputedText("The ID, with `/tenants/<tenant ID>` in front."),
			},
			Timeouts:      attribute.Timeouts(30 * time.Minute),
			CreateContext: protocol.Operation(r.create),
			ReadContext:   protocol.Operation(readGroup),
			UpdateContext: protocol.Operation(updateGroup),
			DeleteContext: protocol.Operation(deleteGroup),
			Importer:      protocol.Importer(importGroup),
		},
		MovesFrom: map[string]int64{groupAlias: 0, groupType: 0},
		Convert:   convertGroup,
		Plan:      planGroup,
	}
}

func (r groupResource) create(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	wanted, err := groupIn(d.GetRawPlan())
	if err != nil {
		return diag.FromErr(err)
	}
	name := cmp.Or(wanted.name, resourceid.ManagementGroup(uuid.NewString()))
	m := moverOf(client)
	for _, subscription := range wanted.members {
		m.claim(subscription) // Before the slow create, so that a release elsewhere need not wait for it.
	}

	settings := hierarchy.GroupSettings{DisplayName: cmp.Or(wanted.displayName, string(name)), Parent: wanted.parent}
	accepted, diags := r.establish(ctx, client, name, settings)
	if accepted {
		d.SetId(name.ID().String())
		diags = append(diags, diag.FromErr(attribute.Set(d, attribute.Values{"name": string(name), "subscription_ids": nil, "managed_subscription_ids": nil}))...)
	}
	if diags.HasError() {
		return diags
	}

	group, err := m.tree.AwaitGroup(ctx, name, settings)
	if err != nil {
		diags = report.Unconfirmed("management group "+string(name), err)
		group.Node = hierarchy.Node{ID: name.ID(), DisplayName: settings.DisplayName, Parent: settings.Parent}
	}
	diags = append(diags, recordGroup(ctx, d, client, group.Node)...)
	if len(wanted.members) == 0 {
		return diags
	}
	// A group that a replacement left standing keeps its members: the plan of a create cannot warn of an eviction.
	wanted.name, wanted.members = name, slices.Concat(wanted.members, without(group.Subscriptions, wanted.members))
	return append(diags, asWarnings(m.applyList(ctx, d, groupState{members: group.Subscriptions}, wanted))...)
}

// establish makes the group exist with the settings. accepted is true if it belongs in state, even after an error.
func (r groupResource) establish(ctx context.Context, client *azure.Client, name resourceid.ManagementGroup, settings hierarchy.GroupSettings) (accepted bool, diags diag.Diagnostics) {
	tree := hierarchy.For(client)
	if client.Claims.Claimed(sparedKey(name)) {
		err := tree.UpdateGroup(ctx, name, settings)
		return true, report.Failure("update management group", string(name), err, explain(err)...)
	}
	// Two resources with one name must not both find it free.
	unlock, err := client.Claims.Lock(ctx, name.ID().Key())
	if err != nil {
		return false, report.Failure("create management group", string(name), err)
	}
	defer unlock()
	switch taken, err := tree.NameIsTaken(ctx, name); {
	case err != nil:
		return false, report.Failure("check the name of management group", string(name), err)
	case taken:
		return false, report.AlreadyExists("management group", r.typeName, name.ID().String())
	}
	if settings.Parent == "" {
		settings.Parent, err = tree.Root(ctx) // Azure would choose the default group, where azurerm chooses the root.
	}
	if err == nil {
		accepted, err = tree.CreateGroup(ctx, name, settings)
	}
	return accepted, report.Failure("create management group", string(name), err, explain(err)...)
}

// asWarnings spares a group that exists from being tainted by a refused placement.
func asWarnings(diags diag.Diagnostics) diag.Diagnostics {
	for i := range diags {
		if diags[i].Severity == diag.Error {
			diags[i].Severity = diag.Warning
			diags[i].Detail = report.Paragraphs(diags[i].Detail, "The group itself was created. The next apply tries this subscription again.")
		}
	}
	return diags
}

func readGroup(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	recorded, err := groupIn(d.GetRawState())
	if err != nil {
		return diag.FromErr(err)
	}
	tree := hierarchy.For(client)
	if listed, ok := tree.ListedGroup(ctx, recorded.name); ok && recorded.matches(listed) {
		return nil
	}
	group, err := tree.Group(ctx, recorded.name)
	switch {
	case errors.Is(err, hierarchy.ErrGroupMissing):
		d.SetId("")
		return nil
	case azure.IsMissingOrForbidden(err):
		return report.Warning(fmt.Sprintf("Cannot read management group %s", recorded.name),
			"Nothing shows that it was deleted, so it stays in state as it was last seen. Access to a new group can take 15 minutes to arrive. "+
				"Otherwise, give the signed-in identity Management Group Reader on it.", err.Error())
	case err != nil:
		return report.Failure("read management group", string(recorded.name), err)
	}
	return recordGroup(ctx, d, client, group.Node)
}

func updateGroup(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	d.Partial(true)
	before, beforeErr := groupIn(d.GetRawState())
	wanted, wantedErr := groupIn(d.GetRawPlan())
	if err := errors.Join(beforeErr, wantedErr); err != nil {
		return diag.FromErr(err)
	}
	m := moverOf(client)
	listChanges := !sameMembers(before.members, wanted.members)
	if listChanges {
		for _, subscription := range wanted.managed {
			m.claim(subscription)
		}
	}

	var diags diag.Diagnostics
	if settings := wanted.settingsChangedFrom(before); settings != (hierarchy.GroupSettings{}) {
		if err := m.tree.UpdateGroup(ctx, before.name, settings); err != nil {
			return report.Failure("update management group", string(before.name), err, explain(err)...)
		}
		_, err := m.tree.AwaitGroup(ctx, before.name, settings)
		diags = report.Unconfirmed("management group "+string(before.name), err)
	}
	d.Partial(false)
	if listChanges {
		diags = append(diags, m.applyList(ctx, d, before, wanted)...)
	}
	return diags
}
