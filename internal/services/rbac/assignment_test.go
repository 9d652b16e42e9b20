package rbac_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestRoleAndAssignmentLifeCycle(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	config := func(action, role string) string {
		return fmt.Sprintf(`
data "azscope_client_config" "me" {}
resource "azscope_role_definition" "test" {
  name  = %q
  scope = %q
  permissions {
    actions = [%q]
  }
}
resource "azscope_role_assignment" "test" {
  scope        = azscope_role_definition.test.scope
  principal_id = data.azscope_client_config.me.object_id
  description  = %q # Sweep finds a role assignment by this.
  %s
}`, site.Name("role"), site.Subscription.ID(), action, site.Name("role assignment"), role)
	}
	const assignment, definition = "azscope_role_assignment.test", "azscope_role_definition.test"
	roleName := tfjsonpath.New("role_definition_name")
	acctest.Test(t, site.Env, resource.TestCase{Steps: []resource.TestStep{
		{
			Config: config("*/read", "role_definition_id = azscope_role_definition.test.id"),
			ConfigStateChecks: []statecheck.StateCheck{
				statecheck.ExpectKnownValue(assignment, roleName, knownvalue.StringExact(site.Name("role"))),
				statecheck.ExpectKnownValue(assignment, tfjsonpath.New("leftover_ids"), knownvalue.ListSizeExact(0)),
			},
		},
		{ResourceName: assignment, ImportState: true, ImportStateVerify: true},
		{ResourceName: definition, ImportState: true, ImportStateVerify: true},
		{
			Config: config("Microsoft.Compute/*/read", `role_definition_name = "Reader"`),
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				plancheck.ExpectResourceAction(definition, plancheck.ResourceActionUpdate),
				plancheck.ExpectResourceAction(assignment, plancheck.ResourceActionUpdate),
				plancheck.ExpectUnknownValue(assignment, tfjsonpath.New("id")),
				plancheck.ExpectUnknownValue(assignment, tfjsonpath.New("name")),
				plancheck.ExpectUnknownValue(assignment, tfjsonpath.New("role_definition_id")),
				plancheck.ExpectUnknownValue(assignment, tfjsonpath.New("principal_type")),
			}},
			ConfigStateChecks: []statecheck.StateCheck{statecheck.ExpectKnownValue(assignment, roleName, knownvalue.StringExact("Reader"))},
		},
	}}, "own role assignment")
}

func TestEverySpellingOfARoleAssignmentIsNoChange(t *testing.T) {
	tenant, w := start(t, armsim.Behaviour{RoleGuesses: armsim.Hostile().RoleGuesses})
	admin := tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: "/", RoleID: armsim.OwnerRole, PrincipalID: armsim.CallerID})
	tenant.AddGroup("Corp", "")
	scopes := []string{
		"/", "/providers/Microsoft.Capacity", "/providers/Microsoft.Billing/billingAccounts/123/enrollmentAccounts/456",
		armsim.GroupID("Corp"), subscription, group,
	}
	roles := []string{
		"Reader", "READER ", roleID(armsim.ReaderRole), roleID(definitions + strings.ToUpper(armsim.ReaderRole)),
		roleID(armsim.SubscriptionID(armsim.SubscriptionGUID(1)) + definitions + armsim.ReaderRole), roleID(group + definitions + armsim.ReaderRole),
	}
	var before, after string
	want := []string{access(admin.Scope, admin.RoleID, admin.PrincipalID)}
	for i, scope := range scopes {
		name := fmt.Sprint("g", i)
		before += assignment(name, scope, roles[i], principal(0))
		after += assignment(name, strings.ToUpper(scope)+"/", roles[(i+3)%len(roles)], strings.ToUpper(principal(0)), `principal_type = "user"`, `description = ""`)
		want = append(want, access(scope, armsim.ReaderRole, principal(0)))
	}
	w.Write(before)
	w.Apply().ExpectNoWarning()
	expectRoleAssignments(t, tenant, want...)
	w.ExpectAttributes(address("g5"), map[string]string{"scope": group, "effective_scope": group, "role_definition_name": "Reader", "principal_type": "User"})

	w.Write(after)
	w.Plan().ExpectEmpty()
	w.Plan("-refresh=false").ExpectEmpty()
}

func TestDescriptionAndConditionChangeInPlace(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	const condition = "@Resource[name] StringEquals 'logs'"
	w.Write(assignment("a", group, "Reader", principal(0)))
	w.Apply()
	name := tenant.RoleAssignments()[0].Name
	tenant.ResetLog()

	w.Write(assignment("a", group, "Reader", principal(0), `description = "Audit"`, fmt.Sprintf("condition = %q", condition)))
	w.Apply().ExpectChanges(map[string]string{address("a"): "update"})
	if got, _ := tenant.RoleAssignment(name); got.Description != "Audit" || got.Condition != condition || got.ConditionVersion != "2.0" {
		t.Errorf("the assignment is %+v", got)
	}
	w.Write(assignment("a", group, "Reader", principal(0), `description = "Audit"`, fmt.Sprintf("condition = %q", condition+"\r\n"), `condition_version = "2.0"`))
	w.Plan().ExpectEmpty()

	w.Write(assignment("a", group, "Reader", principal(0)))
	w.Apply()
	if got, ok := tenant.RoleAssignment(name); !ok || got.Description+got.Condition+got.ConditionVersion != "" {
		t.Errorf("the assignment is %+v", got)
	}
	w.Plan().ExpectEmpty()
	expectHistory(t, tenant)
}

