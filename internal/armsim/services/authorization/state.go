package authorization

import (
	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

func (s *Access) seedState(state arm.State) error {
	for _, role := range lists.Map(state["azurerm_role_definition"], roleFromState) {
		s.tenant.AddMissingNodes(role.AssignableScopes...)
		s.AddRole(role)
	}
	for _, assignment := range lists.Map(state["azurerm_role_assignment"], assignmentFromState) {
		s.tenant.AddMissingNodes(assignment.Scope)
		s.AddRoleAssignment(assignment)
	}
	return nil
}

func roleFromState(a rawjson.Object) Role {
	return Role{
		ID: a.Text("role_definition_id"), Name: a.Text("name"), Description: a.Text("description"), AssignableScopes: a.Texts("assignable_scopes"),
		Permissions: lists.Map(a.Children("permissions"), func(p rawjson.Object) Permission {
			return Permission{
				Actions: p.Texts("actions"), NotActions: p.Texts("not_actions"),
				DataActions: p.Texts("data_actions"), NotDataActions: p.Texts("not_data_actions"),
			}
		}),
	}
}

func assignmentFromState(a rawjson.Object) RoleAssignment {
	return RoleAssignment{
		Name: a.Text("name"), Scope: a.Text("scope"), RoleID: a.Text("role_definition_id"),
		PrincipalID: a.Text("principal_id"), PrincipalType: a.Text("principal_type"), Description: a.Text("description"),
		Condition: a.Text("condition"), ConditionVersion: a.Text("condition_version"),
		DelegatedManagedIdentityResourceID: a.Text("delegated_managed_identity_resource_id"),
	}
}
