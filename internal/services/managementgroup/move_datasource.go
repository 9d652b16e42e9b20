package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func moveDataSource() *schema.Resource {
	return &schema.Resource{
		Description: "Says what moving a subscription would do, without moving it: whether a custom role blocks the move, and which policy and role " +
			"assignments it would gain and lose.\n\nIt does not test whether the signed-in identity may make the move.",
		Schema: map[string]*schema.Schema{
			"subscription_id":     attribute.RequiredString("The subscription, by GUID or ID.", validSubscription),
			"management_group_id": attribute.RequiredString("The group that it would move to, by name or ID.", validGroup),

			"current_management_group_id": attribute.ComputedString("The group that it is in now. Empty if that cannot be seen."),
			"allowed":                     {Type: schema.TypeBool, Computed: true, Description: "True if nothing blocks the move. False also when the search for blockers could not see everything."},
			"complete":                    {Type: schema.TypeBool, Computed: true, Description: "False if anything could not be read, so that a list may be short."},
			"unseen":                      attribute.ComputedStrings("What could not be read, and why."),
			"blockers":                    roleAssignmentList("The assignments whose custom role is not assignable under the new group."),
			"role_assignments_gained":     roleAssignmentList("The role assignments that it would begin to inherit."),
			"role_assignments_lost":       roleAssignmentList("The role assignments that it would stop inheriting."),
			"policy_assignments_gained":   policyAssignmentList("The policy assignments that would begin to apply, after their `not_scopes`."),
			"policy_assignments_lost":     policyAssignmentList("The policy assignments that would stop applying, after their `not_scopes`."),
		},
		Timeouts:    attribute.ReadTimeout(),
		ReadContext: protocol.Operation(readMove),
	}
}

func roleAssignmentList(description string) *schema.Schema {
	return computedObjects(description+" `role_definition_id` is the role's GUID.", "id", "scope", "principal_id", "role_definition_id", "role_definition_name")
}

func policyAssignmentList(description string) *schema.Schema {
	return computedObjects(description, "id", "scope", "name", "display_name", "policy_definition_id", "enforcement_mode")
}

func computedObjects(description string, names ...string) *schema.Schema {
	fields := map[string]*schema.Schema{}
	for _, name := range names {
		fields[name] = &schema.Schema{Type: schema.TypeString, Computed: true}
	}
	return &schema.Schema{Type: schema.TypeList, Computed: true, Elem: &schema.Resource{Schema: fields}, Description: description}
}

func readMove(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	subscription, subscriptionErr := resourceid.ParseSubscription(attribute.String(d, "subscription_id"))
	target, targetErr := resourceid.ParseManagementGroup(attribute.String(d, "management_group_id"))
	if err := errors.Join(subscriptionErr, targetErr); err != nil {
		return diag.FromErr(err)
	}
	move := fmt.Sprintf("%s to %s", subscription, target)
	preview, err := previewMove(ctx, client, subscription, target)
	if err != nil {
		return report.Failure("preview the move of subscription", move, err)
	}

	d.SetId(target.ID().String() + subscription.ID().String())
	diags := diag.FromErr(attribute.Set(d, attribute.Values{
		"current_management_group_id": groupID(preview.current),
		"allowed":                     preview.allowed,
		"complete":                    len(preview.unseen) == 0,
		"unseen":                      preview.unseen,
		"blockers":                    flattenRoleAssignments(preview.blockers),
		"role_assignments_gained":     flattenRoleAssignments(preview.rolesGained),
		"role_assignments_lost":       flattenRoleAssignments(preview.rolesLost),
		"policy_assignments_gained":   flattenPolicies(preview.policiesGained),
		"policy_assignments_lost":     flattenPolicies(preview.policiesLost),
	}))
	if len(preview.unseen) > 0 {
		diags = append(diags, report.Warning("Could not see everything about the move of subscription "+move, strings.Join(preview.unseen, "\n\n"),
			"Give the signed-in identity Reader on the subscription and on both groups.")...)
	}
	return diags
}

func flattenRoleAssignments(assigned []assignedRole) []map[string]string {
	flat := make([]map[string]string, len(assigned))
	for i, g := range assigned {
		flat[i] = map[string]string{
			"id":                   g.assignment.ID().String(),
			"scope":                g.assignment.Scope.String(),
			"principal_id":         g.assignment.Principal,
			"role_definition_id":   g.assignment.Role,
			"role_definition_name": g.role.Name,
		}
	}
	return flat
}

func flattenPolicies(assignments []policies.Object) []map[string]string {
	flat := make([]map[string]string, len(assignments))
	for i, a := range assignments {
		flat[i] = map[string]string{
			"id":                   a.ID,
			"scope":                a.Properties.Scope,
			"name":                 a.Name,
			"display_name":         a.Properties.DisplayName,
			"policy_definition_id": a.Properties.DefinitionID,
			"enforcement_mode":     a.Properties.EnforcementMode,
		}
	}
	return flat
}
