package rbac_test

import (
	"fmt"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestARenamedBuiltInRoleIsNoChange(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	widget := tenant.AddRole(armsim.Role{Name: "Widget User", BuiltIn: true})
	config := func(name string, n int) string {
		return assignment("a", subscription, name, principal(n)) + assignment("by_id", subscription, roleID(widget.ID), principal(2)) +
			fmt.Sprintf("resource \"azscope_role_binding\" \"b\" {\n scope = %q\n role_definition_name = %q\n principal_ids = [%q]\n}\n", group, name, principal(3))
	}
	w.Write(config("Widget User", 0))
	w.Apply()

	widget.Name = "Widget Operator"
	tenant.AddRole(widget)
	const renamed = `"Widget User" is now called "Widget Operator"`
	w.Apply().ExpectEmpty().ExpectWarning(address("a"), renamed, widget.ID).ExpectWarning("azscope_role_binding.b", renamed)
	w.ExpectAttributes(address("by_id"), map[string]string{"role_definition_name": "Widget Operator"})

	// State now has the new name, and the old one still serves through a change.
	w.Write(config("Widget User", 1))
	w.Apply().ExpectChanges(map[string]string{address("a"): "update"}).ExpectWarning(renamed)
	expectRoleAssignments(t, tenant, access(subscription, widget.ID, principal(1)), access(subscription, widget.ID, principal(2)), access(group, widget.ID, principal(3)))
	w.Plan().ExpectEmpty().ExpectWarning(address("a"), renamed)
	w.Write(config("Widget Operator", 1))
	w.Plan().ExpectEmpty()
}

func TestARoleImportsByAnIDWithNoScope(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.AddGroup("Corp", "")
	corp, permissions := armsim.GroupID("Corp"), []armsim.Permission{{Actions: []string{"*/read"}}}
	wide := tenant.AddRole(armsim.Role{Name: "Wide", AssignableScopes: []string{subscription, corp}, Permissions: permissions})
	narrow := tenant.AddRole(armsim.Role{Name: "Narrow", AssignableScopes: []string{subscription}, Permissions: permissions})
	w.Write(role("wide", "Wide", corp, readAll) + importBlock("azscope_role_definition.wide", definitions+wide.ID) +
		asAlias(role("narrow", "Narrow", subscription, readAll)) + importBlock("azurerm_role_definition.narrow", definitions+narrow.ID))
	w.Apply().ExpectEmpty()
	w.ExpectAttributes("azscope_role_definition.wide", map[string]string{"id": corp + definitions + wide.ID})
	w.ExpectAttributes("azurerm_role_definition.narrow", map[string]string{"id": subscription + definitions + narrow.ID + "|" + subscription})
}

func TestThePlanWarnsOfARoleThatWillNotWorkAtItsScope(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.AddGroup("Corp", "")
	corp := armsim.GroupID("Corp")
	existing := tenant.AddRole(armsim.Role{Name: "Existing", Permissions: []armsim.Permission{{DataActions: []string{"Microsoft.Storage/*"}}}})
	w.Write(role("new", "New", corp, `permissions { data_actions = ["Microsoft.Storage/*"] }`) +
		assignment("new", corp, "New", principal(0)) + assignment("by_id", corp, roleID(existing.ID), principal(0)) +
		assignment("below", subscription, "Existing", principal(0)) + assignment("built_in", corp, "Storage Blob Data Reader", principal(0)) +
		assignment("alias", "/providers/Microsoft.Subscription/aliases/team", "Reader", principal(0)))
	w.Plan().ExpectWarning(address("new"), `"New" has data actions`, "Corp").ExpectWarning(address("by_id"), `"Existing" has data actions`).
		ExpectWarning(address("alias"), "team is a subscription alias", "subscription_id")
}

func TestWhatAzureIsNotKnownToRefuseIsOnlyAWarning(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: "/", RoleID: armsim.OwnerRole, PrincipalID: armsim.CallerID})
	config := assignment("lone", subscription, "Reader", principal(0), `condition_version = "2.0"`) +
		assignment("newer", subscription, "Reader", principal(1), `condition = "true"`, `condition_version = "3.0"`) +
		role("capacity", "Capacity", subscription, readAll, assignable(subscription, "/providers/Microsoft.Capacity"))
	w.Write(config)
	w.Apply().ExpectWarning(address("lone"), "has no condition").ExpectWarning(address("newer"), `"3.0"`).ExpectWarning("assignable at /providers/Microsoft.Capacity")
	w.Write(config + role("blank", "Blank", subscription, `permissions { actions = ["*/read", ""] }`))
	w.Plan().ExpectChanges(map[string]string{"azscope_role_definition.blank": "create"}).ExpectWarning("empty action")
}

func TestA403ForAConditionPointsAtThePrincipalType(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	delegate := tenant.AddCaller(armsim.Caller{})
	tenant.AddRoleAssignment(armsim.RoleAssignment{
		Scope: subscription, RoleID: armsim.RBACAdministratorRole, PrincipalID: delegate.ObjectID,
		Condition: "@Request[Microsoft.Authorization/roleAssignments:PrincipalType] ForAnyOfAnyValues:StringEqualsIgnoreCase {'User'}",
	})
	w.Env["ARM_CLIENT_ID"], w.Env["ARM_CLIENT_SECRET"] = delegate.ClientID, delegate.Secret
	w.Write(assignment("untyped", subscription, "Reader", principal(0)) + assignment("typed", subscription, "Reader", principal(1), `principal_type = "User"`))
	w.TryApply().ExpectError(address("untyped"), "ABAC condition", "set principal_type")
	w.ExpectAttributes(address("typed"), map[string]string{"principal_type": "User"})
}
