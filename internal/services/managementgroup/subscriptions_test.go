package managementgroup_test

import (
	"net/http"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestAListEvictsAsOnRemoveSays(t *testing.T) {
	tenant, w := setUp(t)
	park, keep := `on_remove = "`+groups+`C"`, `on_remove = "keep"`
	w.Write(group("Detach", subscriptionIDs(sub0)) + group("Park", park, subscriptionIDs(sub1)) + group("Keep", keep, subscriptionIDs(sub2)))
	w.Apply()

	tenant.Place(sub3, "Park")
	tenant.ResetLog()
	w.Write(group("Detach", subscriptionIDs()) + group("Park", park, subscriptionIDs()) + group("Keep", keep, subscriptionIDs()))
	w.Apply().
		ExpectWarning(sub0+" will move from Detach to the tenant's default group", `on_remove = "keep"`, associationType, "ten resources are releasing").
		ExpectWarning(sub1 + " will move from Park to C").
		ExpectWarning(sub3 + " will move from Park to C").
		ExpectNoWarning(sub2)
	for subscription, visits := range map[string][]string{sub0: {root}, sub1: {"C"}, sub2: nil, sub3: {"C"}} {
		expectVisits(t, tenant, subscription, visits...)
	}
	w.Plan().ExpectEmpty()
}

func TestASubscriptionPassesBetweenOwnersWithOnePut(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("From", subscriptionIDs(sub0, sub1, sub2)) + group("To", subscriptionIDs(sub3)))
	w.Apply()

	// The takers wait for a move elsewhere, which starts only once the giver has made its first request.
	tenant.ResetLog()
	late := "depends_on = [" + associationType + ".gate]"
	gated := armsim.SubscriptionGUID(4)
	tenant.Place(gated, "")
	inOrder(t, tenant, armsim.Fault{Method: http.MethodPatch, Path: "/From"}, armsim.Fault{Method: http.MethodPut, Path: gated})
	w.Write(group("From", `display_name = "Giver"`, subscriptionIDs(sub3)) + group("To", subscriptionIDs(sub0), late) + group("New", subscriptionIDs(sub1), late) +
		association("this", sub2, "B", late) + association("gate", gated, "C"))
	w.Apply()
	for subscription, home := range map[string]string{sub0: "To", sub1: "New", sub2: "B", sub3: "From"} {
		expectVisits(t, tenant, subscription, home)
	}
	w.Plan().ExpectEmpty()
}

func TestAListAndAnotherClaim(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Team", subscriptionIDs(sub0)) + association("this", sub0, "A"))
	w.TryPlan().ExpectError(sub0, "both A and Team")

	const ignored = "lifecycle { ignore_changes = [subscription_ids] }"
	w.Write(group("Team", ignored) + association("this", sub0, "Team", "depends_on = ["+groupType+".Team]"))
	w.Apply()
	w.Write(group("Team", subscriptionIDs()) + association("this", sub0, "Team"))
	w.TryPlan().AllowWarning("will move from").ExpectError(sub0, "associated with Team but missing from its subscription_ids")

	tenant.ResetLog()
	w.Write(group("Team", subscriptionIDs(), ignored) + association("this", sub0, "A"))
	w.Apply().AllowWarning("is configured for both").ExpectChanges(updated)
	expectVisits(t, tenant, sub0, "A")
	w.ExpectAttributes(groupType+".Team", map[string]string{"managed_subscription_ids": "[]"})
}

func TestAMoveRefusedDuringCreateIsAnErrorThatKeepsTheGroup(t *testing.T) {
	tenant, w := setUp(t)
	tenant.SeedFoundingCase()
	const unnamed = groupType + ".unnamed"
	w.Write(`resource "azscope_management_group" "unnamed" {
  display_name = "Team"
  %s
}`, subscriptionIDs(sub0, sub1))
	w.TryApply().ExpectWarning("Azure would refuse to move subscription "+sub0).ExpectError("Cannot move subscription "+sub0, "custom role")
	w.ExpectAttributes(unnamed, map[string]string{"subscription_ids": list(sub1), "managed_subscription_ids": list(sub1)})
	name := w.State()[unnamed].Text("name")

	tenant.RemoveRoleAssignment(armsim.FoundingRoleAssignment)
	w.Apply().AllowWarning("Kept ").ExpectChanges(map[string]string{unnamed: "replace"})
	w.ExpectAttributes(unnamed, map[string]string{"name": name, "subscription_ids": list(sub0, sub1)})
	expectVisits(t, tenant, sub1, name)
}

