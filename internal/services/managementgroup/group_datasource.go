package managementgroup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

func groupDataSource() *schema.Resource {
	oneOf := []string{"name", "display_name"}
	return &schema.Resource{
		Description: "Looks up a management group, and what is under it.",
		Schema: map[string]*schema.Schema{
			"name": {
				Type: schema.TypeString, Optional: true, Computed: true, ExactlyOneOf: oneOf,
				ValidateDiagFunc: validGroup,
				Description:      "The group's name or ID. Give this or `display_name`.",
			},
			"display_name": {
				Type: schema.TypeString, Optional: true, Computed: true, ExactlyOneOf: oneOf,
				Description: "The group's display name, in any letter case. It must match one group.",
			},
			"parent_management_group_id": attribute.ComputedString("The parent's ID. Empty for the root group."),
			"tenant_scoped_id":           attribute.ComputedString("The ID, with `/tenants/<tenant ID>` in front."),
			"management_group_ids":       attribute.ComputedStrings("The IDs of the groups directly under it, sorted."),
			"subscription_ids":           attribute.ComputedStrings("The GUIDs of the subscriptions directly under it, sorted."),
			"all_management_group_ids":   attribute.ComputedStrings("The IDs of the groups at any depth under it, sorted."),
			"all_subscription_ids":       attribute.ComputedStrings("The GUIDs of the subscriptions at any depth under it, sorted."),
		},
		Timeouts:    attribute.ReadTimeout(),
		ReadContext: protocol.Operation(lookUpGroup),
	}
}

func lookUpGroup(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	tree := hierarchy.For(client)
	given := attribute.String(d, "name")
	name, err := resourceid.ParseManagementGroup(given)
	if given == "" {
		given = attribute.String(d, "display_name")
		name, err = groupDisplayedAs(ctx, tree, given)
	}
	var group hierarchy.Group
	if err == nil {
		group, err = tree.Group(ctx, name)
	}
	allGroups, allSubscriptions := slices.Clone(group.Groups), slices.Clone(group.Subscriptions)
	if err == nil && len(group.Groups) > 0 {
		allGroups, allSubscriptions, err = everythingUnder(ctx, tree, name)
	}
	if err != nil {
		return report.Failure("look up management group", given, err)
	}

	d.SetId(group.ID().String())
	return diag.FromErr(attribute.Set(d, attribute.Values{
		"name":                       string(group.Name),
		"display_name":               group.DisplayName,
		"parent_management_group_id": groupID(group.Parent),
		"tenant_scoped_id":           tenantScopedID(group.TenantID, d.Id()),
		"management_group_ids":       sortedGroupIDs(group.Groups),
		"subscription_ids":           guids(slices.Sorted(slices.Values(group.Subscriptions))),
		"all_management_group_ids":   sortedGroupIDs(allGroups),
		"all_subscription_ids":       guids(slices.Sorted(slices.Values(allSubscriptions))),
	}))
}

func groupDisplayedAs(ctx context.Context, tree *hierarchy.Client, displayName string) (resourceid.ManagementGroup, error) {
	groups, err := tree.AllGroups(ctx)
	if err != nil {
		return "", err
	}
	var exact, loose, displayNames []string
	for _, group := range groups {
		displayNames = append(displayNames, group.DisplayName)
		if group.DisplayName == displayName {
			exact = append(exact, string(group.Name))
		} else if strings.EqualFold(strings.TrimSpace(group.DisplayName), strings.TrimSpace(displayName)) {
			loose = append(loose, string(group.Name))
		}
	}
	matches := exact
	if len(exact) == 0 {
		matches = loose
	}
	switch len(matches) {
	case 0:
		return "", fmt.Errorf("no group that the signed-in identity can read has this display name.%s", suggest.Hint(displayName, displayNames))
	case 1:
		return resourceid.ManagementGroup(matches[0]), nil
	}
	slices.Sort(matches)
	return "", fmt.Errorf("several groups have this display name, so give one of their names:\n%s", report.Bullets(matches...))
}

func everythingUnder(ctx context.Context, tree *hierarchy.Client, top resourceid.ManagementGroup) (groups []resourceid.ManagementGroup, subscriptions []resourceid.Subscription, err error) {
	ids, err := tree.Descendants(ctx, top)
	for _, id := range ids {
		if subscription, ok := id.Subscription(); ok {
			subscriptions = append(subscriptions, subscription)
		} else {
			groups = append(groups, resourceid.ManagementGroup(id.Name()))
		}
	}
	return groups, subscriptions, err
}

func sortedGroupIDs(groups []resourceid.ManagementGroup) []string {
	ids := make([]string, len(groups))
	for i, group := range groups {
		ids[i] = groupID(group)
	}
	slices.Sort(ids)
	return ids
}
