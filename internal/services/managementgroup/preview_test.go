package managementgroup_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestThePlanWarnsOfMovesThatAzureWouldRefuse(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Adjust(func(b *armsim.Behaviour) { b.GroupRoleAssignmentListIsShallow = true })
	w.Write(group("Team", `parent_management_group_id = "A"`, subscriptionIDs(sub2)) + association("moves", sub0, "A") + association("released", sub1, "A") + association("free", sub3, "A"))
	w.Apply()

	stuck := tenant.AddRole(armsim.Role{Name: "Only In A", AssignableScopes: []string{groups + "A"}})
	named := tenant.AddRole(armsim.Role{Name: "Names The Subscription", AssignableScopes: []string{groups + "A", "/subscriptions/" + sub3}})
	movesAlong := tenant.AddRole(armsim.Role{Name: "Moves Along", AssignableScopes: []string{groups + "Team"}})
	grant := func(role armsim.Role, scope string) string {
		return tenant.AddRoleAssignment(armsim.RoleAssignment{RoleID: role.ID, Scope: "/subscriptions/" + scope, PrincipalID: armsim.PrincipalID}).Name
	}
	blocker := grant(stuck, sub0+"/resourceGroups/rg")
	grant(stuck, sub1)
	grant(stuck, sub2)
	grant(movesAlong, sub2)
	grant(named, sub3)

	w.Write(group("Team", `parent_management_group_id = "B"`, subscriptionIDs(sub2)) + association("moves", sub0, "B") + association("free", sub3, "B"))
	w.Plan().AllowWarning("will move from").
		ExpectWarning("Azure would refuse to move subscription "+sub0+" to B", `"Only In A"`, blocker, sub0+"/resourceGroups/rg", armsim.PrincipalID, "remove the role assignment").
		ExpectWarning("Azure would refuse to move subscription "+sub1+" to "+root).
		ExpectWarning("Azure would refuse to move management group Team to B", sub2).
		ExpectNoWarning("Moves Along").
		ExpectNoWarning(sub3)

	// The tenant agrees with each verdict.
	if result := w.TryApply(); len(result.Errors) != 3 || tenant.ParentOf(sub3) != "B" {
		t.Errorf("want three refusals and one move:\n%s", result.Output)
	}
}

func TestThePlanWarnsOfImpossibleTargets(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Team"))
	w.Apply()
	tenant.AddGroup("Child", "Team")
	w.Write(group("Team", `parent_management_group_id = "Child"`) + association("this", sub0, "Nowhere"))
	w.TryApply().ExpectWarning("Team to Child", "beneath itself").ExpectError("Nowhere", "does not exist")
}

func assignPolicy(t *testing.T, tenant *armsim.Tenant, scope, name string, notScopes ...string) {
	t.Helper()
	body := fmt.Sprintf(`{"properties":{"policyDefinitionId":"/providers/Microsoft.Authorization/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c",
		"parameters":{"listOfAllowedLocations":{"value":["westeurope"]}},"notScopes":%s}}`, list(notScopes...))
	if _, err := tenant.Do(armsim.CallerID, http.MethodPut, scope+"/providers/Microsoft.Authorization/policyAssignments/"+name, body); err != nil {
		t.Fatal(err)
	}
}

func expectListed(t *testing.T, instance acctest.Instance, attribute, field string, want ...string) {
	t.Helper()
	var items []map[string]string
	if err := json.Unmarshal(instance.Attributes[attribute], &items); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, item := range items {
		got = append(got, item[field])
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s holds %v, want %v", attribute, got, want)
	}
}

func TestSubscriptionMoveDataSource(t *testing.T) {
	tenant, w := setUp(t)
	tenant.SeedFoundingCase()
	subscription := "/subscriptions/" + sub0
	assignPolicy(t, tenant, groups+"A", "shared")
	assignPolicy(t, tenant, groups+"A", "spares-a2", groups+"A2")
	assignPolicy(t, tenant, groups+"A1", "old")
	assignPolicy(t, tenant, groups+"A2", "new")
	assignPolicy(t, tenant, subscription, "own")
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: groups + "A1", RoleID: ownerRole, PrincipalID: armsim.PrincipalID})
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: groups + "A2", RoleID: readerRole, PrincipalID: armsim.PrincipalID})
	w.Write(`
data "azscope_subscription_move" "to" {
  for_each            = toset(["A1", "A2", "B"])
  subscription_id     = %q
  management_group_id = each.key
}`, sub0)
	w.Apply().ExpectNoWarning()

	const address = "data.azscope_subscription_move.to"
	w.ExpectAttributes(address+`["A1"]`, map[string]string{"allowed": "true", "policy_assignments_lost": "[]"})
	w.ExpectAttributes(address+`["A2"]`, map[string]string{"allowed": "true", "complete": "true", "blockers": "[]", "current_management_group_id": groups + "A1"})
	w.ExpectAttributes(address+`["B"]`, map[string]string{"allowed": "false", "complete": "true"})
	sibling := w.State()[address+`["A2"]`]
	expectListed(t, sibling, "policy_assignments_gained", "name", "new")
	expectListed(t, sibling, "policy_assignments_lost", "name", "spares-a2", "old")
	expectListed(t, sibling, "role_assignments_gained", "role_definition_name", "Reader")
	expectListed(t, sibling, "role_assignments_lost", "role_definition_name", "Owner")
	expectListed(t, w.State()[address+`["B"]`], "blockers", "scope", subscription)

	tenant.Inject(armsim.Fault{Path: subscription + "/providers/Microsoft.Authorization/roleAssignments", Status: 403})
	w.Apply().AllowWarning("Could not see everything").ExpectWarning("Could not see everything", "to A2", "roles assigned in the subscription")
	w.ExpectAttributes(address+`["A2"]`, map[string]string{"allowed": "false", "complete": "false"})
}
