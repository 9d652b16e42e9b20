package managementgroup_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const groupType = "azscope_management_group"

func under(parent string) string {
	return fmt.Sprintf("parent_management_group_id = %s.%s.id", groupType, parent)
}

func TestAGroupsListFollowsItsEditsAndSpellings(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	const address = groupType + ".this"
	name, newName, otherParent := site.Name("team"), site.Name("crew"), site.AddGroup("parent")
	config := func(name, displayName, parent, subscriptions string) string {
		return fmt.Sprintf(`
resource "azscope_management_group" "this" {
  name                       = %q
  display_name               = %q
  parent_management_group_id = %q
  on_remove                  = %q
  %s
}`, name, displayName, parent, site.Parent.ID(), subscriptions)
	}
	complete := config(name, "Team B", otherParent.ID().String(), subscriptionIDs(string(site.Subscription)))
	renamed := config(newName, "Team B", string(otherParent), "")

	acctest.Test(t, site.Env, resource.TestCase{
		Steps: []resource.TestStep{
			{
				Config:            config(name, "Team A", string(site.Parent), ""),
				ConfigStateChecks: []statecheck.StateCheck{holds(address, "id", groups+name)},
			},
			{
				Config:            complete,
				ConfigPlanChecks:  plans(address, plancheck.ResourceActionUpdate),
				ConfigStateChecks: []statecheck.StateCheck{holds(address, "display_name", "Team B")},
				Check:             subscriptionIsIn(site, resourceid.ManagementGroup(name)),
			},
			{
				Config:   config(strings.ToUpper(name), "Team B", strings.ToUpper(string(otherParent)), subscriptionIDs(strings.ToUpper(site.Subscription.ID().String()))),
				PlanOnly: true, // Other spellings of the same things are no change.
			},
			{ResourceName: address, ImportState: true, ImportStateId: strings.ToUpper(name), ImportStateVerify: true, ImportStateVerifyIgnore: []string{"on_remove", "managed_subscription_ids"}},
			{
				Config:           renamed,
				ConfigPlanChecks: plans(address, plancheck.ResourceActionReplace),
				Check:            subscriptionIsIn(site, site.Parent),
			},
		},
		CheckDestroy: func(*terraform.State) error {
			if _, err := hierarchy.For(site.Client).Group(t.Context(), resourceid.ManagementGroup(newName)); !errors.Is(err, hierarchy.ErrGroupMissing) {
				return fmt.Errorf("reading the destroyed group gave %w", err)
			}
			return nil
		},
	}, moveWarnings...)
}

func TestAGroupWithNoArguments(t *testing.T) {
	tenant, w := setUp(t)
	tenant.SetDefaultGroup("C") // azurerm passes over it too.
	w.Write(`resource "azscope_management_group" "this" {}`)
	w.Apply()
	name := w.State()[groupType+".this"].Text("name")
	if _, err := resourceid.ParseGUID(name); err != nil {
		t.Error(err)
	}
	w.ExpectAttributes(groupType+".this", map[string]string{
		"display_name": name, "parent_management_group_id": groups + root, "subscription_ids": "[]", "tenant_scoped_id": "/tenants/" + root + groups + name,
	})

	tenant.Place(sub0, name)
	tenant.AddGroup(name, "A")
	tenant.RenameGroup(name, "Renamed")
	w.Plan().ExpectEmpty().ExpectNoWarning()
}

func TestGroupDriftIsShownAlsoThroughAListing(t *testing.T) {
	tenant, w := setUp(t)
	var config strings.Builder
	for n := range 30 {
		config.WriteString(group(fmt.Sprintf("g%d", n), `display_name = "Team"`, `parent_management_group_id = "A"`, subscriptionIDs()))
	}
	w.Write(config.String())
	w.Apply()

	w.LeaveLagWindows()
	tenant.RenameGroup("g7", "Other")
	tenant.AddGroup("g17", "B")
	tenant.Place(sub0, "g27")
	tenant.ResetLog()
	w.Plan().AllowWarning("will move from").ExpectChanges(map[string]string{groupType + ".g7": "update", groupType + ".g17": "update", groupType + ".g27": "update"})
	if reads := hierarchyReads(tenant); reads >= 30 {
		t.Errorf("30 groups took %d reads", reads)
	}
}

func TestCreateRefusesAnExistingGroup(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("a"))
	w.TryApply().ExpectError("already exists", "import {", `id = "`+groups+`A"`)

	w.Env = tenant.EnvFor(callerWith(tenant, ownerRole, groups+"B"))
	w.TryApply().ExpectError("already exists")
	acctest.ExpectNoWrites(t, tenant)
}

func TestTwoResourcesCannotCreateOneGroup(t *testing.T) {
	tenant, w := setUp(t)
	// A slow PUT gives the other resource time to find the name free.
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Before: func(armsim.Request) { time.Sleep(500 * time.Millisecond) }})
	w.Write(group("Team") + group("TEAM"))
	w.TryApply().ExpectError("already exists")
	if state := w.State(); len(state) != 1 {
		t.Errorf("%d resources own the group, want one", len(state))
	}
}

