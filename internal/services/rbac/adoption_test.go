package rbac_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// adoptee is an object that azurerm manages: its block under azscope's name, and its state.
type adoptee struct {
	kind, label, block, id string
	version                int
	attributes             map[string]any
}

func (a adoptee) address(prefix string) string { return prefix + a.kind + "." + a.label }

// stateOf is azurerm's state file, already handed to azscope, so that the tests need not start azurerm.
func stateOf(t testing.TB, adoptees ...adoptee) string {
	t.Helper()
	var resources []map[string]any
	for _, a := range adoptees {
		a.attributes["id"] = a.id
		resources = append(resources, map[string]any{
			"mode": "managed", "type": "azurerm_" + a.kind, "name": a.label, "provider": `provider["terraform.local/azscope/azscope"]`,
			"instances": []map[string]any{{"schema_version": a.version, "attributes": a.attributes}},
		})
	}
	state, err := json.Marshal(map[string]any{"version": 4, "serial": 1, "lineage": "test", "resources": resources})
	if err != nil {
		t.Fatal(err)
	}
	return string(state)
}

func adoptedRoleAssignment(label string, g armsim.RoleAssignment, roleName string) adoptee {
	return adoptee{kind: "role_assignment", label: label, id: g.ID(), block: assignment(label, g.Scope, roleName, g.PrincipalID), attributes: map[string]any{
		"name": g.Name, "scope": g.Scope, "principal_id": g.PrincipalID, "principal_type": g.PrincipalType,
		"role_definition_id": subscription + definitions + g.RoleID, "role_definition_name": roleName,
		"condition": "", "condition_version": "", "description": "", "delegated_managed_identity_resource_id": g.DelegatedManagedIdentityResourceID,
	}}
}

// everyRoleAssignmentForm adds an assignment for each form of ID that azurerm writes.
func everyRoleAssignmentForm(tenant *armsim.Tenant) (all []adoptee) {
	add := func(label string, g armsim.RoleAssignment) *adoptee {
		g.RoleID, g.PrincipalID = armsim.ReaderRole, principal(len(all))
		all = append(all, adoptedRoleAssignment(label, tenant.AddRoleAssignment(g), "Reader"))
		return &all[len(all)-1]
	}
	for label, scope := range map[string]string{
		"root": "/", "group": armsim.GroupID("Corp"), "subscription": subscription, "resource_group": group, "child": fileService,
		"provider": "/providers/Microsoft.Subscription", "alias": "/providers/Microsoft.Subscription/aliases/team",
		"billing": "/providers/Microsoft.Billing/billingAccounts/123/enrollmentAccounts/456",
	} {
		add(label, armsim.RoleAssignment{Scope: scope})
	}
	doubled := add("doubled_slash", armsim.RoleAssignment{Scope: "/"})
	doubled.id = "/" + doubled.id
	recased := add("recased", armsim.RoleAssignment{Scope: group})
	recased.id = strings.Replace(recased.id, "resourceGroups", "resourcegroups", 1)

	old := add("before_conditions", armsim.RoleAssignment{Scope: subscription})
	for _, later := range []string{"condition", "condition_version", "description", "delegated_managed_identity_resource_id", "principal_type"} {
		delete(old.attributes, later)
	}

	const identity = group + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/remote"
	remote := add("across_tenants", armsim.RoleAssignment{Scope: group, DelegatedManagedIdentityResourceID: identity})
	remote.id += "|" + armsim.TenantID
	remote.block = assignment(remote.label, group, "Reader", principal(len(all)-1), fmt.Sprintf("delegated_managed_identity_resource_id = %q", identity))
	return all
}

// everyRoleForm adds a role for each form of ID and schema version that azurerm writes.
func everyRoleForm(tenant *armsim.Tenant) (all []adoptee) {
	for label, c := range map[string]struct {
		version       int
		prefix, scope string
	}{
		"group": {1, "", armsim.GroupID("Corp")}, "subscription": {1, subscription, subscription}, "resource_group": {1, subscription, group},
		"whole_prefix": {1, armsim.GroupID("Corp"), armsim.GroupID("Corp")}, "doubled_slash": {1, "/", armsim.GroupID("Corp")},
		"old_group": {0, "", armsim.GroupID("Corp")}, "old_subscription": {0, subscription, subscription},
	} {
		added := tenant.AddRole(armsim.Role{Name: label, AssignableScopes: []string{c.scope}, Permissions: []armsim.Permission{{Actions: []string{"*/read"}}}})
		a := adoptee{kind: "role_definition", label: label, version: c.version, id: c.prefix + definitions + added.ID, block: role(label, label, c.scope, readAll), attributes: map[string]any{
			"name": label, "scope": c.scope, "description": "", "assignable_scopes": []string{c.scope}, "role_definition_id": added.ID,
			"permissions": []map[string][]string{{"actions": {"*/read"}, "not_actions": {}, "data_actions": nil}},
		}}
		if c.version == 1 {
			a.attributes["role_definition_resource_id"] = a.id
			a.id += "|" + c.scope
		}
		all = append(all, a)
	}
	return all
}

