package rbac_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestABindingWhoseCreateFailsPartwayIsFinishedByTheNextApply(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	// Both are tainted, and neither may take the other's assignments.
	w.Write(readers(users(0, 1, 2)) + bindingOf("other", subscription, "Reader", users(3, 4)))
	tenant.Inject(refusePuts(principal(1)))
	tenant.Inject(refusePuts(principal(4)))
	w.TryApply().ExpectError("RoleAssignmentLimitExceeded", principal(1))
	w.ExpectAttributes(bindingAddress, map[string]string{"principal_ids": users(0, 2)})

	tenant.ClearFaults()
	tenant.ResetLog()
	w.Apply().ExpectWarning("Kept", "binding")
	expectWrites(t, tenant, 2, 0)
	expectReaders(t, tenant, 0, 1, 2, 3, 4)
	w.Plan().ExpectEmpty()
}

func TestABindingDeletesNothingUntilEveryCreateHasSucceeded(t *testing.T) {
	for name, c := range map[string]struct {
		edited        string
		puts, deletes int
	}{
		"new principals": {readers(users(1, 2, 3)), 1, 1},
		"a new role":     {bindingOf("this", subscription, "Contributor", users(1, 2, 3)), 1, 2},
	} {
		t.Run(name, func(t *testing.T) {
			tenant, w := start(t, armsim.Instant())
			w.Write(readers(users(0, 1)))
			w.Apply()
			tenant.Inject(refusePuts(principal(3)))
			w.Write(c.edited)
			w.TryApply().ExpectError("RoleAssignmentLimitExceeded")
			if countWrites(tenant, http.MethodDelete) > 0 {
				t.Error("it deleted although a create failed")
			}
			expectBindingHoldsAll(t, tenant, w)

			tenant.ClearFaults()
			tenant.ResetLog()
			w.Apply()
			expectWrites(t, tenant, c.puts, c.deletes)
			expectBindingHoldsAll(t, tenant, w)
			w.Plan().ExpectEmpty()
		})
	}
}

func TestABindingKeepsInStateWhatItFailsToDelete(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(readers(users(upTo(9)...)))
	w.Apply()
	refused := armsim.Fault{Method: http.MethodDelete, Status: http.StatusBadRequest, Code: "Refused"}
	tenant.Inject(refused)
	w.Write(readers(users(0, 20)))
	if failed := w.TryApply().ExpectError("3 more such messages"); len(failed.Errors) != 5 {
		t.Errorf("eight refusals gave %d errors, want five", len(failed.Errors))
	}
	expectBindingHoldsAll(t, tenant, w)

	tenant.ClearFaults()
	refused.Times = 2
	tenant.Inject(refused)
	w.TryApply("-destroy").ExpectError("Refused")
	expectBindingHoldsAll(t, tenant, w)
	w.Apply("-destroy")
	expectRoleAssignments(t, tenant)
}

func TestAnInterruptedBindingHoldsWhatExists(t *testing.T) {
	for name, before := range map[string]string{"create": "", "update": readers(users(50))} {
		t.Run(name, func(t *testing.T) {
			tenant, w := start(t, armsim.Instant())
			w.Write(before)
			w.Apply()
			w.Write(readers(users(upTo(40)...)))
			terraform := make(chan *os.Process, 1)
			// From the thirteenth on, writes take effect and get no answer.
			tenant.Inject(armsim.Fault{Method: http.MethodPut, Skip: 12, Times: 1, After: func(armsim.Request) {
				_ = (<-terraform).Signal(os.Interrupt)
				<-t.Context().Done()
			}})
			tenant.Inject(armsim.Fault{Method: http.MethodPut, Skip: 12, After: func(armsim.Request) { <-t.Context().Done() }})
			running := w.Start("apply", "-json", "-auto-approve")
			terraform <- running.Process
			if running.Wait().AllowWarning("Could not read back").Process.Success() {
				t.Fatal("the apply was not interrupted")
			}
			tenant.ClearFaults()
			w.LeaveLagWindows()
			made := len(tenant.RoleAssignments())
			w.Apply("-refresh-only") // A write that was cut off on its way is in state until a read rules it out.
			expectBindingHoldsAll(t, tenant, w)

			tenant.ResetLog()
			result := w.Apply()
			if before == "" {
				result.ExpectWarning("Kept")
				expectWrites(t, tenant, 40-made, 0)
			} else {
				expectWrites(t, tenant, 41-made, 1)
			}
			expectReaders(t, tenant, upTo(40)...)
		})
	}
}

func TestABindingRefusesAPrincipalThatAlreadyHasTheRole(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	addReader(tenant, 1)
	addReader(tenant, 9)
	w.Write(readers(users(0, 1, 2)))
	id := subscription + "|" + armsim.ReaderRole
	w.TryApply().ExpectError("already exists", principal(1), "import {", id)
	expectReaders(t, tenant, 1, 9)
	if len(w.State()) > 0 {
		t.Error("the refused binding is in state")
	}

	// The way out takes the listed holder, and leaves the other.
	tenant.ResetLog()
	w.Write(readers(users(0, 1, 2)) + importBlock(bindingAddress, id))
	w.Apply().ExpectWarning("not listed keep the role", principal(9))
	expectWrites(t, tenant, 2, 0)
	w.ExpectAttributes(bindingAddress, map[string]string{"principal_ids": users(0, 1, 2), "other_principal_ids": users(9)})
	w.Plan().ExpectEmpty()
	w.Apply("-destroy")
	expectReaders(t, tenant, 9)
}

