package soak

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// Each test here is a fault that a random sequence found, cut down to its cause.

const associatedWithTop = `
resource "azscope_management_group_subscription_association" "this" {
  subscription_id     = "` + armsim.DefaultSubscription + `"
  management_group_id = "Top"
}`

const auditPolicy = `
resource "azscope_policy_definition" "this" {
  name         = "audit"
  display_name = "Audit"
  mode         = "All"
  policy_rule  = jsonencode({ if = { field = "type", equals = "x" }, then = { effect = "audit" } })
}`

func tenantWithTop(t *testing.T, behaviour armsim.Behaviour) (*armsim.Tenant, *acctest.Workspace) {
	t.Helper()
	t.Parallel()
	tenant := acctest.Simulated(t, behaviour)
	tenant.AddGroup(top, "")
	tenant.Settle()
	tenant.ResetLog()
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	// These tests let go of objects, and interrupt applies, in whatever order Terraform picks.
	for _, text := range []string{"will move from", "This plan passes", "own role assignment", "Could not read back"} {
		w.AllowWarning(text)
	}
	return tenant, w
}

func loseTheAnswer(tenant *armsim.Tenant, method string) {
	tenant.Inject(armsim.Fault{Method: method, Times: 1, Cut: true, AfterCommit: true})
}

func TestAResentMoveThatIsRefusedSucceedsThoughReadsLag(t *testing.T) {
	behaviour := armsim.Behaviour{ReadLag: 300 * time.Millisecond, StaleDespiteNoCache: true}
	behaviour.RepeatPlacementRefused = true
	tenant, w := tenantWithTop(t, behaviour)
	loseTheAnswer(tenant, http.MethodPut)
	w.Write(associatedWithTop)
	w.Apply()

	tenant.Settle()
	loseTheAnswer(tenant, http.MethodDelete)
	w.Apply("-destroy")
	if got, want := tenant.Visited(armsim.DefaultSubscription), []string{top, armsim.TenantID}; !slices.Equal(got, want) {
		t.Errorf("it visited %v, want %v", got, want)
	}
}

func TestAResentCreateWaitsForAccessToTheGroupThatItMade(t *testing.T) {
	tenant, w := tenantWithTop(t, armsim.Behaviour{NewGroupAccessLag: time.Second})
	loseTheAnswer(tenant, http.MethodPut)
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, Status: http.StatusConflict})
	w.Write(`resource "azscope_management_group" "this" { name = "New" }`)
	w.Apply()
	w.Plan().ExpectEmpty()
}

func TestAHalfFinishedHandoverEvictsNothing(t *testing.T) {
	tenant, w := tenantWithTop(t, armsim.Instant())
	renamed := strings.Replace(associatedWithTop, `"this"`, `"renamed"`, 1)
	w.Write(associatedWithTop + renamed) // As if the apply had stopped after the create, and before the destroy.
	w.Apply()

	tenant.ResetLog()
	w.Write(renamed)
	w.TryApply().ExpectError("would be released from Top, where another resource keeps it", "terraform state rm")
	w.Run("state", "rm", "azscope_"+associationType+".this").ExpectSuccess()
	w.Apply().ExpectEmpty()
	acctest.ExpectNoWrites(t, tenant)
}

func TestPassingASubscriptionToAListThatDoesNotChangeIsWarnedOf(t *testing.T) {
	_, w := tenantWithTop(t, armsim.Instant())
	const group = "resource \"azscope_management_group\" \"this\" {\n  name = \"New\"\n  %s\n}\n"
	w.Write(group+strings.Replace(associatedWithTop, `"Top"`, "azscope_management_group.this.id", 1), "")
	w.Apply()

	w.Write(group, `subscription_ids = ["`+armsim.DefaultSubscription+`"]`)
	w.Plan().ExpectWarning("would be released from New, where another resource keeps it", "terraform state rm")
}

func TestAListKeepsASubscriptionWhoseTakerIsBehindACreateThatWaits(t *testing.T) {
	tenant, w := tenantWithTop(t, armsim.Instant())
	tenant.AddGroup("Taken", "")
	const list = "resource \"azscope_management_group\" \"list\" {\n  name = \"New\"\n  subscription_ids = [%s]\n}\n"
	w.Write(list, `"`+armsim.DefaultSubscription+`"`)
	w.Apply()

	w.Write(list+`resource "azscope_management_group" "waits" { name = "Taken" }`+
		strings.Replace(associatedWithTop, "{", "{\n  depends_on = [azscope_management_group.waits]", 1), "")
	w.TryApply().ExpectError("already exists").ExpectError("Cannot release subscription")
	if parent := tenant.ParentOf(armsim.DefaultSubscription); parent != "New" {
		t.Errorf("it went to %s, which the plan did not name", parent)
	}
}

