package rbac_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestALockedOldRoleAssignmentIsNotForgotten(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	config := func(scope string) string {
		return assignment("a", scope, "Reader", principal(0)) + assignment("back", scope, "Reader", principal(1)) + assignment("gone", scope, "Reader", principal(2))
	}
	w.Write(config(group))
	w.Apply()
	old := w.State()[address("a")].Text("id")
	tenant.Lock(group)
	tenant.ResetLog()

	w.Write(config(subscription))
	w.TryApply().ExpectError(address("a"), "ScopeLocked", fmt.Sprintf("%q (CanNotDelete) on %s", armsim.LockName, group), "leftover_ids")
	w.ExpectAttributes(address("a"), map[string]string{"scope": subscription, "leftover_ids": fmt.Sprintf("[%q]", old)})

	tenant.Unlock(group)
	w.Write(assignment("a", subscription, "Reader", principal(0)) + assignment("back", group, "Reader", principal(1)))
	w.Apply().ExpectChanges(map[string]string{address("a"): "update", address("back"): "update", address("gone"): "delete"})
	expectRoleAssignments(t, tenant, reader(0), access(group, armsim.ReaderRole, principal(1)))
	expectStateMatches(t, tenant, w)
	w.Plan().ExpectEmpty()
}

func TestAnUpdateWhoseStateWasLostDoesNotTakeOverWhatItMade(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("a", group, "Reader", principal(0)))
	w.Apply()
	before := w.ReadFile("terraform.tfstate")

	// This leaves what a kill between the create and the delete would.
	tenant.Lock(group)
	w.Write(assignment("a", subscription, "Reader", principal(0)))
	w.TryApply().ExpectError("ScopeLocked")
	w.WriteFile("terraform.tfstate", before)
	tenant.Unlock(group)

	tenant.ResetLog()
	w.TryApply().ExpectError("already exists", "import {")
	expectHistory(t, tenant)
}

func TestARefusedUpdateKeepsTheOldRoleAssignmentAndState(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("a", subscription, "Reader", principal(0)))
	w.Apply()
	before := w.State()[address("a")]
	tenant.ResetLog()

	tenant.Inject(refusePuts(principal(1)))
	w.Write(assignment("a", group, "Contributor", principal(1), `description = "New"`))
	w.TryApply().ExpectError(address("a"), "needs room for one more")
	expectHistory(t, tenant)
	want := map[string]string{}
	for attribute := range before.Attributes {
		want[attribute] = before.Text(attribute)
	}
	w.ExpectAttributes(address("a"), want)

	w.Write(assignment("a", subscription, "Reader", principal(0), `principal_type = "Group"`))
	w.TryPlan().ExpectError("is not of type Group", "Azure has it as User")
}

func TestLagIsWaitedOutAndMistakesAreExplained(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.HidePrincipal(principal(0), 2*time.Second)
	tenant.Inject(armsim.Fault{
		Method: http.MethodGet, Match: func(r armsim.Request) bool { return r.Query.Get("$filter") == "roleName eq 'Owner'" },
		Times: 3, Status: http.StatusOK, Body: `{"value":[]}`,
	})
	w.Write(assignment("new", subscription, "Reader", principal(0)) + assignment("late", group, "Owner", principal(1)) +
		assignment("client", subscription, "Reader", armsim.ClientID, impatient) + assignment("typo", subscription, "Contributer's", principal(0), impatient))
	w.TryApply().AllowWarning("No role named").
		ExpectWarning(`No role named "Contributer's"`, "- Contributor").
		ExpectError(address("typo"), `"Contributer's"`, "- Contributor").
		ExpectError(address("client"), "PrincipalNotFound", "client ID")
	expectRoleAssignments(t, tenant, reader(0), access(group, armsim.OwnerRole, principal(1)))
	expectStateMatches(t, tenant, w)
}

func TestARetriedPutKeepsItsGUID(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, Cut: true, AfterCommit: true})
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, Status: http.StatusBadGateway})
	// Azure may take the repeat for a duplicate of the attempt that it applied.
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, Status: http.StatusConflict, Code: "RoleAssignmentExists"})
	w.Write(assignment("a", subscription, "Reader", principal(0), impatient))
	w.Apply()
	for _, write := range tenant.Writes() {
		if write.Path != w.State()[address("a")].Text("id") {
			t.Errorf("an attempt went to %s", write.Path)
		}
	}
	if puts := countWrites(tenant, http.MethodPut); puts != 3 {
		t.Errorf("it took %d attempts, want 3", puts)
	}
	expectStateMatches(t, tenant, w)
}

