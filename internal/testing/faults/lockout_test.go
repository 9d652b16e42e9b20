package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	pipeline   = "b1be0000-0000-4000-8000-000000000001"
	ownWarning = "signed-in identity's own"
)

// owners configures a management group's Owners through count. It is the pipeline's only access.
type owners struct {
	block, displayName string
	principals         []string
}

func (o owners) String() string {
	return fmt.Sprintf(`
locals { owners = %s }

resource "azscope_management_group" "platform" {
  name         = "Platform"
  display_name = %q
}

resource "azscope_role_assignment" %q {
  count              = length(local.owners)
  scope              = azscope_management_group.platform.id
  role_definition_id = %q
  principal_id       = local.owners[count.index]
}
`, list(o.principals...), o.displayName, o.block, armsim.OwnerRole)
}

// startAsPipeline lets an administrator apply the owners, and then signs in as the pipeline, which is the last of them.
func startAsPipeline(t *testing.T) (fixture, owners) {
	t.Helper()
	f := start(t, armsim.Instant())
	return f.applyOwnersAndSignIn(f.tenant.AddCaller(armsim.Caller{ObjectID: pipeline}))
}

func (f fixture) applyOwnersAndSignIn(caller armsim.Caller) (fixture, owners) {
	f.t.Helper()
	o := owners{block: "owners", displayName: "Platform", principals: append(f.addPrincipals(2), pipeline)}
	f.Write(o.String())
	f.Apply()
	f.Env = f.tenant.EnvFor(caller)
	f.tenant.ResetLog()
	return f, o
}

func (f fixture) expectPipelineNeverLostAccess() {
	f.t.Helper()
	for _, event := range f.tenant.RoleAssignmentHistory() {
		if event.Deleted && event.RoleAssignment.PrincipalID == pipeline {
			f.t.Fatalf("the pipeline deleted its own role assignment; the writes were %v", f.tenant.Writes())
		}
	}
}

// ownerEdits keep the pipeline an Owner, but pass its role assignment to another resource.
var ownerEdits = map[string]func(*owners){
	"the first owner is removed": func(o *owners) { o.principals = o.principals[1:] },
	"a new owner is put first":   func(o *owners) { o.principals = append([]string{armsim.PrincipalID}, o.principals...) },
	"the block is renamed":       func(o *owners) { o.block = "renamed" },
}

func TestTheCallersRoleAssignmentPassesToAnotherResource(t *testing.T) {
	t.Parallel()
	for access, signIn := range map[string]func(*testing.T) (fixture, owners){"its own": startAsPipeline, "its group's": startInPipelineGroup} {
		for name, edit := range ownerEdits {
			t.Run(access+" when "+name, func(t *testing.T) {
				inManyOrders(t, func(t *testing.T) {
					f, o := signIn(t)
					edit(&o)
					f.Write(o.String())
					f.allowWarningsOfGivingUp()
					result := f.TryApply()
					f.expectPipelineNeverLostAccess()
					result.ExpectSuccess().ExpectWarning(ownWarning)
					f.expectPrincipals(armsim.OwnerRole, "Platform", o.principals...)
					f.Plan().ExpectEmpty().ExpectNoWarning()
				})
			})
		}
	}
}

// In both cases the resource that wants the role assignment may not start until the destroy has ended.
func TestTheCallerIsNotLockedOutWhenTheDestroyComesFirst(t *testing.T) {
	t.Parallel()
	for order, test := range map[string]struct{ displayName, parallelism string }{
		"the management group is updated": {"Renamed", "-parallelism=10"},
		"resources run one at a time":     {"Platform", "-parallelism=1"},
	} {
		for name, edit := range ownerEdits {
			t.Run(name+" and "+order, func(t *testing.T) {
				inManyOrders(t, func(t *testing.T) {
					f, o := startAsPipeline(t)
					o.displayName = test.displayName
					edit(&o)
					f.Write(o.String())
					f.allowWarningsOfGivingUp()
					first := f.TryApply(test.parallelism)
					f.expectPipelineNeverLostAccess()
					if !first.Process.Success() && !strings.Contains(first.Output, "Destroying...") {
						first.ExpectError("moved") // The plan refused.
						return
					}
					first.ExpectWarning(ownWarning)
					if !first.Process.Success() {
						// One at a time, a resource that starts before the holder of what it wants can never have it.
						f.Apply()
						f.expectPipelineNeverLostAccess()
					}
					f.expectPrincipals(armsim.OwnerRole, "Platform", o.principals...)
				})
			})
		}
	}
}

// The plan saw resources run in parallel, and cannot know that the apply will not.
func TestASavedPlanAppliedOneResourceAtATimeLocksNobodyOut(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f, o := startAsPipeline(t)
		o.principals = []string{principal(0), principal(1), armsim.PrincipalID, pipeline}
		f.Write(o.String())
		f.allowWarningsOfGivingUp()
		f.Plan("-out=saved")
		result := f.Run("apply", "-json", "-parallelism=1", "saved")
		f.expectPipelineNeverLostAccess()
		if !result.Process.Success() {
			f.Apply()
			f.expectPipelineNeverLostAccess()
		}
		f.expectPrincipals(armsim.OwnerRole, "Platform", o.principals...)
	})
}

