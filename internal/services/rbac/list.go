package rbac

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
)

const listedAssignments = "the role assignments at and under `scope`. Inherited ones are left out, and so are those that Privileged Identity Management (PIM) makes and removes."

var assignmentList = &lifecycle.List[roles.Assignment]{
	Description: "Lists " + listedAssignments,
	Find:        roles.FindAssignments,
	DisplayName: func(a roles.Assignment) string {
		return fmt.Sprintf("%s for %s %s", cmp.Or(a.RoleName, "Role "+a.Role), cmp.Or(a.PrincipalType, "principal"), a.Principal)
	},
}

var definitionList = &lifecycle.List[roles.Definition]{
	Description: "Lists the custom roles that have an assignable scope at or under `scope`. A role with several is listed once.",
	Find:        roles.FindDefinitions,
	DisplayName: func(role roles.Definition) string { return role.Name },
}

// generateAssignment leaves out name, which would turn every later edit into a replacement with a gap in access.
func generateAssignment(ctx context.Context, client *azure.Client, state cty.Value) attribute.Map {
	return attribute.Merged(generateAccess(ctx, client, state), attribute.Map{"name": cty.NullVal(cty.String), skipCheckAttribute: cty.NullVal(cty.Bool)})
}

// generateBinding leaves out the principals' type, which would be claimed of whoever joins later.
func generateBinding(ctx context.Context, client *azure.Client, state cty.Value) attribute.Map {
	return attribute.Merged(generateAccess(ctx, client, state), attribute.Map{"principal_type": cty.NullVal(cty.String)})
}

// generateAccess gives the role one way: a built-in role by name, for the reader, and a custom one by ID, which survives a rename.
func generateAccess(ctx context.Context, client *azure.Client, state cty.Value) attribute.Map {
	none := cty.NullVal(cty.String)
	arguments := attribute.Map{roleNameAttribute: none}
	names, _ := roles.BuiltInNames(ctx, client) // Failing that, the ID does as well.
	if name := names[guidIn(attribute.StringOf(state, roleIDAttribute))]; name != "" {
		arguments[roleNameAttribute], arguments[roleIDAttribute] = cty.StringVal(name), none
	}
	if _, err := parsePrincipalType(attribute.StringOf(state, "principal_type")); err != nil {
		arguments["principal_type"] = none // The argument would refuse a type that is newer than this release.
	}
	return arguments
}

func assignmentsDataSource() *schema.Resource {
	return lifecycle.ServeListSource(assignmentResource, lifecycle.Name{Type: "azscope_role_assignment"}, lifecycle.ListSource{
		Description: "Reads " + listedAssignments + "\n\nUse it in a `check` block, or to import without `terraform query`: see [Bringing an existing tenant under Terraform](../guides/existing-tenant.md).",
		Attribute:   "role_assignments",
		Fields: attribute.Fields{
			"id":                attribute.ComputedString("The assignment's ID, which imports it."),
			"name":              attribute.ComputedString("Its GUID, in lower case, which is unique in the tenant."),
			"scope":             attribute.ComputedString("Where the role applies."),
			roleIDAttribute:     attribute.ComputedString("The role's ID."),
			roleNameAttribute:   attribute.ComputedString("The name of a built-in role. Empty for a custom role."),
			"principal_id":      attribute.ComputedString("The object ID of the principal."),
			"principal_type":    attribute.ComputedString("The principal's type, such as `User`, `Group` or `ServicePrincipal`."),
			"description":       attribute.ComputedString("Why the access is given."),
			"condition":         attribute.ComputedString("The condition that limits the access, if any."),
			"condition_version": attribute.ComputedString("The syntax of `condition`."),
			delegatedAttribute:  attribute.ComputedString("For an assignment across tenants, the ID of the resource that holds the managed identity."),
		},
	})
}
