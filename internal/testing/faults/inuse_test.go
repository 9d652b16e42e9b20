package faults

import (
	"net/http"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// assignedDefinitions takes how many there are, and the prefix of their keys. Each has an assignment, by itself or in a set.
const assignedDefinitions = `
locals {
  count  = %d
  prefix = %q
}

resource "azscope_policy_definition" "this" {
  for_each            = { for n in range(local.count) : "${local.prefix}${n}" => n }
  name                = "audit-${each.value}"
  management_group_id = "Top"
  display_name        = "Audit"
  mode                = "All"
  policy_rule         = ` + auditRule + `
}

resource "azscope_policy_set_definition" "this" {
  for_each     = toset([local.prefix])
  name         = "baseline"
  display_name = "Baseline"
  policy_definition_reference { policy_definition_id = "` + builtInPolicy + `" }
}

resource "azscope_policy_assignment" "definition" {
  count                = local.count
  name                 = "audit-${count.index}"
  scope                = "Top"
  policy_definition_id = azscope_policy_definition.this["${local.prefix}${count.index}"].id
}

resource "azscope_policy_assignment" "set" {
  name                 = "baseline"
  scope                = "` + armsim.DefaultSubscription + `"
  policy_definition_id = azscope_policy_set_definition.this[local.prefix].id
}`

func (f fixture) expectNoPolicyAssignmentWritten() {
	f.t.Helper()
	if writes := append(f.requests(http.MethodDelete, "/policyAssignments/"), f.requests(http.MethodPut, "/policyAssignments/")...); len(writes) > 0 {
		f.t.Errorf("policy assignments were written: %v", writes)
	}
}

func TestRenamingTheKeyOfAnAssignedDefinitionOrSetLeavesItsAssignmentsAlone(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f := start(t, armsim.Instant())
		f.Write(assignedDefinitions, 3, "old-")
		f.Apply()

		f.tenant.ResetLog()
		f.Write(assignedDefinitions, 3, "new-")
		f.applyAtMostTwice(f.expectNoPolicyAssignmentWritten).ExpectWarning("for_each", "moved")
		f.Plan().ExpectEmpty()
	})
}

func TestAFailedHandOverOfManyDefinitionsLeavesTheirAssignmentsAlone(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f := start(t, armsim.Instant())
		f.Write(assignedDefinitions, 30, "old-")
		f.Apply()
		before := len(f.tenant.Policies())

		f.tenant.ResetLog()
		f.Write(assignedDefinitions, 30, "new-")
		f.TryApply()
		f.expectNoPolicyAssignmentWritten()
		if after := len(f.tenant.Policies()); after != before {
			t.Errorf("%d policy objects are left of %d", after, before)
		}
	})
}

func TestAnAssignedDefinitionCanBeTaintedOrReplaced(t *testing.T) {
	f := start(t, armsim.Instant())
	const address = `azscope_policy_definition.this["0"]`
	f.Write(assignedDefinitions, 1, "")
	f.Apply()

	f.tenant.ResetLog()
	f.Run("taint", address).ExpectSuccess()
	f.Apply().ExpectChanges(map[string]string{address: "replace"})
	f.expectNoPolicyAssignmentWritten()

	f.Apply("-replace=" + address).ExpectChanges(map[string]string{address: "replace", "azscope_policy_assignment.definition[0]": "replace"})
	if deletes := f.requests(http.MethodDelete, "/policyDefinitions/"); len(deletes) != 1 {
		t.Errorf("the definition's deletes were %v, want the one of -replace", deletes)
	}
	f.Plan().ExpectEmpty()
}

func TestRenamingTheKeyOfAnAssignedRoleKeepsIt(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f := start(t, armsim.Instant())
		const config = `
resource "azscope_role_definition" "this" {
  for_each = toset([%[1]q])
  name     = "viewer"
  scope    = %[2]q
  permissions { actions = ["*/read"] }
}

resource "azscope_role_assignment" "this" {
  scope              = %[2]q
  role_definition_id = azscope_role_definition.this[%[1]q].role_definition_resource_id
  principal_id       = %[3]q
}`
		f.Write(config, "old", armsim.GroupID(top), armsim.PrincipalID)
		f.Apply()
		viewer, _ := f.tenant.Role("viewer")

		f.Write(config, "new", armsim.GroupID(top), armsim.PrincipalID)
		f.Apply().ExpectWarning("for_each", "moved")
		f.expectPrincipals(viewer.ID, top, armsim.PrincipalID)
		f.Plan().ExpectEmpty()
	})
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

func TestAPlannedIDHoldsThoughAzureKeepsAnEarlierSpelling(t *testing.T) {
	f := start(t, armsim.Instant())
	const config = `
resource "azscope_policy_definition" "this" {
  name                = %q
  management_group_id = "Top"
  display_name        = "Audit"
  mode                = "All"
  policy_rule         = ` + auditRule + `
}

resource "terraform_data" "dependant" { input = azscope_policy_definition.this.id }`
	f.Write(config, "audit")
	f.Apply()

	f.Run("taint", "azscope_policy_definition.this").ExpectSuccess()
	f.Write(config, "Audit")
	f.Apply()
	f.Plan().ExpectEmpty()
}
