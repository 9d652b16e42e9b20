package faults

import (
	"fmt"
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

// groupAfterSignal starts only once a fault has called signal, and fails if none does.
const groupAfterSignal = `
resource "terraform_data" "slow" {
  provisioner "local-exec" { command = "for _ in $(seq 60); do test -e signal && exit; sleep 1; done; exit 1" }
}

resource "azscope_management_group" "new" {
  name       = "A"
  depends_on = [terraform_data.slow]
}`

func (f fixture) signal(armsim.Request) { f.WriteFile("signal", "") }

func startWithGroupToDepose(t *testing.T) fixture {
	t.Helper()
	f := start(t, armsim.Instant())
	f.Write(deposedGroup, "A", "")
	f.Apply()
	return f
}

func TestADeposedGroupWaitsForTheResourceThatTakesIt(t *testing.T) {
	f := startWithGroupToDepose(t)

	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: armsim.GroupID("First"), Before: func(armsim.Request) { time.Sleep(6 * time.Second) }})
	f.Write(deposedGroup, "B", groupAfterAnother)
	f.Apply().ExpectWarning("This plan passes management group A")
	f.expectNoGroupDeleted("A")
	f.Plan().ExpectEmpty()
}

// The second apply starts with the deposed group, so nothing has yet shown the provider that it is applying.
func TestADeposedGroupOutlastsAFailedApply(t *testing.T) {
	f := startWithGroupToDepose(t)

	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: armsim.GroupID("First"), Times: 1, Status: http.StatusBadRequest, Code: "RequestDisallowedByTest"})
	f.Write(deposedGroup, "B", groupAfterAnother)
	f.TryApply().ExpectWarning("This plan passes management group A").ExpectError("RequestDisallowedByTest").ExpectError("Cannot delete management group A", "kept")
	f.expectNoGroupDeleted("A")

	f.Apply()
	f.expectNoGroupDeleted("A")
	f.Plan().ExpectEmpty()
}

func TestADeposedGroupWithAssignmentsIsKeptForAResourceThatStartsLate(t *testing.T) {
	f := startWithGroupToDepose(t)
	f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID("A"), RoleID: armsim.OwnerRole, PrincipalID: f.addPrincipals(1)[0]})

	f.Write(deposedGroup, "B", groupAfterSignal)
	f.tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: armsim.GroupID("A") + "/providers/Microsoft.Authorization/roleDefinitions", After: f.signal})
	f.Apply().ExpectWarning("This plan passes management group A").ExpectWarning("Kept management group A", "Owner for "+principal(0))
	f.expectNoGroupDeleted("A")
	f.Plan().ExpectEmpty()
}