func TestAListThatIsUnknownAtPlanTime(t *testing.T) {
	tenant, w := setUp(t)
	config := "resource \"terraform_data\" \"vended\" {\n input = %q\n triggers_replace = %d\n}\n" +
		group("Team", `subscription_ids = ["`+sub0+`", terraform_data.vended.output]`)
	w.Write(config, sub1, 1)
	w.Apply()

	tenant.ResetLog()
	w.Write(config, "/subscriptions/"+sub1, 2)
	w.Apply().ExpectWarning(sub1+" will move from Team", "not fully known yet").ExpectNoWarning(sub0)
	acctest.ExpectNoWrites(t, tenant)
}

func TestDeletingAGroupReleasesOnlyItsOwnSubscriptions(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Team", subscriptionIDs(sub0)))
	w.Apply()

	tenant.Place(sub1, "Team")
	tenant.AddGroup("Child", "Team")
	tenant.ResetLog()
	w.Write("")
	w.TryApply().
		ExpectWarning(sub0+" will move from Team").
		ExpectError("Cannot delete management group Team", "subscription "+sub1, "management group Child", "in the next", "create_before_destroy")
	acctest.ExpectNoWrites(t, tenant)

	tenant.Place(sub1, "A")
	tenant.RemoveGroup("Child")
	w.Write(association("this", sub1, "A"))
	w.Apply().AllowWarning("will move from")
	expectWrites(t, tenant, "DELETE Team/subscriptions/"+sub0, "DELETE Team")
}

func TestAnAdoptedGroupReleasesNothing(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Place(sub0, "A")
	w.WriteFile("terraform.tfstate", storedAs("azurerm_management_group", `{"schema_version":0,"attributes":{"id":"`+groups+`A","name":"A",
		"display_name":"A","parent_management_group_id":"`+groups+root+`","subscription_ids":`+list(sub0)+`}}`))
	w.Write(`
resource "azurerm_management_group" "files" {
  provider = azscope
  name     = "A"
  %s
}`, subscriptionIDs(sub0))
	w.Plan("-refresh=false").ExpectEmpty()
	w.TryApply("-destroy").ExpectError("subscription " + sub0)
	acctest.ExpectNoWrites(t, tenant)
}

func TestReplacingAGroupDoesNotEvictWhatItHolds(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Team", subscriptionIDs(sub0)))
	w.Apply()

	tenant.ResetLog()
	w.Apply("-replace=" + groupType + ".Team").ExpectWarning("Kept management group Team")
	expectVisits(t, tenant, sub0)
	w.ExpectAttributes(groupType+".Team", map[string]string{"managed_subscription_ids": list(sub0)})
}

func TestCreateBeforeDestroyCarriesChildrenToANewName(t *testing.T) {
	tenant, w := setUp(t)
	config := `
resource "azscope_management_group" "Top" {
  name = %q
  lifecycle { create_before_destroy = true }
}
resource "azscope_management_group_subscription_association" "this" {
  management_group_id = azscope_management_group.Top.id
  subscription_id     = %q
}
` + group("Child", under("Top"))
	w.Write(config, "Old", sub0)
	w.Apply()

	tenant.ResetLog()
	w.Write(config, "New", sub0)
	w.Apply()
	expectVisits(t, tenant, sub0, "New")
	if _, exists := tenant.Group("Old"); exists || tenant.ParentOf("Child") != "New" {
		t.Errorf("Old exists: %t; Child is under %s", exists, tenant.ParentOf("Child"))
	}
}
