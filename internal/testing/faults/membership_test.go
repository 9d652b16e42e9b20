package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const groupMember = "b1be0000-0000-4000-8000-000000000002"

// addGroupMember makes pipeline a directory group, and returns a caller that is in a group within it.
func (f fixture) addGroupMember() armsim.Caller {
	nested := principal(99)
	f.tenant.AddPrincipal(armsim.Principal{ID: pipeline, Type: armsim.GroupPrincipal})
	f.tenant.AddPrincipal(armsim.Principal{ID: nested, Type: armsim.GroupPrincipal, MemberOf: []string{pipeline}})
	f.tenant.AddPrincipal(armsim.Principal{ID: groupMember, MemberOf: []string{nested}})
	return f.tenant.AddCaller(armsim.Caller{ObjectID: groupMember})
}

// startInPipelineGroup is startAsPipeline for a caller that is an owner only through that group.
func startInPipelineGroup(t *testing.T) (fixture, owners) {
	t.Helper()
	f := start(t, armsim.Instant())
	return f.applyOwnersAndSignIn(f.addGroupMember())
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
	f.allowWarningsOfGivingUp()
	f.Apply()
	f.ExpectAttributes("azscope_role_assignment.named", map[string]string{"name": newName})
	f.expectPrincipals(armsim.OwnerRole, "Platform", o.principals...)
}

func TestTheCallersOnlyGroupKeepsItsRoleAssignmentThroughARefusedReplacement(t *testing.T) {
	f, o := startInPipelineGroup(t)
	f.renameLastOwner(o)
	f.allowWarningsOfGivingUp()
	f.TryApply().ExpectError("could not create the new one")
	f.expectPipelineNeverLostAccess()

	f.tenant.Inject(membershipsRefused)
	f.TryApply().ExpectError("could not create the new one", membershipsRefused.Code)
	f.expectPipelineNeverLostAccess()
}

func TestAPlanFailsIfTheGroupsAccessGivesWayToTheCallersAtAnUnknownScope(t *testing.T) {
	f, o := startInPipelineGroup(t)
	o.principals = o.principals[:2]
	f.Write(o.String()+`
resource "terraform_data" "scope" { input = azscope_management_group.platform.id }

resource "azscope_role_assignment" "direct" {
  scope              = terraform_data.scope.output
  role_definition_id = %q
  principal_id       = %q
}`, armsim.OwnerRole, groupMember)
	f.allowWarningsOfGivingUp()
	f.TryApply().ExpectError("could lock the signed-in identity out")
	f.expectPipelineNeverLostAccess()
}

func TestTwoWaysToAssignRolesDoNotCountOnEachOther(t *testing.T) {
	t.Parallel()
	const config = `
resource "azscope_management_group" "platform" {
  name         = "Platform"
  display_name = "${%[1]q} ${%[2]q}"
}

resource "azscope_role_assignment" "owners" {
  for_each           = toset(["` + pipeline + `", "` + groupMember + `"])
  name               = uuidv5("url", "${%[1]q} ${each.key}")
  scope              = azscope_management_group.platform.id
  role_definition_id = %[2]q
  principal_id       = each.key
}`
	for edit, after := range map[string]struct{ name, role string }{
		"both change role": {"first", armsim.UserAccessAdministratorRole},
		"both change name": {"second", armsim.OwnerRole},
	} {
		t.Run(edit, func(t *testing.T) {
			inManyOrders(t, func(t *testing.T) {
				f := start(t, armsim.Instant())
				caller := f.addGroupMember()
				f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID(armsim.TenantID), RoleID: armsim.ContributorRole, PrincipalID: groupMember})
				f.Write(config, "first", armsim.OwnerRole)
				f.Apply()

				f.Env = f.tenant.EnvFor(caller)
				f.Write(config, after.name, after.role)
				f.allowWarningsOfGivingUp()
				f.TryApply()
				if len(f.principalsWith(armsim.OwnerRole, "Platform")) == 0 {
					t.Errorf("the caller is locked out; the writes were %v", f.tenant.Writes())
				}
			})
		})
	}
}

// groupOwners takes the scopes at which the pipeline's group is Owner.
const groupOwners = `
locals { scopes = %s }

resource "azscope_role_assignment" "owners" {
  count              = length(local.scopes)
  scope              = local.scopes[count.index]
  role_definition_id = "` + armsim.OwnerRole + `"
  principal_id       = "` + pipeline + `"
}
`

func (f fixture) addGroupsUnderTop(count int) (ids []string) {
	for n := range count {
		name := fmt.Sprint("zone-", n)
		f.tenant.AddGroup(name, top)
		ids = append(ids, armsim.GroupID(name))
	}
	return ids
}

// More of the caller's role assignments wait than Terraform runs at once, so some must go before the readers.
func TestADestroyDeletesLastWhatTheCallersOtherAccessIsUnder(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f := start(t, armsim.Instant())
		caller := f.addGroupMember()
		f.Write(groupOwners+`
resource "azscope_role_assignment" "readers" {
  for_each           = toset(%s)
  scope              = %q
  role_definition_id = %q
  principal_id       = each.key
}`, list(append(f.addGroupsUnderTop(20), armsim.GroupID(top))...), list(f.addPrincipals(60)...), armsim.GroupID(top), armsim.ReaderRole)
		f.Apply()
		atTop := f.State()["azscope_role_assignment.owners[20]"].Text("name")

		f.Env = f.tenant.EnvFor(caller)
		f.allowWarningsOfGivingUp()
		f.Apply("-destroy")
		if writes := f.tenant.Writes(); !strings.HasSuffix(writes[len(writes)-1].Path, atTop) {
			t.Errorf("the last write was %s, want the delete of %s", writes[len(writes)-1], atTop)
		}
	})
}

// Without a refresh, no holder that is updated can be made to wait for its taker.
func TestAnUnguardedHandOverFailsThePlanOnlyIfTheCallerHasNothingToFallBackOn(t *testing.T) {
	f := start(t, armsim.Instant())
	caller, zones := f.addGroupMember(), f.addGroupsUnderTop(3)
	fallback := fmt.Sprintf(`
resource "azscope_role_assignment" "fallback" {
  scope              = %q
  role_definition_id = %q
  principal_id       = %q
}`, armsim.GroupID(top), armsim.OwnerRole, groupMember)
	f.Write(groupOwners+fallback, list(zones[1:]...))
	f.Apply()

	f.Env = f.tenant.EnvFor(caller)
	f.Write(groupOwners+fallback, list(zones...))
	f.allowWarningsOfGivingUp()
	f.Plan("-refresh=false").ExpectWarning("for_each", "moved")

	f.Write(groupOwners, list(zones...))
	f.TryPlan("-refresh=false").ExpectError("moved")
}
