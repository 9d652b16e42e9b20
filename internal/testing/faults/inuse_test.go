package faults

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// inUse holds configurations that take a key for their resource "this", which another resource uses.
var inUse = map[string]string{
	"azscope_policy_definition": `
resource "azscope_policy_definition" "this" {
  for_each            = toset([%[1]q])
  name                = "audit"
  management_group_id = "Top"
  display_name        = "Audit"
  mode                = "All"
  policy_rule         = ` + auditRule + `
}

resource "azscope_policy_assignment" "user" {
  name                 = "audit"
  scope                = "Other"
  policy_definition_id = azscope_policy_definition.this[%[1]q].id
}`,
	"azscope_policy_set_definition": `
resource "azscope_policy_set_definition" "this" {
  for_each     = toset([%[1]q])
  name         = "baseline"
  display_name = "Baseline"
  policy_definition_reference { policy_definition_id = "` + builtInPolicy + `" }
}

resource "azscope_policy_assignment" "user" {
  name                 = "baseline"
  scope                = "` + armsim.DefaultSubscription + `"
  policy_definition_id = azscope_policy_set_definition.this[%[1]q].id
}`,
	"azscope_role_definition": `
resource "azscope_role_definition" "this" {
  for_each = toset([%[1]q])
  name     = "viewer"
  scope    = "` + armsim.GroupID(top) + `"
  permissions { actions = ["*/read"] }
}

resource "azscope_role_assignment" "user" {
  scope              = "` + armsim.GroupID(top) + `"
  role_definition_id = azscope_role_definition.this[%[1]q].role_definition_resource_id
  principal_id       = "` + armsim.PrincipalID + `"
}`,
}

func TestAPlanThatPassesOnWhatIsInUseAsksForAMovedBlock(t *testing.T) {
	t.Parallel()
	for typeName, config := range inUse {
		t.Run(typeName, func(t *testing.T) {
			f := start(t, armsim.Instant())
			f.Write(config, "old")
			f.Apply()

			f.tenant.ResetLog()
			f.Write(config, "new")
			f.TryApply().ExpectError("while it is in use", "moved")
			acctest.ExpectNoWrites(t, f.tenant)

			f.Write(config+`
moved {
  from = %[2]s.this["old"]
  to   = %[2]s.this["new"]
}`, "new", typeName)
			f.Plan().ExpectEmpty()
		})
	}
}

func TestWhatIsInUseCanBeTaintedOrReplaced(t *testing.T) {
	t.Parallel()
	for typeName, config := range inUse {
		t.Run(typeName, func(t *testing.T) {
			f, address := start(t, armsim.Instant()), typeName+`.this["only"]`
			f.Write(config, "only")
			f.Apply()

			f.Run("taint", address).ExpectSuccess()
			f.Apply().AllowWarning("Kept ").AllowWarning("Replacing policy assignment")
			f.Apply("-replace=" + address).AllowWarning("Kept ").AllowWarning("Replacing policy assignment")
			f.Plan().ExpectEmpty()
		})
	}
}

func TestASwappedCountListOfAssignedDefinitionsAsksForMovedBlocks(t *testing.T) {
	f := start(t, armsim.Instant())
	const config = `
locals { names = %s }

resource "azscope_policy_definition" "this" {
  count               = length(local.names)
  name                = local.names[count.index]
  management_group_id = "Top"
  display_name        = "Audit"
  mode                = "All"
  policy_rule         = ` + auditRule + `
}

resource "azscope_policy_assignment" "this" {
  count                = length(local.names)
  name                 = local.names[count.index]
  scope                = "Top"
  policy_definition_id = azscope_policy_definition.this[count.index].id
}`
	f.Write(config, list("a", "b"))
	f.Apply()
	f.Write(config, list("b", "a"))
	f.TryPlan().ExpectError("while it is in use", "policyAssignments/", "moved")
}

func TestAShiftedCountListOfRolesWarnsThatAccessChanges(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f := start(t, armsim.Instant())
		const config = `
locals {
  roles   = %s
  actions = { admin = "*", viewer = "*/read", legacy = "*/read", network = "Microsoft.Network/*" }
}

resource "azscope_role_definition" "this" {
  count = length(local.roles)
  name  = local.roles[count.index]
  scope = "/providers/Microsoft.Management/managementGroups/Top"
  permissions { actions = [local.actions[local.roles[count.index]]] }
}`
		f.Write(config, list("viewer", "network"))
		f.Apply()

		f.Write(config, list("legacy", "network", "viewer"))
		f.Plan().ExpectNoWarning() // Nobody's permissions change.

		f.Write(config, list("admin", "viewer", "network"))
		f.Apply().ExpectWarning(`role "viewer" will get the permissions of "admin"`, "moved").ExpectWarning(`role "network" will get the permissions of "viewer"`)
		f.Plan().ExpectEmpty()
	})
}
