package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// groupState is the resource's attributes, parsed. Those that are unknown or absent are empty.
type groupState struct {
	name, parent     resourceid.ManagementGroup
	displayName      string
	tenantScopedID   string
	members, managed []resourceid.Subscription
	onRemove         destination
}

func groupIn(object cty.Value) (groupState, error) {
	var group groupState
	var problems [5]error
	group.displayName = attribute.TextOf(object, "display_name")
	group.tenantScopedID = attribute.TextOf(object, "tenant_scoped_id")
	group.name, problems[0] = attribute.Parsed(object, "name", resourceid.ParseManagementGroup)
	group.parent, problems[1] = attribute.Parsed(object, "parent_management_group_id", resourceid.ParseManagementGroup)
	group.onRemove, problems[2] = destinationIn(object, "on_remove")
	group.members, problems[3] = subscriptionsIn(object, "subscription_ids")
	group.managed, problems[4] = subscriptionsIn(object, "managed_subscription_ids")
	return group, errors.Join(problems[:]...)
}

func subscriptionsIn(object cty.Value, name string) ([]resourceid.Subscription, error) {
	texts, _ := attribute.Texts(object, name)
	subscriptions := make([]resourceid.Subscription, len(texts))
	for i, text := range texts {
		var err error
		if subscriptions[i], err = resourceid.ParseSubscription(text); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	slices.Sort(subscriptions)
	return slices.Compact(subscriptions), nil
}

// matches reports that a refresh has nothing to record. azurerm 3 recorded no tenant_scoped_id.
func (g groupState) matches(node hierarchy.Node) bool {
	return g.tenantScopedID != "" && g.displayName == node.DisplayName && g.parent.Equal(node.Parent) && sameMembers(g.members, node.Subscriptions)
}

func (g groupState) settingsChangedFrom(before groupState) hierarchy.GroupSettings {
	var settings hierarchy.GroupSettings
	if g.displayName != before.displayName {
		settings.DisplayName = g.displayName
	}
	if !g.parent.Equal(before.parent) {
		settings.Parent = g.parent
	}
	return settings
}

// recordGroup writes what Azure shows. A value that means the same as the one in state keeps its spelling.
func recordGroup(ctx context.Context, d *schema.ResourceData, client *azure.Client, node hierarchy.Node) diag.Diagnostics {
	caller, err := client.Caller(ctx)
	if err != nil {
		return nil // The token has only just served a request, so this is an interrupt. The next refresh fills these in.
	}
	values := attribute.Values{
		"display_name":     node.DisplayName,
		"subscription_ids": spelledAsIn(node.Subscriptions, d.GetRawState(), d.GetRawPlan()),
		"tenant_scoped_id": tenantScopedID(caller.TenantID, d.Id()),
	}
	if parent, _ := resourceid.ParseManagementGroup(attribute.String(d, "parent_management_group_id")); !parent.Equal(node.Parent) || parent == "" {
		values["parent_management_group_id"] = groupID(node.Parent)
	}
	return diag.FromErr(attribute.Set(d, values))
}

func tenantScopedID(tenantID, id string) string { return "/tenants/" + tenantID + id }

// groupID is empty for the root's missing parent.
func groupID(group resourceid.ManagementGroup) string {
	if group == "" {
		return ""
	}
	return group.ID().String()
}

// spelledAsIn gives each subscription the spelling that it has in the last of the objects to list it, else its GUID.
func spelledAsIn(subscriptions []resourceid.Subscription, objects ...cty.Value) []string {
	spellings := map[resourceid.Subscription]string{}
	for _, object := range objects {
		texts, _ := attribute.Texts(object, "subscription_ids")
		for _, text := range texts {
			subscription, _ := resourceid.ParseSubscription(text) // groupIn has checked them.
			spellings[subscription] = text
		}
	}
	spelled := guids(subscriptions)
	for i, subscription := range subscriptions {
		if text, ok := spellings[subscription]; ok {
			spelled[i] = text
		}
	}
	return spelled
}

func importGroup(ctx context.Context, d *schema.ResourceData, client *azure.Client) error {
	name, err := resourceid.ParseManagementGroup(d.Id())
	if err != nil {
		return err
	}
	group, err := hierarchy.For(client).Group(ctx, name)
	if err != nil {
		return fmt.Errorf("reading management group %s: %w", name, err)
	}
	d.SetId(group.ID.String())
	return attribute.Set(d, attribute.Values{"name": group.ID.Name(), "managed_subscription_ids": []string{}})
}

func convertGroup(state *protocol.StoredState) error {
	name, err := resourceid.ParseManagementGroup(state.String("id"))
	if err != nil {
		return err
	}
	if state.String("name") == "" {
		state.SetString("name", string(name))
	}
	state.DefaultToEmpty("managed_subscription_ids")
	return nil
}
