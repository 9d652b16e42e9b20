package faults

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// startInPipelineGroup makes the last owner a directory group, and signs in as a member of a group within it.
func startInPipelineGroup(t *testing.T) (fixture, owners) {
	t.Helper()
	f := start(t, armsim.Instant())
	caller, nested := f.tenant.AddCaller(armsim.Caller{}), principal(99)
	f.tenant.AddPrincipal(armsim.Principal{ID: pipeline, Type: armsim.GroupPrincipal})
	f.tenant.AddPrincipal(armsim.Principal{ID: nested, Type: armsim.GroupPrincipal, MemberOf: []string{pipeline}})
	f.tenant.AddPrincipal(armsim.Principal{ID: caller.ObjectID, MemberOf: []string{nested}})
	return f.applyOwnersAndSignIn(caller)
}

func listsMemberships(r armsim.Request) bool {
	return strings.Contains(r.Query.Get("$filter"), "assignedTo")
}

var membershipsRefused = armsim.Fault{Match: listsMemberships, Status: http.StatusBadRequest, Code: "RequestDisallowedByTest"}

func TestAnotherDirectoryGroupsRoleAssignmentIsNotTheCallers(t *testing.T) {
	f, o := startInPipelineGroup(t)
	const readers = `
resource "azscope_role_assignment" "readers" {
  for_each           = toset(%s)
  scope              = azscope_management_group.platform.id
  role_definition_id = %q
  principal_id       = each.key
}`
	f.Write(o.String()+readers, list(principal(0), principal(1)), armsim.ReaderRole)
	f.Apply()

	f.tenant.ResetLog()
	f.Write(o.String())
	f.Apply().ExpectNoWarning()
	f.expectPrincipals(armsim.ReaderRole, "Platform")
	if listings := slices.DeleteFunc(f.tenant.Reads(), func(r armsim.Request) bool { return !listsMemberships(r) }); len(listings) != 2 {
		t.Errorf("the caller's groups were listed %d times, want once in the plan and once in the apply", len(listings))
	}
}

func TestADirectoryGroupsRoleAssignmentIsDeletedLastIfAzureDoesNotSayWhoseItIs(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f, o := startInPipelineGroup(t)
		f.tenant.Inject(membershipsRefused)
		f.removeLastOwnerAndExpectThatLast(o).ExpectNoWarning()
		f.expectRefusal(membershipsRefused.Code)
	})
}

const newName = "0e0e0000-0000-4000-8000-000000000001"

// renameLastOwner configures a new name for the last owner's role assignment, which Azure allows only after a delete.
func (f fixture) renameLastOwner(o owners) {
	f.t.Helper()
	o.principals = o.principals[:2]
	f.Write(o.String()+`
moved {
  from = azscope_role_assignment.owners[2]
  to   = azscope_role_assignment.named
}

resource "azscope_role_assignment" "named" {
  name               = %q
  scope              = azscope_management_group.platform.id
  role_definition_id = %q
  principal_id       = %q
}`, newName, armsim.OwnerRole, pipeline)
}

func TestOwnerThroughAGroupLetsTheCallerReplaceItsOwnRoleAssignment(t *testing.T) {
	f, o := startAsPipeline(t)
	f.tenant.AddPrincipal(armsim.Principal{ID: pipeline, MemberOf: []string{principal(0)}})
	f.renameLastOwner(o)
	f.Apply()
	f.ExpectAttributes("azscope_role_assignment.named", map[string]string{"name": newName})
	f.expectPrincipals(armsim.OwnerRole, "Platform", o.principals...)
}

func TestTheCallersOnlyGroupKeepsItsRoleAssignmentThroughARefusedReplacement(t *testing.T) {
	f, o := startInPipelineGroup(t)
	f.renameLastOwner(o)
	f.TryApply().ExpectError("could not create the new one")
	f.expectPipelineNeverLostAccess()

	f.tenant.Inject(membershipsRefused)
	f.TryApply().ExpectError("could not create the new one", membershipsRefused.Code)
	f.expectPipelineNeverLostAccess()
}