func TestGoingFromACountListToABindingWritesNothing(t *testing.T) {
	for name, cli := range map[string]acctest.CLI{"Terraform": acctest.Terraform, "OpenTofu": acctest.OpenTofu} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tenant := acctest.Simulated(t, armsim.Instant())
			addUsers(tenant, 3)
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: cli})
			w.Write(assignment("readers", subscription, "Reader", "${"+strings.ReplaceAll(users(0, 1, 2), `"`, "'")+"[count.index]}", "count = 3", `description = "Audit"`))
			w.Write(strings.ReplaceAll(w.ReadFile("main.tf"), "'", `"`))
			w.Apply()
			tenant.ResetLog()

			forgotten := "removed {\n from = azscope_role_assignment.readers\n lifecycle { destroy = false }\n}\n"
			w.Write(readers(users(0, 1, 2), `description = "Audit"`, `principal_type = "User"`) + importBlock(bindingAddress, subscription+"|reader") + forgotten)
			if action := w.Apply().Changes[bindingAddress]; action != "" {
				t.Errorf("the import was planned with an %s", action)
			}
			expectWrites(t, tenant, 0, 0)
			expectBindingHoldsAll(t, tenant, w)

			w.Write(readers(users(0, 1), `description = "Audit"`))
			w.Plan("-refresh=false").ExpectWarning("not listed keep the role", principal(2), "with refresh on")
			w.Apply().ExpectWarning("deletes imported role assignments", principal(2))
			expectReaders(t, tenant, 0, 1)
		})
	}
}

func TestABindingsImportIDIsChecked(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	addReader(tenant, 0)
	for id, want := range map[string]string{
		subscription:             "expected {scope}|{role}",
		subscription + "|Raeder": "Reader",
		group + "|Reader":        "nobody has that role",
	} {
		w.Write(readers(users(0)) + importBlock(bindingAddress, id))
		w.TryPlan().ExpectError(want)
	}
}

func TestAPrincipalPassesBetweenBindings(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	config := func(first, second string) string {
		return readers(first) + bindingOf("other", subscription, "Reader", second)
	}
	w.Write(config(users(0, 1), users(2, 3)))
	w.Apply()
	tenant.ResetLog()
	w.Write(config(users(0, 2), users(1, 3)))
	w.Apply().ExpectWarning("passes")
	expectHistory(t, tenant)
	w.Plan().ExpectEmpty()
}

func TestABindingGivesUpTheCallersOwnAccessLast(t *testing.T) {
	owners := func(name string, principals ...string) string {
		return bindingOf(name, subscription, "Owner", `["`+strings.Join(principals, `", "`)+`"]`)
	}
	tenant, w := startAsPipeline(t, owners("this", pipeline, principal(0)))

	w.Write(owners("this", principal(0)) + owners("other", pipeline))
	w.TryPlan().ExpectError("could delete", "still configured").ExpectWarning("own role assignment")

	w.Write(owners("renamed", pipeline, principal(0)))
	w.Apply().ExpectWarning("own role assignment").ExpectWarning("passes")
	for _, event := range tenant.RoleAssignmentHistory() {
		if event.RoleAssignment.PrincipalID == pipeline {
			t.Errorf("the caller's own role assignment changed: %+v", event)
		}
	}

	tenant.ResetLog()
	w.Write(owners("renamed", principal(1)))
	w.Apply().ExpectWarning("removes the signed-in identity's own role assignment")
	expectHistory(t, tenant, "+"+ownerAccess(principal(1)), "-"+ownerAccess(principal(0)), "-"+ownerAccess(pipeline))
}

func TestARefusedBindingOffersNoImportThatWouldFailOrLoseAnAssignment(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	addReader(tenant, 0)
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: group, RoleID: armsim.ReaderRole, PrincipalID: principal(1), PIM: armsim.PIMActivation})
	w.Write(bindingOf("this", subscription, "Contributor", users(0)))
	w.Apply()
	w.Write(readers(users(0)) + bindingOf("activated", group, "Reader", users(1)))
	if failed := w.TryApply().ExpectError(principal(0), "in no state").ExpectError(principal(1), "Privileged Identity Management"); strings.Contains(failed.Output, "import {") {
		t.Errorf("an import is offered:\n%s", failed.Output)
	}
}

func TestAFailedReplacementOfABindingRecordsTheRoleThatItStillHas(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(readers(users(0)))
	w.Apply()
	tenant.Inject(refusePuts(armsim.ContributorRole))
	w.Write(bindingOf("this", subscription, "Contributor", users(0)))
	w.TryApply("-replace=" + bindingAddress).ExpectError("RoleAssignmentLimitExceeded").ExpectWarning("Kept")
	w.ExpectAttributes(bindingAddress, map[string]string{"role_definition_name": "Reader", "role_definition_id": subscription + definitions + armsim.ReaderRole})
}
