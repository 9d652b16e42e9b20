package rbac_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const otherSubscription = "/subscriptions/00000001-5ab5-4c00-8000-00000000abcd"

func role(label, name, scope string, more ...string) string {
	return fmt.Sprintf("resource \"azscope_role_definition\" %q {\n name = %q\n scope = %q\n %s\n}\n", label, name, scope, strings.Join(more, "\n"))
}

func assignable(scopes ...string) string {
	return `assignable_scopes = ["` + strings.Join(scopes, `", "`) + `"]`
}

const readAll = `permissions { actions = ["*/read"] }`

func TestScopesAndActionsCompareAsSets(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(role("r", "Operator", subscription, assignable(subscription, otherSubscription), `
permissions {
  actions      = ["*/read", "Microsoft.Compute/*"]
  data_actions = ["Microsoft.Storage/*/read"]
}
permissions { not_actions = ["Microsoft.KeyVault/*"] }`))
	w.Apply()
	tenant.ResetLog()

	respelt := func(action string) string {
		return later("scope", otherSubscription, len(action)) + later("action", action, len(action)) +
			role("r", "Operator", strings.ToUpper(subscription)+"/", `description = ""`, assignable("${terraform_data.scope.output}", armsim.DefaultSubscription, subscription), `
permissions {
  actions     = []
  not_actions = ["microsoft.keyvault/*"]
}
permissions {
  actions      = ["microsoft.compute/*", terraform_data.action.output, "*/read"]
  data_actions = ["microsoft.storage/*/READ"]
}`)
	}
	w.Write(respelt("*/READ"))
	w.Apply()
	acctest.ExpectNoWrites(t, tenant)

	w.Write(respelt("Microsoft.Network/*"))
	w.Apply()
	if got := tenant.CustomRoles()[0].Permissions[1].Actions; !slices.Contains(got, "Microsoft.Network/*") {
		t.Errorf("an unknown action that turned out new left %v", got)
	}
	w.Plan().ExpectEmpty()
}

func TestARoleChangesInPlaceDespiteFlappingReads(t *testing.T) {
	tenant, w := start(t, armsim.Behaviour{ReadLag: 300 * time.Millisecond, FlappingReads: true})
	tenant.AddGroup("Corp", "")
	tenant.Place(armsim.DefaultSubscription, "Corp")
	assigned := assignment("id", subscription, "role_definition_id = azscope_role_definition.r.role_definition_resource_id", principal(0)) +
		assignment("name", subscription, "${azscope_role_definition.r.name}", principal(1)) + `output "id" { value = azscope_role_definition.r.id }`
	w.Write(asAlias(role("r", "Operator", subscription, readAll) + assigned))
	w.Apply().ExpectNoWarning()
	id := tenant.CustomRoles()[0].ID
	tenant.ResetLog()

	w.Write(asAlias(role("r", "Auditor", armsim.GroupID("Corp"), `description = "Reads"`, `permissions { actions = ["Microsoft.Compute/*/read"] }`) + assigned))
	w.Apply().ExpectNoWarning().ExpectChanges(map[string]string{"azurerm_role_definition.r": "update", "azurerm_role_assignment.name": "update"})
	got, _ := tenant.Role(id)
	if got.Name != "Auditor" || got.Description != "Reads" || !slices.Equal(got.AssignableScopes, []string{armsim.GroupID("Corp")}) || got.Permissions[0].Actions[0] != "Microsoft.Compute/*/read" {
		t.Errorf("the role is %+v", got)
	}
	if want := definitions + id + "|" + armsim.GroupID("Corp"); w.Output("id") != want {
		t.Errorf("a dependant saw the ID %s, want %s", w.Output("id"), want)
	}
	if writes := tenant.Writes(); len(writes) != 1 {
		t.Errorf("it took the writes %v", writes)
	}

	tenant.Settle()
	tenant.ResetLog()
	w.Plan().ExpectEmpty()
	if reads := tenant.Reads(); len(slices.DeleteFunc(reads, func(r armsim.Request) bool { return !strings.HasPrefix(r.Path, armsim.GroupID("Corp")+definitions) })) != 1 {
		t.Errorf("the refresh had to read the role again: %v", tenant.Reads())
	}
}

func TestRoleDriftIsShownAndItsConditionKept(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(role("edited", "Edited", subscription, readAll) + role("moved", "Moved", subscription, assignable(subscription, otherSubscription), readAll) + role("deleted", "Deleted", group))
	w.Apply()
	edited, _ := tenant.Role("Edited")
	edited.Permissions = []armsim.Permission{{Actions: []string{"*"}, Condition: "@Request[a] StringEquals 'b'", ConditionVersion: "2.0"}}
	tenant.AddRole(edited)
	moved, _ := tenant.Role("Moved")
	moved.AssignableScopes = []string{otherSubscription}
	tenant.AddRole(moved)
	deleted, _ := tenant.Role("Deleted")
	tenant.RemoveRole(deleted.ID)
	w.LeaveLagWindows()

	w.Apply().ExpectChanges(map[string]string{"azscope_role_definition.edited": "update", "azscope_role_definition.moved": "update", "azscope_role_definition.deleted": "create"})
	if got, _ := tenant.Role(edited.ID); !slices.Equal(got.Permissions[0].Actions, []string{"*/read"}) || got.Permissions[0].Condition == "" {
		t.Errorf("the permissions are %+v", got.Permissions)
	}
	w.Plan().ExpectEmpty()
}