func TestAChangedRoleAssignmentIsCreatedBeforeTheOldIsDeleted(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("a", subscription, "Reader", principal(0)))
	w.Apply()
	old := reader(0)
	for _, next := range []struct{ scope, role, principal string }{
		{subscription, armsim.ReaderRole, armsim.PrincipalID},
		{subscription, armsim.ContributorRole, armsim.PrincipalID},
		{group, armsim.ContributorRole, armsim.PrincipalID},
	} {
		tenant.ResetLog()
		w.Write(assignment("a", next.scope, roleID(next.role), next.principal))
		w.Apply().ExpectChanges(map[string]string{address("a"): "update"})
		expectHistory(t, tenant, "+"+access(next.scope, next.role, next.principal), "-"+old)
		old = access(next.scope, next.role, next.principal)
	}
	expectStateMatches(t, tenant, w)
	w.ExpectAttributes(address("a"), map[string]string{"role_definition_name": "Contributor", "principal_type": "Group"})
}

func TestUnknownValuesThatTurnOutEqualWriteNothing(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	config := func(round int, share, who string) string {
		return later("scope", strings.ToUpper(group), round) + later("role", armsim.SMBShareReaderRole, round) +
			later("name", "reader", round) + later("who", who, round) +
			assignment("scope", "${terraform_data.scope.output}", "Reader", principal(0)) +
			assignment("role", fileService+share, roleID("${terraform_data.role.output}"), principal(1)) +
			assignment("name", subscription, "${terraform_data.name.output}", principal(2)) +
			assignment("who", subscription, "Reader", "${terraform_data.who.output}") +
			`output "id" { value = azscope_role_assignment.who.id }`
	}
	w.Write(config(1, "/fileshares/team", principal(3)))
	w.Apply()
	tenant.ResetLog()

	w.Write(config(2, "/shares/team", principal(3)))
	result := w.Apply()
	for _, name := range []string{"scope", "role", "name", "who"} {
		if action := result.Changes[address(name)]; action != "update" {
			t.Errorf("%s planned %q, want an update", name, action)
		}
	}
	acctest.ExpectNoWrites(t, tenant)

	w.Write(config(3, "/shares/team", principal(4)))
	w.Apply()
	expectHistory(t, tenant, "+"+reader(4), "-"+reader(3))
	if got, ok := tenant.RoleAssignment(w.Output("id")); !ok || got.PrincipalID != principal(4) {
		t.Errorf("a dependant saw the ID %s", w.Output("id"))
	}
	w.Plan().ExpectEmpty()
}

func TestAConfiguredNameCannotBeReused(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	named := func(n int) string { return fmt.Sprintf("name = %q", guid(n)) }
	w.Write(later("who", principal(0), 1) + assignment("a", subscription, "Reader", "${terraform_data.who.output}", named(1)))
	w.Apply()
	tenant.ResetLog()

	w.Write(later("who", principal(1), 2) + assignment("a", subscription, "Reader", "${terraform_data.who.output}", named(1)))
	if result := w.TryApply().AllowWarning("cannot be updated").ExpectError("only once the old assignment is deleted", "plan again"); result.Changes[address("a")] != "update" {
		t.Errorf("an unknown value planned %v", result.Changes)
	}
	acctest.ExpectNoWrites(t, tenant)
	w.ExpectAttributes(address("a"), map[string]string{"principal_id": principal(0)})

	replaced := map[string]string{address("a"): "replace"}
	w.Apply().ExpectChanges(replaced).ExpectWarning(guid(1), "gap in access")
	expectHistory(t, tenant, "-"+reader(0), "+"+reader(1))

	w.Write(assignment("a", subscription, "Reader", principal(2), named(2)))
	w.Apply().ExpectNoWarning()
	expectHistory(t, tenant, "+"+reader(2), "-"+reader(1))

	w.Write(assignment("a", subscription, "Contributor", principal(2), named(2)))
	w.Plan().ExpectChanges(replaced).ExpectWarning("gap in access")

	w.Write(assignment("a", subscription, "Reader", principal(2), named(3)))
	w.Apply().AllowWarning("Kept ").ExpectChanges(replaced).ExpectWarning("gap in access", "only one assignment")
	w.ExpectAttributes(address("a"), map[string]string{"id": subscription + assignments + guid(3)})
	expectStateMatches(t, tenant, w)
}