func TestAForbiddenGroupIsNeverRecreated(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Secret") + group("Deleted", `parent_management_group_id = "B"`))
	w.Apply()

	tenant.RemoveGroup("Deleted")
	w.LeaveLagWindows()
	w.Env = tenant.EnvFor(callerWith(tenant, ownerRole, groups+"B"))
	w.Plan().ExpectChanges(map[string]string{groupType + ".Deleted": "create"}).ExpectWarning("Cannot read management group Secret", "AuthorizationFailed")

	tenant.Adjust(func(b *armsim.Behaviour) { b.NameCheckHidesForbidden = true })
	w.Plan().AllowWarning("Cannot read").ExpectEmpty().ExpectWarning("Cannot read management group Secret")
}

func TestNestedGroupsWhileAccessLags(t *testing.T) {
	t.Parallel()
	tenant := tenantWithGroups(t, armsim.Hostile())
	w := acctest.NewWorkspace(t, tenant.EnvFor(callerWith(tenant, ownerRole, groups+root)), acctest.Options{})
	w.Write(group("Top") + group("Left", under("Top")) + group("Right", under("Top"), subscriptionIDs(sub1)) + group("Leaf", under("Left"), subscriptionIDs(sub0)))
	w.Apply().ExpectNoWarning()
	expectVisits(t, tenant, sub0, "Leaf")
	w.Plan().ExpectEmpty()

	w.Apply("-destroy").AllowWarning("will move from")
	if left := tenant.Groups(); len(left) != 3 || tenant.ParentOf(sub0) != root {
		t.Errorf("after the destroy there are the groups %v, and the subscription is in %s", left, tenant.ParentOf(sub0))
	}
}

func TestAnUnfinishedCreateIsInState(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Adjust(func(b *armsim.Behaviour) { b.OperationTime = time.Hour })
	w.Write(group("Slow", subscriptionIDs(sub0), `timeouts { create = "500ms" }`))
	w.TryApply().ExpectError("timed out while waiting for management group Slow to be created")
	w.ExpectAttributes(groupType+".Slow", map[string]string{"id": groups + "Slow", "managed_subscription_ids": "[]"})

	tenant.Settle()
	tenant.Adjust(func(b *armsim.Behaviour) { b.OperationTime = 0 })
	w.Write(group("Slow", subscriptionIDs(sub0)))
	w.Apply().AllowWarning("Kept ")
	expectVisits(t, tenant, sub0, "Slow")
}

func TestARefusedGroupUpdateKeepsTheOldState(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("Team", `display_name = "Old"`, subscriptionIDs(sub0)))
	w.Apply()

	tenant.Inject(armsim.Fault{Method: http.MethodPatch, Status: 400, Code: "BadRequest"})
	w.Write(group("Team", `display_name = "New"`, subscriptionIDs(sub1)))
	w.TryApply().AllowWarning("will move from").ExpectError("Cannot update management group Team")
	w.ExpectAttributes(groupType+".Team", map[string]string{"display_name": "Old", "subscription_ids": list(sub0), "managed_subscription_ids": list(sub0)})
}

func TestGroupDataSource(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Adjust(func(b *armsim.Behaviour) { b.PageSize = 2 })
	tenant.SeedFoundingCase()
	tenant.AddGroup("Deep", "A2")
	tenant.Place(sub1, "A")
	tenant.RenameGroup("Deep", "O'Brien & Co")
	w.Write(`
data "azscope_management_group" "a" { name = "a" }
data "azscope_management_group" "deep" { display_name = "o'brien & co" }`)
	w.Apply()
	w.ExpectAttributes("data."+groupType+".a", map[string]string{
		"id": groups + "A", "parent_management_group_id": groups + root, "tenant_scoped_id": "/tenants/" + root + groups + "A",
		"management_group_ids": list(groups+"A1", groups+"A2"), "all_management_group_ids": list(groups+"A1", groups+"A2", groups+"Deep"),
		"subscription_ids": list(sub1), "all_subscription_ids": list(sub0, sub1),
	})
	w.ExpectAttributes("data."+groupType+".deep", map[string]string{"name": "Deep", "all_subscription_ids": "[]"})

	tenant.RenameGroup("B", "Twin")
	tenant.RenameGroup("C", "Twin")
	w.Write(`
data "azscope_management_group" "missing" { name = "Nowhere" }
data "azscope_management_group" "twin" { display_name = "Twin" }
data "azscope_management_group" "typo" { display_name = "Twim" }`)
	w.TryPlan().ExpectError("Nowhere", "does not exist").ExpectError("several groups", "- B", "- C").ExpectError(`Did you mean "Twin"`)
}

func TestANameThatAzurermAllowsIsSentAsWritten(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("_staging") + association("this", sub0, "${"+groupType+"._staging.id}"))
	w.Apply().ExpectWarning("may refuse the name of management group _staging")
	expectVisits(t, tenant, sub0, "_staging")
	w.Plan().ExpectEmpty().ExpectNoWarning()
}
