package rbac_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// These are the sequences in which a role assignment that is still configured is most easily lost.

func TestARoleAssignmentReturnsWhenItsScopeIsReplacedUnderTheSameID(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	// The gate stands for the resource group's replacement: its write is when the simulator empties the group.
	config := func(round int, more string) string {
		const scope, after = "${terraform_data.group.output}", "depends_on = [azscope_role_assignment.gate]"
		return later("group", group, round) + later("text", "Audit", round) + assignment("gate", subscription, "Reader", principal(round)) +
			assignment("plain", scope, "Reader", principal(10), after) +
			assignment("named", scope, "Reader", principal(11), after, fmt.Sprintf("name = %q", guid(1))) +
			assignment("edited", scope, "Reader", principal(12), after, more) +
			assignment("described", group, "Reader", principal(13), after, "description = terraform_data.text.output")
	}
	w.Write(config(1, ""))
	w.Apply()

	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, After: func(armsim.Request) {
		tenant.RemoveScope(group)
		tenant.RestoreScope(group)
	}})
	w.Write(config(2, "skip_service_principal_aad_check = false\n timeouts { update = \"10m\" }"))
	w.Apply().AllowWarning("is missing").ExpectWarning(guid(1), "is missing")
	want := []string{reader(2)}
	for _, n := range span(10, 14) {
		want = append(want, access(group, armsim.ReaderRole, principal(n)))
	}
	expectRoleAssignments(t, tenant, want...)
	expectStateMatches(t, tenant, w)
	w.Plan().ExpectEmpty()
}

func TestARoleAssignmentReturnsWhenItsManagementGroupIsReplaced(t *testing.T) {
	tenant, w := start(t, armsim.Behaviour{NewGroupAccessLag: 300 * time.Millisecond})
	w.Write(`resource "azscope_management_group" "g" { name = "Corp" }` + "\n" + assignment("a", "${azscope_management_group.g.id}", "Reader", principal(0)))
	w.Apply()
	w.Apply("-replace=azscope_management_group.g").AllowWarning("Kept ")
	expectRoleAssignments(t, tenant, access(armsim.GroupID("Corp"), armsim.ReaderRole, principal(0)))
	expectStateMatches(t, tenant, w)

	tenant.Inject(armsim.Fault{Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	w.Plan("-refresh=false").ExpectEmpty()
}

func TestALateHolderKeepsARoleAssignmentThatItsReceiverFailedToGet(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	// Terraform destroys the gate before it touches what that depended on.
	w.Write(assignment("old", subscription, "Reader", principal(0)) + assignment("changed", subscription, "Reader", principal(1)) +
		assignment("gate", subscription, "Reader", principal(9), "depends_on = [azscope_role_assignment.old, azscope_role_assignment.changed]"))
	w.Apply()
	old := w.State()[address("old")].Text("id")
	tenant.ResetLog()

	// A receiver that a lock has stopped lists the locks only once it has given up.
	gaveUp := make(chan struct{}, 2)
	for _, n := range span(0, 2) {
		refusal := refusePuts(principal(n))
		refusal.Status, refusal.Code = http.StatusConflict, "ScopeLocked"
		tenant.Inject(refusal)
	}
	tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: "/locks", Times: 2, After: func(armsim.Request) { gaveUp <- struct{}{} }})
	tenant.Inject(armsim.Fault{Method: http.MethodDelete, Times: 1, Before: func(armsim.Request) { <-gaveUp; <-gaveUp }})
	w.Write(assignment("changed", subscription, "Reader", principal(2)) + assignment("a", subscription, "Reader", principal(0)) + assignment("b", subscription, "Reader", principal(1)))
	w.TryApply().AllowWarning("This plan passes").ExpectError(old, "another resource is configured").ExpectError(address("changed"), "another resource is configured")
	expectHistory(t, tenant, "-"+reader(9), "+"+reader(2))
	tenant.ClearFaults()

	w.Apply().AllowWarning("This plan passes")
	expectRoleAssignments(t, tenant, reader(0), reader(1), reader(2))
	expectStateMatches(t, tenant, w)
}

func TestAnAssignmentThatTwoResourcesHoldIsNotDeletedByOne(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	old := assignment("old", subscription, "Reader", principal(0))
	w.Write(old)
	w.Apply()
	tenant.ResetLog()

	imported := assignment("new", subscription, "Reader", principal(0)) + importBlock(address("new"), tenant.RoleAssignments()[0].ID())
	summary := "Two resources manage role assignment " + tenant.RoleAssignments()[0].ID()
	w.Write(imported)
	w.TryApply().ExpectError(summary, "state rm")
	w.Write(imported + assignment("old", subscription, "Reader", principal(1)))
	w.TryApply().ExpectError(summary)
	w.Write(imported + later("who", principal(1), 1) + assignment("old", subscription, "Reader", "${terraform_data.who.output}"))
	w.Plan().ExpectWarning(summary)

	w.Write(imported + "removed {\n from = azscope_role_assignment.old\n lifecycle { destroy = false }\n}")
	w.Apply()
	expectHistory(t, tenant)
	expectStateMatches(t, tenant, w)
}

func TestARoleAssignmentGoesWithTheRoleThatItsNameMeant(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	config := func(n int) string {
		return role("r", "Operator", subscription, readAll, roleID(guid(n)), impatient) +
			assignment("a", subscription, "${azscope_role_definition.r.name}", principal(0), "lifecycle { replace_triggered_by = [azscope_role_definition.r] }")
	}
	w.Write(config(1))
	w.Apply()
	w.Write(config(2))
	w.Apply().ExpectChanges(map[string]string{"azscope_role_definition.r": "replace", address("a"): "replace"})
	expectRoleAssignments(t, tenant, access(subscription, guid(2), principal(0)))
	expectStateMatches(t, tenant, w)
}