func TestTokensThatKeepExpiringAreRenewed(t *testing.T) {
	tenant, w := tenantWithTop(t, armsim.Instant())
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 4, Status: http.StatusUnauthorized, Code: "ExpiredAuthenticationToken"})
	w.Write(associatedWithTop)
	w.Apply()
	if parent := tenant.ParentOf(armsim.DefaultSubscription); parent != top {
		t.Errorf("it is in %s, want %s", parent, top)
	}
}

func TestOneStale404DoesNotDropAPolicyWhoseCreateGotNoAnswer(t *testing.T) {
	tenant, w := tenantWithTop(t, armsim.Instant())
	w.Write(auditPolicy)
	loseTheAnswer(tenant, http.MethodPut)
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Status: http.StatusBadRequest})
	tenant.Inject(armsim.Fault{Method: http.MethodGet, Skip: 1, Status: http.StatusBadRequest})
	w.TryApply().ExpectError("recorded in state as tainted")

	tenant.ClearFaults()
	tenant.Inject(armsim.Fault{Method: http.MethodGet, Times: 1, Status: http.StatusNotFound, Code: "PolicyDefinitionNotFound"})
	w.Plan().ExpectChanges(map[string]string{"azscope_policy_definition.this": "replace"})
}

func TestAStaleReadOfADeletedPolicyDoesNotBlockItsCreate(t *testing.T) {
	tenant, w := tenantWithTop(t, armsim.Instant())
	tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: "policyDefinitions/audit", Times: 1, Status: http.StatusOK, Body: `{"name":"audit","properties":{}}`})
	w.Write(auditPolicy)
	w.Apply()
	w.Plan().ExpectEmpty()
}

// The holder of the caller's own role assignment waits for the taker, so the interrupt finds both at work.
func TestAnInterruptedHandoverLeavesTheObjectInStateOnce(t *testing.T) {
	tenant, w := tenantWithTop(t, armsim.Instant())
	const config = `
resource "azscope_role_assignment" %q {
  scope              = %q
  role_definition_id = %q
  principal_id       = %q
  description        = %[1]q
}`
	w.Write(config, "old", scopeID(top), armsim.ReaderRole, armsim.CallerID)
	w.Apply()

	name, terraform := tenant.RoleAssignments()[0].Name, make(chan *os.Process, 1)
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: name, Times: 1, After: func(armsim.Request) {
		_ = (<-terraform).Signal(os.Interrupt) // Its result is checked below.
		time.Sleep(500 * time.Millisecond)     // The interrupt must arrive before the answer.
	}})
	w.Write(config, "new", scopeID(top), armsim.ReaderRole, armsim.CallerID)
	running := w.Start("apply", "-json", "-auto-approve")
	terraform <- running.Process
	result := running.Wait()
	if addresses := holders(w.State(), name); len(addresses) != 1 || !strings.Contains(result.Output, "Interrupt received") {
		t.Errorf("want an interrupt, and one resource to hold the role assignment, not %v:\n%s", addresses, result.Output)
	}
}

// A leftover that is the caller's own is deleted last, and must not keep its resource from offering the other assignment.
func TestAResourceWithTheCallersLeftoverStillPassesOnItsRoleAssignment(t *testing.T) {
	tenant, w := tenantWithTop(t, armsim.Instant())
	const config = `
resource "azscope_role_assignment" %q {
  scope              = %q
  role_definition_id = %q
  principal_id       = %q
}`
	w.Write(config, "old", scopeID(top), armsim.ReaderRole, armsim.CallerID)
	w.Apply()
	tenant.Inject(armsim.Fault{Method: http.MethodDelete, Times: 1, Status: http.StatusBadRequest, Code: "RequestDisallowedByTest"})
	w.Write(config, "old", scopeID(top), armsim.ReaderRole, armsim.PrincipalID)
	w.TryApply().ExpectError("RequestDisallowedByTest", "leftover_ids")

	w.Write(config, "new", scopeID(top), armsim.ReaderRole, armsim.PrincipalID)
	w.Apply()
	if left := tenant.RoleAssignments(); len(left) != 1 || left[0].PrincipalID != armsim.PrincipalID {
		t.Errorf("the tenant has %+v, want only the configured role assignment", left)
	}
}