func startWithEveryForm(t *testing.T) (*armsim.Tenant, *acctest.Workspace, []adoptee) {
	t.Helper()
	tenant, w := start(t, armsim.Instant())
	tenant.AddGroup("Corp", "")
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: "/", RoleID: armsim.OwnerRole, PrincipalID: armsim.CallerID})
	return tenant, w, append(everyRoleAssignmentForm(tenant), everyRoleForm(tenant)...)
}

// expectAdopted also destroys everything, which shows that each ID leads to its object.
func expectAdopted(t *testing.T, tenant *armsim.Tenant, w *acctest.Workspace, checkIDs func()) {
	t.Helper()
	w.Plan("-refresh=false").ExpectEmpty()
	w.Apply().ExpectEmpty().ExpectNoWarning()
	acctest.ExpectNoWrites(t, tenant)
	checkIDs()
	w.Apply("-destroy")
	expectRoleAssignments(t, tenant, access("/", armsim.OwnerRole, armsim.CallerID))
	if left := tenant.CustomRoles(); len(left) > 0 {
		t.Errorf("destroy left %v", left)
	}
}

func TestTheProviderLineAdoptsEveryFormAndKeepsItsID(t *testing.T) {
	tenant, w, all := startWithEveryForm(t)
	var config strings.Builder
	for _, a := range all {
		config.WriteString(asAlias(a.block))
	}
	w.Write(config.String())
	w.WriteFile("terraform.tfstate", stateOf(t, all...))
	expectAdopted(t, tenant, w, func() {
		state := w.State()
		for _, a := range all {
			if a.kind == "role_definition" && a.version == 0 {
				a.id, a.version = fmt.Sprint(a.id, "|", a.attributes["scope"]), 1
			}
			if got := state[a.address("azurerm_")]; got.Text("id") != a.id || got.SchemaVersion != a.version {
				t.Errorf("%s has the ID %s at version %d, want %s at %d", a.label, got.Text("id"), got.SchemaVersion, a.id, a.version)
			}
		}
	})
}

func expectOwnRoleIDs(w *acctest.Workspace, all []adoptee) {
	for _, a := range all {
		if a.kind == "role_definition" {
			w.ExpectAttributes(a.address("azscope_"), map[string]string{"id": fmt.Sprint(a.attributes["scope"], definitions, a.attributes["role_definition_id"])})
		}
	}
}

func TestAMovedBlockAdoptsEveryForm(t *testing.T) {
	tenant, w, all := startWithEveryForm(t)
	var config strings.Builder
	for _, a := range all {
		fmt.Fprintf(&config, "%smoved {\n from = %s\n to = %s\n}\n", a.block, a.address("azurerm_"), a.address("azscope_"))
	}
	w.Write(config.String())
	w.WriteFile("terraform.tfstate", stateOf(t, all...))
	expectAdopted(t, tenant, w, func() { expectOwnRoleIDs(w, all) })
}

func TestImportTakesEveryForm(t *testing.T) {
	for _, prefix := range []string{"azscope_", "azurerm_"} {
		t.Run(prefix, func(t *testing.T) {
			tenant, w, all := startWithEveryForm(t)
			var config strings.Builder
			for _, a := range all {
				if a.kind == "role_definition" && a.version == 0 {
					a.id = fmt.Sprint(" ", a.attributes["scope"], definitions, a.attributes["role_definition_id"], "\n") // The provider's own form, as pasted.
				}
				if prefix == "azurerm_" {
					a.block = asAlias(a.block)
				}
				config.WriteString(a.block + importBlock(a.address(prefix), a.id))
			}
			w.Write(config.String())
			expectAdopted(t, tenant, w, func() {
				if prefix == "azscope_" {
					expectOwnRoleIDs(w, all)
				}
			})
		})
	}
}

func TestStateFromANewerAzurermIsRefused(t *testing.T) {
	_, w, all := startWithEveryForm(t)
	first, last := all[0], all[len(all)-1]
	first.version, last.version = 1, 2
	w.WriteFile("terraform.tfstate", stateOf(t, first, last))
	for _, a := range []adoptee{first, last} {
		w.WriteFile(a.kind+".tf", fmt.Sprintf("%smoved {\n from = %s\n to = %s\n}\n", a.block, a.address("azurerm_"), a.address("azscope_")))
	}
	w.TryPlan().ExpectError("schema version")
}

func TestGeneratedConfigurationPlansEmpty(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	custom := tenant.AddRole(armsim.Role{Name: "Operator", AssignableScopes: []string{subscription}, Permissions: []armsim.Permission{{Actions: []string{"*/read"}}}})
	plain := tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: group, RoleID: custom.ID, PrincipalID: principal(0)})
	limited := tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: group, RoleID: custom.ID, PrincipalID: principal(1), Condition: "true", ConditionVersion: "2.0"})
	w.Write(importBlock(address("plain"), plain.ID()) + importBlock(address("limited"), limited.ID()) +
		importBlock("azscope_role_definition.r", subscription+definitions+custom.ID))
	w.Plan("-generate-config-out=generated.tf").ExpectEmpty()
}
