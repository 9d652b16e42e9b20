package faults

import (
	"net/http"
	"slices"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func (f fixture) expectNoGroupDeleted(name string) {
	f.t.Helper()
	if deletes := f.requests(http.MethodDelete, armsim.GroupID(name)); len(deletes) > 0 {
		f.t.Errorf("management group %s or something in it was deleted: %v", name, deletes)
	}
}

// groupWithContents takes the name of the group's block. What is in the group uses its name, which is known in the
// plan, so Terraform sees no change in them when the group is created again.
const groupWithContents = `
resource "azscope_management_group" %[1]q { name = "Empty" }

resource "azscope_policy_definition" "this" {
  name                = "audit"
  management_group_id = azscope_management_group.%[1]s.name
  display_name        = "Audit"
  mode                = "All"
  policy_rule         = ` + auditRule + `
}

resource "azscope_policy_assignment" "this" {
  name                 = "audit"
  scope                = azscope_management_group.%[1]s.name
  policy_definition_id = azscope_policy_definition.this.id
}

resource "azscope_role_assignment" "this" {
  scope              = "/providers/Microsoft.Management/managementGroups/${azscope_management_group.%[1]s.name}"
  role_definition_id = "` + armsim.ReaderRole + `"
  principal_id       = "` + armsim.PrincipalID + `"
}`

func TestAnEmptyGroupReplacedUnderItsOwnNameKeepsWhatIsAssignedThere(t *testing.T) {
	f := start(t, armsim.Instant())
	f.Write(groupWithContents, "this")
	f.Apply()

	f.Apply("-replace=azscope_management_group.this").AllowWarning("Kept ").ExpectChanges(map[string]string{"azscope_management_group.this": "replace"})
	f.expectNoGroupDeleted("Empty")
	f.expectInAzure(f.objects())
	f.Plan().ExpectEmpty()
}

func TestRenamingTheBlockOfAnEmptyGroupKeepsWhatIsAssignedThere(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f := start(t, armsim.Instant())
		f.Write(groupWithContents, "this")
		f.Apply()

		f.Write(groupWithContents, "renamed")
		f.applyAtMostTwice(func() { f.expectNoGroupDeleted("Empty") }).ExpectWarning("for_each", "moved")
		f.expectInAzure(f.objects())
		f.Plan().ExpectEmpty()
	})
}

func TestASubscriptionThatCannotEnterANewGroupIsAnError(t *testing.T) {
	f := start(t, armsim.Instant())
	f.tenant.SeedFoundingCase() // A custom role keeps the default subscription under A.
	f.tenant.ResetLog()
	movable := armsim.SubscriptionGUID(1)
	f.Write(`
resource "azscope_management_group" "this" {
  name             = "New"
  subscription_ids = %s
}

resource "azscope_policy_assignment" "this" {
  name                 = "audit"
  scope                = azscope_management_group.this.id
  policy_definition_id = %q
  description          = join(", ", azscope_management_group.this.subscription_ids)
}`, list(armsim.DefaultSubscription, movable), builtInPolicy)
	f.TryApply().AllowWarning("Azure would refuse").ExpectError(armsim.DefaultSubscription, "custom role")
	f.expectAddresses([]string{"azscope_management_group.this"})
	if status := f.State()["azscope_management_group.this"].Status; status != "tainted" {
		t.Errorf("the group's status is %q, want tainted", status)
	}

	f.tenant.RemoveRoleAssignment(armsim.FoundingRoleAssignment)
	f.Apply().AllowWarning("Kept ")
	f.expectNoGroupDeleted("New")
	for _, id := range []string{armsim.DefaultSubscription, movable} {
		if visited := f.tenant.Visited(id); !slices.Equal(visited, []string{"New"}) {
			t.Errorf("subscription %s visited %v, want only New", id, visited)
		}
	}
	f.Plan().ExpectEmpty()
}

func TestAPlanDoesNotDeleteAGroupThatANewOneOfUnknownNameMayBe(t *testing.T) {
	f := start(t, armsim.Instant())
	const config = `
resource "terraform_data" "prefix" { input = { name = "corp", revision = %[1]q } }

resource "azscope_management_group" %[1]q {
  name                       = "${terraform_data.prefix.output.name}-online"
  display_name               = %[2]q
  parent_management_group_id = "Top"
}`
	f.Write(config, "this", "Online")
	f.Apply()

	f.Write(config, "renamed", "Online")
	f.TryApply().ExpectError("corp-online, which may still be configured", "moved")
	f.expectNoGroupDeleted("corp-online")

	f.Write(config, "renamed", "Another")
	f.Plan().ExpectWarning("corp-online, which may still be configured")

	f.Write(config+`
moved {
  from = azscope_management_group.this
  to   = azscope_management_group.renamed
}`, "renamed", "Online")
	f.Plan().ExpectWarning("corp-online will be deleted", "-target")
}

func TestAPlanThatPassesOnAGroupAndWhatWaitsInItAsksForMovedBlocks(t *testing.T) {
	t.Parallel()
	for name, inside := range map[string]string{
		"a group": `
resource "azscope_management_group" "child_%[1]s" {
  name                       = "Child"
  parent_management_group_id = azscope_management_group.%[1]s.id
}`,
		"the caller's role assignment": `
resource "azscope_role_assignment" %[1]q {
  scope              = azscope_management_group.%[1]s.id
  role_definition_id = "` + armsim.ReaderRole + `"
  principal_id       = "` + pipeline + `"
}`,
	} {
		t.Run(name, func(t *testing.T) {
			inManyOrders(t, func(t *testing.T) {
				f := start(t, armsim.Instant())
				f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID(armsim.TenantID), RoleID: armsim.OwnerRole, PrincipalID: pipeline})
				f.Env = f.tenant.EnvFor(f.tenant.AddCaller(armsim.Caller{ObjectID: pipeline}))
				config := `resource "azscope_management_group" %[1]q { name = "Parent" }` + inside
				f.Write(config, "old")
				f.Apply()

				f.Write(config, "new")
				f.TryPlan().AllowWarning("This plan passes").AllowWarning("own role assignment").ExpectError("cannot pass management group Parent", "moved")
			})
		})
	}
}