func TestAWriteThatNeverGetsAnAnswerIsRecorded(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	const hasty = "timeouts {\n create = \"2s\"\n update = \"2s\"\n}"
	w.Write(assignment("changed", subscription, "Reader", principal(0)))
	w.Apply()
	tenant.ResetLog()

	tenant.Inject(armsim.Fault{Method: http.MethodPut, Cut: true, AfterCommit: true})
	w.Write(assignment("changed", subscription, "Reader", principal(1), hasty) + assignment("new", subscription, "Reader", principal(2), hasty) + role("r", "Operator", subscription, hasty))
	w.TryApply().ExpectError(address("changed"), "recorded in state").ExpectError(address("new"), "recorded in state")
	w.ExpectAttributes("azscope_role_definition.r", map[string]string{"role_definition_id": tenant.CustomRoles()[0].ID})
	expectRoleAssignments(t, tenant, reader(0), reader(1), reader(2))

	tenant.ClearFaults()
	tenant.ResetLog()
	w.Write(assignment("changed", subscription, "Reader", principal(1)) + assignment("new", subscription, "Reader", principal(2)) + role("r", "Operator", subscription))
	w.Apply().AllowWarning("Kept ")
	expectHistory(t, tenant, "-"+reader(0))
	expectStateMatches(t, tenant, w)
}

func TestAWriteThatCannotBeReadBackIsOnlyAWarning(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.Inject(armsim.Fault{Method: http.MethodGet, Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	w.Write(assignment("a", subscription, roleID(armsim.ReaderRole), principal(0)) + role("r", "Operator", subscription))
	w.Apply().ExpectWarning("Could not read back", assignments).ExpectWarning("Could not read back", `"Operator"`)
	tenant.ClearFaults()
	w.Plan().ExpectEmpty()
}

func TestAReplacementThatStopsHalfwayLeavesTheRoleAssignmentToBeImported(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	config := func(gate int) string {
		return assignment("gate", subscription, "Reader", principal(gate)) + assignment("a", subscription, "Reader", principal(0), "depends_on = [azscope_role_assignment.gate]", impatient)
	}
	w.Write(config(1))
	w.Apply()
	id := w.State()[address("a")].Text("id")
	tenant.ResetLog()

	// The gate's update comes between the two halves.
	tenant.Inject(refusePuts(principal(2)))
	w.Write(config(2))
	w.TryApply("-replace=" + address("a")).AllowWarning("Kept ").ExpectError(address("gate"))
	w.Write(config(1))
	w.TryApply().ExpectError(address("a"), "import {", fmt.Sprintf("id = %q", id))
	expectHistory(t, tenant)
}

func TestAnInterruptKeepsWhatWasCreated(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("a", subscription, "Reader", principal(0)))
	w.Apply()

	written := make(chan struct{}, 2)
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 2, After: func(armsim.Request) { written <- struct{}{} }})
	tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: assignments, Skip: 1, Status: http.StatusNotFound, Code: "RoleAssignmentNotFound"})
	w.Write(assignment("a", subscription, "Reader", principal(1)) + assignment("b", subscription, "Reader", principal(2)))
	running := w.Start("apply", "-json", "-auto-approve")
	<-written
	<-written
	if err := running.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	running.Wait().AllowWarning("Could not read back")

	tenant.ClearFaults()
	tenant.ResetLog()
	w.Apply()
	expectHistory(t, tenant, "-"+reader(0))
	expectStateMatches(t, tenant, w)
}