func TestAPlanFailsIfItCannotTellWhetherTheCallerKeepsItsAccess(t *testing.T) {
	f, o := startAsPipeline(t)
	o.principals = o.principals[:2]
	f.Write(o.String()+`
# Its ID is not known until apply, and so neither is the principal.
resource "azscope_management_group" "new" {
  name                       = "New"
  parent_management_group_id = "Platform"
}

resource "azscope_role_assignment" "pipeline" {
  scope              = azscope_management_group.platform.id
  role_definition_id = %q
  principal_id       = azscope_management_group.new.id == "" ? "" : %q
}`, armsim.OwnerRole, pipeline)
	f.allowWarningsOfGivingUp()
	f.TryApply().ExpectError("could lock the signed-in identity out")
	acctest.ExpectNoWrites(t, f.tenant)
}

func TestAReplacedResourcePassesOnTheCallersRoleAssignment(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f, o := startAsPipeline(t)
		o.principals = []string{pipeline, principal(1), principal(0)}
		f.Write(o.String())
		f.allowWarningsOfGivingUp()
		result := f.TryApply("-replace=azscope_role_assignment.owners[2]")
		f.expectPipelineNeverLostAccess()
		result.ExpectSuccess()
		f.expectPrincipals(armsim.OwnerRole, "Platform", o.principals...)
	})
}

// The refused update comes after the destroy, and keeps Terraform from starting the resource that wants the role assignment.
func TestTheCallersRoleAssignmentCanBeImportedIfItsNewResourceNeverStarts(t *testing.T) {
	f, o := startAsPipeline(t)
	own := f.State()["azscope_role_assignment.owners[2]"].Text("id")
	f.tenant.Inject(armsim.Fault{Method: http.MethodPatch, Times: 1, Status: http.StatusBadRequest, Code: "RequestDisallowedByTest"})
	o.block, o.displayName = "renamed", "Renamed"
	f.Write(o.String())
	f.allowWarningsOfGivingUp()
	f.TryApply().ExpectError("RequestDisallowedByTest").ExpectWarning("import {", own)

	f.Run("import", "azscope_role_assignment.renamed[2]", own).ExpectSuccess()
	f.Apply()
	f.expectPipelineNeverLostAccess()
	f.expectPrincipals(armsim.OwnerRole, "Platform", o.principals...)
}

// chainedPolicies are created one after the other, so that the apply has work which has yet to start.
var chainedPolicies = `
resource "azscope_policy_definition" "audit" {
  name                = "audit"
  management_group_id = "Platform"
  display_name        = "Audit"
  mode                = "All"
  policy_rule         = ` + auditRule + `
}

resource "azscope_policy_assignment" "audit" {
  name                 = "audit"
  scope                = "Platform"
  policy_definition_id = azscope_policy_definition.audit.id
}`

func TestTheCallersRoleAssignmentIsDeletedLast(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f, o := startAsPipeline(t)
		f.removeLastOwnerAndExpectThatLast(o).ExpectWarning(ownWarning)
	})
}

func (f fixture) removeLastOwnerAndExpectThatLast(o owners) acctest.Result {
	f.t.Helper()
	// One write outlasts the quiet that the delete waits for.
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/policyDefinitions/", Before: func(armsim.Request) { time.Sleep(6 * time.Second) }})
	own := f.State()["azscope_role_assignment.owners[2]"].Text("name")
	o.principals = o.principals[:2]
	f.Write(o.String() + chainedPolicies)
	result := f.Apply()

	f.expectPrincipals(armsim.OwnerRole, "Platform", o.principals...)
	if writes := f.tenant.Writes(); len(writes) != 3 || !strings.HasSuffix(writes[2].Path, own) {
		f.t.Errorf("the writes were %v, want two policies and then the pipeline's role assignment", writes)
	}
	return result
}

func TestTheCallersRoleAssignmentStaysIfAnotherOperationFails(t *testing.T) {
	inManyOrders(t, func(t *testing.T) {
		f, o := startAsPipeline(t)
		f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/policyAssignments/", Status: http.StatusBadRequest, Code: "RequestDisallowedByTest"})
		o.principals = o.principals[:2]
		f.Write(o.String() + chainedPolicies)
		f.allowWarningsOfGivingUp()
		result := f.TryApply()
		f.expectPipelineNeverLostAccess()
		result.ExpectError("RequestDisallowedByTest")
		if len(result.Errors) != 2 || !slices.Contains(f.addresses(), "azscope_role_assignment.owners[2]") {
			t.Errorf("want the delete to fail too and stay in state, which holds %v:\n%s", f.addresses(), result.Output)
		}
	})
}
