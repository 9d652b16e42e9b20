package managementgroup_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func expectGroupsInState(t *testing.T, tenant *armsim.Tenant, w *acctest.Workspace, count int) {
	t.Helper()
	if inAzure, inState := len(tenant.Groups()), len(w.State()); inAzure != count || inState != count {
		t.Errorf("Azure has %d groups and state has %d, want %d", inAzure, inState, count)
	}
}

// Each CLI decides for itself which private state reaches the delete half of a replacement.
func TestEachCLIReplacesGroupsWithoutLosingOne(t *testing.T) {
	for _, cli := range acctest.CLIs {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			tenant := acctest.Simulated(t, armsim.Instant())
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: cli})
			const config = `
resource "azscope_management_group" "named" { name = %q }
resource "azscope_management_group" "twins" {
  count        = 2
  display_name = "Sandbox"
}
resource "azscope_management_group" "early" {
  display_name = "Early"
  lifecycle { create_before_destroy = true }
}`
			w.Write(config, "Before")
			w.Apply()
			w.Write(config, "After")
			w.Apply("-replace="+groupType+".twins[0]", "-replace="+groupType+".twins[1]", "-replace="+groupType+".early").AllowWarning("Kept ")
			expectGroupsInState(t, tenant, w, 4)
			w.Plan().ExpectEmpty()
		})
	}
}

func TestATaintedGroupIsNotDeletedForANewName(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	const renamed = `resource "azscope_management_group" "this" { name = %q }` + "\n"
	w.Write(renamed, "Team")
	w.Apply()
	w.Run("taint", groupType+".this").ExpectSuccess()
	tenant.ResetLog()

	w.Write(renamed+group("Team", under("this")), "Above")
	w.TryApply().ExpectError("Cannot replace management group Team", "untaint")
	acctest.ExpectNoWrites(t, tenant)

	w.Run("untaint", groupType+".this").ExpectSuccess()
	w.TryApply().ExpectError("Team, which is still configured", "moved")
	expectGroupsInState(t, tenant, w, 1)
}

func TestAnUnnamedGroupIsNotTakenForAnotherOfItsDisplayName(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(`resource "azscope_management_group" "old" {
  display_name               = "Production"
  parent_management_group_id = "A"
}`)
	w.Apply()
	old := w.State()[groupType+".old"].Text("name")
	w.Write(`resource "azscope_management_group" "new" { display_name = "Production" }`)
	w.Apply().ExpectNoWarning()
	if _, exists := tenant.Group(old); exists || tenant.ParentOf(w.State()[groupType+".new"].Text("name")) != armsim.TenantID {
		t.Errorf("the groups are %+v", tenant.Groups())
	}
}

func TestThePlanWarnsThatAnUnknownNameDeletesTheGroup(t *testing.T) {
	_, w := setUp(t)
	w.Write(group("Team"))
	w.Apply()
	w.Write(`resource "terraform_data" "name" { input = "Team" }
resource "azscope_management_group" "Team" { name = terraform_data.name.output }`)
	w.Plan().ExpectWarning("even if the name turns out the same")
}

func TestAReplacedAssociationReleasesItsOldSubscriptionAsThePlanSaid(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(association("this", sub0, "A"))
	w.Apply()
	w.Write(association("this", sub1, "A", `on_destroy = "/providers/Microsoft.Management/managementGroups/B"`))
	w.Apply("-replace=" + associationAddress).ExpectWarning("will move from A to B")
	if parent := tenant.ParentOf(sub0); parent != "B" {
		t.Errorf("the old subscription is in %s", parent)
	}
}
