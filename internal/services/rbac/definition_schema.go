package rbac

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const maxAssignableScopes = 2000

const definitionDescription = "A custom role. Everything but its GUID changes in place, and it can be assigned in the apply that creates it.\n\n" +
	"## Changes\n\nThe order and letter case of scopes and actions do not matter. After a write, the apply waits until Azure shows it three times in a row. " +
	"`-replace` or a taint keeps the role and writes it again, unless its GUID changes or, with no GUID set, its name.\n\n" +
	"## ID\n\nThe `id` is `{scope}/providers/Microsoft.Authorization/roleDefinitions/{guid}`; `azurerm_role_definition` keeps azurerm's `{role ID}|{scope}`. Import takes either, or the ID with no scope that Azure lists, in which case `scope` becomes the role's management group, or else its first assignable scope.\n\n" +
	"## Deleting a role that is assigned\n\n" +
	"Azure refuses to delete an assigned role, and Terraform deletes a role before it updates the assignments that referred to it. The apply then fails and names them. " +
	"Either move the assignments in one apply and remove the role in the next, or apply `create_before_destroy` on the role first.\n\n" +
	"## Conditions\n\n" +
	"A condition that a permission block was given elsewhere is kept. If the role has several blocks, a change to them is refused, because the condition could land on the wrong one."

// parseRoleScope refuses the tenant root and wildcards, which Azure documents as not assignable.
func parseRoleScope(value string) (resourceid.ID, error) {
	scope, err := resourceid.ParseScope(value)
	if err == nil && (scope.Kind() == resourceid.KindTenant || strings.Contains(value, "*")) {
		err = fmt.Errorf("%q cannot hold a custom role: expected the ID of one management group, subscription, resource group or resource. For the whole tenant, use its root management group", value)
	}
	return scope, err
}

func definitionSchema() map[string]*schema.Schema {
	return map[string]*schema.Schema{
		"name": {
			Type: schema.TypeString, Required: true, ValidateDiagFunc: attribute.Valid("role name", parseRoleName),
			Description: "The role's name, unique in the tenant, of up to 512 characters.",
		},
		"scope": {
			Type: schema.TypeString, Required: true, ValidateDiagFunc: attribute.Valid("scope", parseRoleScope),
			Description: "The ID of the management group, subscription, resource group or resource where the role is defined. Azure keeps only `assignable_scopes`, of which this is the default.",
		},
		"role_definition_id": {
			Type: schema.TypeString, Optional: true, Computed: true, ValidateDiagFunc: attribute.Valid("role GUID", resourceid.ParseGUID),
			Description: "The role's GUID. By default it is generated. Changing it replaces the role.",
		},
		"description": {
			Type: schema.TypeString, Optional: true, ValidateDiagFunc: attribute.UpTo("description", maxDescription),
			Description: "What the role is for, in up to 2,048 characters.",
		},
		"assignable_scopes": {
			Type: schema.TypeList, Optional: true, Computed: true, MaxItems: maxAssignableScopes,
			Elem:        &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: attribute.Valid("assignable scope", parseRoleScope)},
			Description: "The scopes at and below which the role can be assigned: up to 2,000, of which one may be a management group. Left out, it is `scope` for a new role or a changed `scope`, and otherwise stays as it is.",
		},
		"permissions": {
			Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: permissionSchema(false)},
			Description: "What the role allows. An action may hold one `*`.",
		},
		"role_definition_resource_id": attribute.ComputedString("The role's ID as Azure gives it, for an assignment's `role_definition_id`."),
	}
}

func permissionSchema(computed bool) map[string]*schema.Schema {
	actions := func(collection schema.ValueType, description string) *schema.Schema {
		return &schema.Schema{Type: collection, Optional: !computed, Computed: computed, Elem: &schema.Schema{Type: schema.TypeString}, Description: description}
	}
	return map[string]*schema.Schema{
		"actions":          actions(schema.TypeList, "The management actions allowed, such as `*/read`."),
		"not_actions":      actions(schema.TypeList, "The management actions taken out of `actions`."),
		"data_actions":     actions(schema.TypeSet, "The actions allowed on data. A role that has any cannot be assigned at a management group."),
		"not_data_actions": actions(schema.TypeSet, "The actions taken out of `data_actions`."),
	}
}