func TestReplacingAnUnchangedRoleAssignmentKeepsIt(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("a", subscription, "Reader", principal(0)) +
		assignment("named", fileService+"/shares/team", roleID(armsim.SMBShareReaderRole), principal(1), fmt.Sprintf("name = %q", guid(1))) +
		assignment("early", subscription, "Reader", principal(2), "lifecycle { create_before_destroy = true }", impatient))
	w.Apply()
	tenant.ResetLog()

	w.Run("taint", address("named")).ExpectSuccess()
	w.TryApply("-replace="+address("a"), "-replace="+address("early")).AllowWarning("Kept ").
		ExpectChanges(map[string]string{address("a"): "replace", address("named"): "replace", address("early"): "replace"}).
		ExpectError(address("early"), "create_before_destroy", "untaint")
	expectHistory(t, tenant)
	expectStateMatches(t, tenant, w)
	w.Plan().ExpectEmpty()

	w.Apply("-destroy")
	expectRoleAssignments(t, tenant)
}

func TestDriftIsShownAndRepaired(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.AddGroup("Old", "")
	kept := assignment("edited", subscription, "Reader", principal(0), `description = "Audit"`) + assignment("deleted", subscription, "Reader", principal(1))
	w.Write(kept + assignment("orphan", armsim.GroupID("Old"), "Reader", principal(2)))
	w.Apply()

	edited, _ := tenant.RoleAssignment(w.State()[address("edited")].Text("id"))
	edited.Description = "Changed"
	tenant.AddRoleAssignment(edited)
	tenant.RemoveRoleAssignment(w.State()[address("deleted")].Text("id"))
	tenant.RemoveGroup("Old")
	w.LeaveLagWindows()
	w.Write(kept)
	w.Apply().ExpectChanges(map[string]string{address("edited"): "update", address("deleted"): "create"})
	if got, _ := tenant.RoleAssignment(edited.Name); got.Description != "Audit" {
		t.Errorf("the description is %q", got.Description)
	}
	expectStateMatches(t, tenant, w)
}

func TestARoleAssignmentAcrossTenantsCarriesItsTenant(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.AddPrincipal(armsim.Principal{ID: guid(9)})
	tenant.HidePrincipal(guid(9), time.Hour)
	const identity = group + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/remote"
	w.Write(assignment("a", group, "Reader", guid(9), "skip_service_principal_aad_check = true", fmt.Sprintf("delegated_managed_identity_resource_id = %q", identity)))
	w.Apply()
	got := tenant.RoleAssignments()[0]
	if got.DelegatedManagedIdentityResourceID != identity || got.PrincipalType != armsim.ServicePrincipal {
		t.Errorf("the assignment is %+v", got)
	}
	w.ExpectAttributes(address("a"), map[string]string{"id": got.ID() + "|" + armsim.TenantID})

	// State still says to skip the check, but the configuration no longer claims a service principal.
	tenant.ResetLog()
	w.Write(assignment("a", group, "Reader", principal(0)))
	w.Apply()
	expectRoleAssignments(t, tenant, access(group, armsim.ReaderRole, principal(0)))
	if sent := tenant.Writes()[1].Query.Get("tenantId"); sent != armsim.TenantID {
		t.Errorf("the delete named the tenant %q", sent)
	}
}

func TestBadAssignmentsAreRefusedAtPlanTime(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("scope", "https://files.file.core.windows.net/team", "Reader", principal(0)) +
		assignment("role", subscription, roleID("Reader"), principal(0)) +
		assignment("who", subscription, "Reader", "ana@example.com") +
		assignment("neither", subscription, "description = null", principal(0)) +
		assignment("long", subscription, "Reader", principal(0), fmt.Sprintf("description = %q", strings.Repeat("é", 2049))))
	w.TryPlan().ExpectError("Invalid scope", "URL").ExpectError("Invalid role", "not a GUID").ExpectError("Invalid principal", "object ID").
		ExpectError("one of `role_definition_id,role_definition_name` must be").ExpectError("2049 characters")

	w.Write(assignment("import", subscription, "Reader", principal(1)) + fmt.Sprintf("import {\n to = %s\n id = %q\n}", address("import"), subscription))
	w.TryPlan().ExpectError("is not a role assignment's ID")
	acctest.ExpectNoWrites(t, tenant)
}

func TestBothRoleArgumentsMustAgree(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	both := func(name, id string, more ...string) string {
		return assignment("a", subscription, name, principal(0), append(more, roleID(id))...)
	}
	w.Write(both("Reader", armsim.ReaderRole))
	w.Apply().ExpectNoWarning()
	tenant.ResetLog()

	for _, config := range []string{both("Owner", armsim.ReaderRole), both("Reader", armsim.OwnerRole)} {
		w.Write(config)
		w.TryApply().ExpectError("Make them agree")
	}
	w.Write(both("Owner", armsim.ContributorRole))
	w.Plan().ExpectWarning("agree")
	acctest.ExpectNoWrites(t, tenant)

	w.Write(both("Contributor", armsim.ContributorRole))
	w.Apply()
	expectRoleAssignments(t, tenant, access(subscription, armsim.ContributorRole, principal(0)))

	// Terraform plans as if the ignored argument were configured too.
	w.Write(assignment("a", subscription, roleID(armsim.ReaderRole), principal(0), "lifecycle { ignore_changes = [role_definition_name] }"))
	w.Apply()
	expectRoleAssignments(t, tenant, reader(0))
	w.Plan().ExpectEmpty()
}