func TestASwapThatStopsAtAnUnansweredCreateIsFinishedByTheNextApply(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	allowWarningsOfGivingUp(w)
	w.Write(assignment("a", subscription, "Reader", principal(0)) + assignment("b", subscription, "Reader", principal(1)))
	w.Apply()

	// The create of a gets no answer. Only then does b start, and take a's old assignment.
	forPrincipal := func(n int) func(armsim.Request) bool {
		return func(r armsim.Request) bool { return strings.Contains(r.Body, principal(n)) }
	}
	sent := make(chan struct{})
	markSent := sync.OnceFunc(func() { close(sent) })
	t.Cleanup(markSent)
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Match: forPrincipal(1), Status: http.StatusInternalServerError, Before: func(armsim.Request) { markSent() }})
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Match: forPrincipal(2), Before: func(armsim.Request) { <-sent }})
	w.Write(assignment("a", subscription, "Reader", principal(1), `timeouts { update = "8s" }`) + assignment("gate", subscription, "Reader", principal(2)) +
		assignment("b", subscription, "Reader", principal(0), "depends_on = ["+address("gate")+"]"))
	w.TryApply().ExpectError("may have created it anyway")

	tenant.ClearFaults()
	w.Apply().ExpectWarning("Azure does not show")
	expectRoleAssignments(t, tenant, reader(0), reader(1), reader(2))
	expectStateMatches(t, tenant, w)
	w.Plan().ExpectEmpty()
}

func TestNeitherAStale404NorA403DropsALiveObject(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.AddGroup("Corp", "")
	w.Write(assignment("a", armsim.GroupID("Corp"), "Reader", principal(0)) + role("r", "Operator", armsim.GroupID("Corp")))
	w.Apply()

	w.LeaveLagWindows()
	for path, code := range map[string]string{assignments: "RoleAssignmentNotFound", definitions + tenant.CustomRoles()[0].ID: "RoleDefinitionDoesNotExist"} {
		tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: path, Times: 4, Status: http.StatusNotFound, Code: code})
	}
	w.Plan().ExpectEmpty()

	tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: "/Microsoft.Authorization/", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	w.Plan().ExpectEmpty().ExpectWarning("Cannot read role assignment", "403").ExpectWarning("azscope_role_definition.r", "403")
}

func TestRandomEditsUnderFaults(t *testing.T) {
	behaviour := armsim.Hostile()
	behaviour.RandomFaults = armsim.RandomFaults{
		Seed: 7, Throttle: 0.05, ServerError: 0.05, ErrorAfterCommit: 0.1, ExpiredToken: 0.03, CutBeforeCommit: 0.05, CutAfterCommit: 0.1, StaleRead: 0.5,
	}
	tenant, w := start(t, behaviour)
	random := rand.New(rand.NewPCG(1, 2))
	const base = `
resource "azscope_management_group" "g" { name = "Corp" }
resource "azscope_role_definition" "r" {
  name  = "Operator"
  scope = azscope_management_group.g.id
  permissions { actions = ["Microsoft.Compute/round%d/read"] }
}
`
	held := map[string]int{}
	for round := range 3 {
		config, next, flags := fmt.Sprintf(base, round), map[string]int{}, []string{}
		for slot, n := range random.Perm(9)[:4+random.IntN(4)] {
			name := fmt.Sprint("slot", slot)
			next[name] = n
			config += assignment(name, "${azscope_management_group.g.id}", "role_definition_id = azscope_role_definition.r.id", principal(n), fmt.Sprintf("description = %q", name))
			if _, exists := held[name]; exists && random.IntN(4) == 0 {
				flags = append(flags, "-replace="+address(name))
			}
		}
		tenant.ResetLog()
		w.Write(config)
		w.Apply(flags...).AllowWarning("This plan passes")

		var want []string
		for name, n := range next {
			want = append(want, access(armsim.GroupID("Corp"), tenant.CustomRoles()[0].ID, principal(n)))
			lost := func(e armsim.RoleAssignmentEvent) bool {
				return e.Deleted && strings.EqualFold(e.RoleAssignment.PrincipalID, principal(n))
			}
			if before, ok := held[name]; ok && before == n && slices.ContainsFunc(tenant.RoleAssignmentHistory(), lost) {
				t.Errorf("round %d: %s lost its role assignment for a time", round, name)
			}
		}
		expectRoleAssignments(t, tenant, want...)
		expectStateMatches(t, tenant, w)
		held = next
	}
	w.Plan().ExpectEmpty()
	w.Apply("-destroy")
	expectRoleAssignments(t, tenant)
	if left := tenant.CustomRoles(); len(left) > 0 {
		t.Errorf("destroy left %v", left)
	}
}

func TestARoleAssignmentWhosePrincipalWasDeletedCanStillBeDestroyed(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("a", subscription, "Reader", principal(0)))
	w.Apply()

	tenant.RemovePrincipal(principal(0))
	w.Plan().ExpectEmpty()
	w.Apply("-destroy")
	expectRoleAssignments(t, tenant)
}
