package faults

import (
	"net/http"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// Under create_before_destroy, Terraform deposes a replaced object, and its delete gets nothing from the plan.

// deposedOwner takes the principal, and more blocks.
const deposedOwner = `
resource "azscope_role_assignment" "old" {
  scope              = "/providers/Microsoft.Management/managementGroups/Top"
  role_definition_id = "` + armsim.OwnerRole + `"
  principal_id       = %q
  lifecycle { create_before_destroy = true }
}
%s`

func startAsDeposedOwner(t *testing.T) fixture {
	t.Helper()
	f := start(t, armsim.Instant())
	f.addPrincipals(1)
	caller := f.tenant.AddCaller(armsim.Caller{ObjectID: pipeline})
	f.Write(deposedOwner, pipeline, "")
	f.Apply()
	f.Env = f.tenant.EnvFor(caller)
	return f
}

func TestTheCallersDeposedRoleAssignmentIsKeptForAResourceThatStartsLate(t *testing.T) {
	f := startAsDeposedOwner(t)
	f.Write(deposedOwner, principal(0), `
resource "terraform_data" "slow" {
  provisioner "local-exec" { command = "sleep 10" }
}

resource "azscope_role_assignment" "new" {
  scope              = "/providers/Microsoft.Management/managementGroups/Top"
  role_definition_id = "`+armsim.OwnerRole+`"
  principal_id       = "`+pipeline+`"
  depends_on         = [terraform_data.slow]
}`)
	f.allowWarningsOfGivingUp()
	result := f.TryApply()
	f.expectPipelineNeverLostAccess()
	result.ExpectSuccess()
	f.expectPrincipals(armsim.OwnerRole, top, principal(0), pipeline)
	f.Plan().ExpectEmpty()
}

func TestTheCallersDeposedRoleAssignmentGoesOnlyIfItHasAnother(t *testing.T) {
	t.Parallel()
	replace := func(f fixture) {
		f.Write(deposedOwner, principal(0), "")
		f.AllowWarning(ownWarning)
	}
	t.Run("with no other it is kept", func(t *testing.T) {
		f := startAsDeposedOwner(t)
		replace(f)
		f.Apply("-replace=azscope_role_assignment.old").ExpectWarning("Kept role assignment", "create_before_destroy", "import {")
		f.expectPrincipals(armsim.OwnerRole, top, principal(0), pipeline)
	})
	t.Run("a directory group's is deleted if Azure will not say who is in it", func(t *testing.T) {
		f := start(t, armsim.Instant())
		f.addPrincipals(2)
		f.Write(deposedOwner, principal(1), "")
		f.Apply()
		f.tenant.Inject(membershipsRefused)
		replace(f)
		f.Apply("-replace=azscope_role_assignment.old")
		f.expectRefusal("RequestDisallowedByTest")
		f.expectPrincipals(armsim.OwnerRole, top, principal(0))
	})
	t.Run("with another it is deleted", func(t *testing.T) {
		f := startAsDeposedOwner(t)
		f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID(armsim.TenantID), RoleID: armsim.OwnerRole, PrincipalID: pipeline})
		replace(f)
		f.Apply("-replace=azscope_role_assignment.old")
		f.expectPrincipals(armsim.OwnerRole, top, principal(0))
	})
}

// deposedGroup takes the group's name, and more blocks.
const deposedGroup = `
resource "azscope_management_group" "old" {
  name = %q
  lifecycle { create_before_destroy = true }
}
%s`

const groupAfterAnother = `
resource "azscope_management_group" "first" { name = "First" }

resource "azscope_management_group" "new" {
  name       = "A"
  depends_on = [azscope_management_group.first]
}`

func TestADeposedGroupWaitsForTheResourceThatTakesIt(t *testing.T) {
	f := start(t, armsim.Instant())
	f.Write(deposedGroup, "A", "")
	f.Apply()

	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: armsim.GroupID("First"), Before: func(armsim.Request) { time.Sleep(6 * time.Second) }})
	f.Write(deposedGroup, "B", groupAfterAnother)
	f.Apply().ExpectWarning("This plan passes management group A", "create_before_destroy")
	f.expectNoGroupDeleted("A")
	f.Plan().ExpectEmpty()
}

// The second apply starts with the deposed group, so nothing has yet shown the provider that it is applying.
func TestADeposedGroupOutlastsAFailedApply(t *testing.T) {
	f := start(t, armsim.Instant())
	f.Write(deposedGroup, "A", "")
	f.Apply()

	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: armsim.GroupID("First"), Times: 1, Status: http.StatusBadRequest, Code: "RequestDisallowedByTest"})
	f.Write(deposedGroup, "B", groupAfterAnother)
	f.TryApply().ExpectWarning("This plan passes management group A").ExpectError("RequestDisallowedByTest").ExpectError("Cannot delete management group A", "kept")
	f.expectNoGroupDeleted("A")

	f.Apply()
	f.expectNoGroupDeleted("A")
	f.Plan().ExpectEmpty()
}
