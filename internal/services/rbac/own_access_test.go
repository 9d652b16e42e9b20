package rbac_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const pipeline = "b1be0000-0000-4000-8000-000000000001"

// startAsPipeline has an administrator apply the configuration, which is then all the access that the caller has.
func startAsPipeline(t *testing.T, config string) (*armsim.Tenant, *acctest.Workspace) {
	t.Helper()
	tenant, w := start(t, armsim.Instant())
	caller := tenant.AddCaller(armsim.Caller{ObjectID: pipeline})
	w.Write(config)
	w.Apply()
	w.Env = tenant.EnvFor(caller)
	tenant.ResetLog()
	return tenant, w
}

func owner(name, principal string, more ...string) string {
	return assignment(name, subscription, "Owner", principal, more...)
}

func ownerAccess(principal string) string { return access(subscription, armsim.OwnerRole, principal) }

// dependsOn makes a taker start only once a resource has finished, however long that waits.
func dependsOn(name string) string { return fmt.Sprintf("depends_on = [%s]", address(name)) }

func TestTwoAdminRolesDoNotEachCountOnTheOther(t *testing.T) {
	config := func(suffix, description string) string {
		return assignment("gate", subscription, "Reader", principal(0), fmt.Sprintf("description = %q", description)) + owner("owner"+suffix, pipeline, dependsOn("gate")) +
			assignment("admin"+suffix, subscription, "User Access Administrator", pipeline, dependsOn("gate"))
	}
	tenant, w := startAsPipeline(t, config("", "Before"))
	// Terraform destroys both, then updates the gate, and only then creates their successors.
	w.Write(config("_renamed", "After"))
	allowWarningsOfGivingUp(w)
	w.Apply().ExpectWarning("no other way to assign roles")
	expectHistory(t, tenant)
	expectStateMatches(t, tenant, w)
}

func TestAPlanThatMightDeleteTheCallersConfiguredAccessFails(t *testing.T) {
	tenant, w := startAsPipeline(t, owner("x", pipeline))
	w.Write(later("who", principal(0), 1) + owner("x", "${terraform_data.who.output}") + owner("y", pipeline, dependsOn("x")))
	allowWarningsOfGivingUp(w)
	w.TryApply().ExpectError("which is still configured", "moved")
	expectHistory(t, tenant)
	expectStateMatches(t, tenant, w)
}

func TestAPlanThatMightDeleteTheCallersConfiguredLeftoverFails(t *testing.T) {
	tenant, w := startAsPipeline(t, owner("x", pipeline))
	tenant.Inject(refusePuts(principal(9)))
	w.Write(owner("x", principal(0)) + assignment("refused", subscription, "Reader", principal(9)))
	allowWarningsOfGivingUp(w)
	w.TryApply().ExpectError(address("x"), "another change in this apply has failed", "leftover_ids")

	w.Write(owner("x", principal(0)) + owner("y", pipeline, dependsOn("x")))
	w.TryApply().ExpectError("which is still configured", "moved")
	expectHistory(t, tenant, "+"+ownerAccess(principal(0)))
}

func TestAFailedDestroyDoesNotKeepWhatAnotherResourceTook(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("old", subscription, "Reader", armsim.CallerID))
	w.Apply()
	tenant.Inject(armsim.Fault{Method: http.MethodDelete, Times: 2, Status: http.StatusBadRequest, Code: "RequestDisallowedByPolicy"})
	w.Write(assignment("old", subscription, "Reader", principal(0)))
	allowWarningsOfGivingUp(w)
	w.TryApply().ExpectError("leftover_ids")

	// The caller's leftover is deleted last, so the new resource has taken the other by the time that fails.
	w.Write(assignment("new", subscription, "Reader", principal(0)))
	w.TryApply().ExpectError("RequestDisallowedByPolicy")
	expectStateMatches(t, tenant, w)
	w.Apply()
	expectStateMatches(t, tenant, w)
	if left := tenant.RoleAssignments(); len(left) != 1 || left[0].PrincipalID != principal(0) {
		t.Errorf("the tenant has %+v, want only the configured role assignment", left)
	}
}

func TestAReplacementNeverStartsByDeletingTheCallersLastAdminAccess(t *testing.T) {
	named := owner("x", pipeline, fmt.Sprintf("name = %q", guid(1)))
	tenant, w := startAsPipeline(t, named)
	for _, edit := range [][2]string{{`"Owner"`, `"User Access Administrator"`}, {guid(1), guid(2)}} {
		w.Write(strings.Replace(named, edit[0], edit[1], 1))
		allowWarningsOfGivingUp(w)
		w.TryApply().ExpectError("could not create the new one")
		expectHistory(t, tenant)
		expectStateMatches(t, tenant, w)
	}
}