func TestADeposedGroupIsDeletedOnlyIfNothingGoesWithIt(t *testing.T) {
	t.Parallel()
	const (
		authorization = "/providers/Microsoft.Authorization/"
		rule          = `{"properties":{"mode":"All","policyRule":{"if":{"field":"type","equals":"x"},"then":{"effect":"audit"}}}}`
	)
	group, root := armsim.GroupID("A"), armsim.GroupID(armsim.TenantID)
	assign := func(f fixture, scope string) {
		f.check(f.tenant.PutPolicy(root+authorization+"policyDefinitions/d", rule))
		f.check(f.tenant.PutPolicy(scope+authorization+"policyAssignments/theirs",
			fmt.Sprintf(`{"properties":{"enforcementMode":"DoNotEnforce","policyDefinitionId":%q}}`, root+authorization+"policyDefinitions/d")))
	}
	makeOwner := func(f fixture, scope string) {
		f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: scope, RoleID: armsim.OwnerRole, PrincipalID: principal(0)})
	}
	for name, test := range map[string]struct {
		prepare func(fixture)
		keptFor string
	}{
		"a role assignment":   {func(f fixture) { makeOwner(f, group) }, "Owner for " + principal(0)},
		"a policy assignment": {func(f fixture) { assign(f, group) }, "policy assignment theirs"},
		"a definition":        {func(f fixture) { f.check(f.tenant.PutPolicy(group+authorization+"policyDefinitions/theirs", rule)) }, "policy definition theirs"},
		"an exemption": {func(f fixture) {
			assign(f, root)
			f.check(f.tenant.PutPolicy(group+authorization+"policyExemptions/theirs",
				fmt.Sprintf(`{"properties":{"exemptionCategory":"Waiver","policyAssignmentId":%q}}`, root+authorization+"policyAssignments/theirs")))
		}, "policy exemption theirs"},
		"a refused listing": {func(f fixture) {
			f.tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: group + authorization + "policyExemptions", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
		}, "not allowed to list"},
		"a role that is also inherited": {func(f fixture) { makeOwner(f, root); makeOwner(f, group) }, "Owner for " + principal(0)},
		"the caller's, other than Owner": {func(f fixture) {
			f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: group, RoleID: armsim.ReaderRole, PrincipalID: armsim.CallerID})
		}, "Reader for " + armsim.CallerID},
		"a custom role": {func(f fixture) { f.tenant.AddRole(armsim.Role{Name: "Theirs", AssignableScopes: []string{group}}) }, `custom role "Theirs"`},
		"only what it inherits": {func(f fixture) {
			assign(f, root)
			makeOwner(f, root)
			f.tenant.AddRole(armsim.Role{Name: "Theirs", AssignableScopes: []string{root}})
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := startWithGroupToDepose(t)
			f.addPrincipals(1)
			test.prepare(f)

			f.Write(deposedGroup, "B", "")
			result := f.Apply()
			if test.keptFor != "" {
				result.ExpectWarning("Kept management group A", test.keptFor, "import {")
			}
			if _, exists := f.tenant.Group("A"); exists != (test.keptFor != "") {
				t.Errorf("the old group exists: %t", exists)
			}
		})
	}
}

func TestADeposedGroupStaysWithAChildThatIsKept(t *testing.T) {
	const child = `
resource "azscope_management_group" "child" {
  name                       = "${azscope_management_group.old.name}-child"
  parent_management_group_id = azscope_management_group.old.id
  lifecycle { create_before_destroy = true }
}`
	f := start(t, armsim.Instant())
	f.Write(deposedGroup, "A", child)
	f.Apply()
	f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID("A-child"), RoleID: armsim.OwnerRole, PrincipalID: f.addPrincipals(1)[0]})

	f.Write(deposedGroup, "B", child)
	f.Apply().ExpectWarning("Kept management group A-child", "Owner for").ExpectWarning("Kept management group A", "It holds management group A-child")
	f.expectNoGroupDeleted("A")
	f.Plan().ExpectEmpty()
}

// The lag outlasts the delete's own wait, so listings still show what the apply has deleted.
func TestADeposedGroupIsNotKeptForWhatTheApplyHasDeleted(t *testing.T) {
	f := start(t, armsim.Behaviour{ReadLag: 8 * time.Second})
	f.Write(deposedGroup, "A", fmt.Sprintf(`
resource "azscope_role_assignment" "reader" {
  scope                = azscope_management_group.old.id
  role_definition_name = "Reader"
  principal_id         = %q
}

resource "azscope_role_definition" "own" {
  name  = "Own"
  scope = azscope_management_group.old.id
  permissions { actions = ["*/read"] }
}

resource "azscope_policy_definition" "own" {
  name                = "own"
  display_name        = "Own"
  mode                = "All"
  management_group_id = azscope_management_group.old.id
  policy_rule         = jsonencode({ if = { field = "type", equals = "x" }, then = { effect = "audit" } })
}`, f.addPrincipals(1)[0]))
	f.Apply()

	f.Write(deposedGroup, "B", "")
	f.Apply()
	if len(f.requests(http.MethodDelete, "managementGroups/A")) != 4 {
		t.Errorf("want the group and its three objects deleted, got %v", f.requests(http.MethodDelete, ""))
	}
}