func TestARefusedRoleUpdateKeepsTheOldState(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(role("r", "Operator", subscription, assignable(subscription, otherSubscription), `permissions { data_actions = ["Microsoft.Storage/*/read"] }`))
	w.Apply()
	before := w.State()["azscope_role_definition.r"]
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: otherSubscription, RoleID: tenant.CustomRoles()[0].ID, PrincipalID: principal(0)})

	w.Write(role("r", "Renamed", group, assignable(group), `permissions { data_actions = ["Microsoft.Storage/*"] }`, impatient))
	w.TryApply().ExpectError("RoleScopeBeingRemovedContainsAssignments", "in one apply")
	want := map[string]string{}
	for _, name := range []string{"id", "name", "scope", "assignable_scopes", "permissions", "role_definition_resource_id"} {
		want[name] = before.Text(name)
	}
	w.ExpectAttributes("azscope_role_definition.r", want)
}

func TestDeletingAnAssignedRole(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	assigned := assignment("a", subscription, "role_definition_id = azscope_role_definition.r.id", principal(0))
	w.Write(role("r", "Operator", subscription, readAll, impatient) + assigned)
	w.Apply()
	before := tenant.CustomRoles()[0].ID
	tenant.ResetLog()

	w.Apply("-replace=azscope_role_definition.r").ExpectWarning(`Kept role "Operator"`, "import {")
	if roles := tenant.CustomRoles(); len(roles) != 1 || roles[0].ID != before || countWrites(tenant, http.MethodDelete) > 0 {
		t.Errorf("replacing the role left %v, by %v", roles, tenant.Writes())
	}
	w.Plan("-destroy").ExpectNoWarning()

	without := assignment("a", subscription, "Reader", principal(0))
	w.Write(without)
	w.TryApply().ExpectError(`Cannot delete role "Operator"`, tenant.RoleAssignments()[0].Name, principal(0), "in the next", "create_before_destroy")

	w.Write(role("r", "Operator", subscription, readAll, "lifecycle { create_before_destroy = true }") + assigned)
	w.Apply()
	tenant.Inject(armsim.Fault{Method: http.MethodDelete, Path: definitions, Times: 3, Status: http.StatusConflict, Code: "RoleDefinitionHasAssignments"})
	w.Write(without)
	w.Apply()
	expectRoleAssignments(t, tenant, reader(0))
	if left := tenant.CustomRoles(); len(left) > 0 {
		t.Errorf("the role is still there: %v", left)
	}
}

func TestARoleIsDeletedAfterItsScope(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.AddGroup("Old", "")
	w.Write(role("in_group", "A", armsim.GroupID("Old"), assignable(armsim.GroupID("Old"), otherSubscription)) +
		role("in_resource_group", "B", group, assignable(group, otherSubscription)))
	w.Apply()
	tenant.RemoveGroup("Old")
	tenant.RemoveScope(group)
	w.Apply("-destroy", "-refresh=false")
	if left := tenant.CustomRoles(); len(left) > 0 {
		t.Errorf("destroy left %v", left)
	}
}

func TestAnExistingRoleIsNotTakenOver(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	theirs := tenant.AddRole(armsim.Role{Name: "Theirs", AssignableScopes: []string{subscription}, Permissions: []armsim.Permission{{Actions: []string{"*/read"}}}})
	w.Write(role("name", "theirs", subscription, impatient) + asAlias(role("guid", "Mine", subscription, roleID(theirs.ID))))
	composite := subscription + definitions + theirs.ID + "|" + subscription
	w.TryApply().ExpectError("azscope_role_definition.name", fmt.Sprintf("id = %q", subscription+definitions+theirs.ID)).
		ExpectError("to = azurerm_role_definition.", fmt.Sprintf("id = %q", composite))
	if got, _ := tenant.Role(theirs.ID); got.Name != "Theirs" || len(w.State()) > 0 {
		t.Errorf("the role is %+v, and state holds %v", got, w.State())
	}

	imported := func(id string) string {
		return role("r", "Theirs", subscription, readAll) + fmt.Sprintf("import {\n to = azscope_role_definition.r\n id = %q\n}", id)
	}
	w.Write(imported(composite))
	w.Plan().ExpectEmpty()
	w.Write(imported(subscription + definitions + armsim.ReaderRole))
	w.TryPlan().ExpectError("built in")
}

func TestBadRolesAreRefusedAtPlanTime(t *testing.T) {
	_, w := start(t, armsim.Instant())
	w.Write(role("root", "Root", "/") + role("blank", " ", subscription))
	w.TryPlan().ExpectError("root management group").ExpectError("Invalid role name")

	w.Write(role("two", "Two", subscription, assignable(armsim.GroupID("A"), armsim.GroupID("B"))) +
		role("one", "One", subscription, assignable(armsim.GroupID("A"), armsim.GroupID("a"), subscription)) +
		role("wild", "Wild", subscription, `permissions { actions = ["*/*/read"] }`))
	result := w.TryPlan().ExpectError(`"Two" lists more than one management group`, armsim.GroupID("B")).ExpectError(`"*/*/read"`, "at most one *")
	if len(result.Errors) != 2 {
		t.Errorf("the errors are %v", result.Errors)
	}
}
