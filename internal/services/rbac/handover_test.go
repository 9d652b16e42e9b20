package rbac_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// readerList gives Reader to the principals through one resource with count.
func readerList(numbers []int, more ...string) (config string, assigned []string) {
	quoted := make([]string, len(numbers))
	for i, n := range numbers {
		quoted[i], assigned = strconv.Quote(principal(n)), append(assigned, reader(n))
	}
	return fmt.Sprintf("locals { readers = [%s] }\n", strings.Join(quoted, ",")) +
		assignment("list", subscription, "Reader", "${local.readers[count.index]}", append(more, "count = length(local.readers)")...), assigned
}

func span(from, to int) (numbers []int) {
	for n := from; n < to; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

func TestAShortenedCountListLeavesExactlyTheConfiguredRoleAssignments(t *testing.T) {
	for name, c := range map[string]struct {
		length int
		more   []string
	}{
		"a few":                             {length: 4},
		"names that follow the principal":   {length: 4, more: []string{`name = uuidv5("url", local.readers[count.index])`}},
		"names that follow the index":       {length: 4, more: []string{`name = uuidv5("url", count.index)`}},
		"more than Terraform runs together": {length: 50},
	} {
		t.Run(name, func(t *testing.T) {
			tenant, w := start(t, armsim.Instant())
			config, _ := readerList(span(0, c.length), c.more...)
			w.Write(config)
			w.Apply()

			config, want := readerList(span(1, c.length), c.more...)
			w.Write(config)
			allowWarningsOfGivingUp(w)
			if first := w.TryApply().ExpectWarning("for_each", "moved"); c.length > 10 && !first.Process.Success() {
				w.Apply()
			} else {
				first.ExpectSuccess()
			}
			expectRoleAssignments(t, tenant, want...)
			expectStateMatches(t, tenant, w)
			w.Plan().ExpectEmpty()
		})
	}
}

func TestSwappedRoleAssignmentsAreNeverMissing(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	config := func(a, b int) string {
		return assignment("a", subscription, "Reader", principal(a), `description = "A"`) + assignment("b", subscription, "Reader", principal(b), `description = "B"`)
	}
	w.Write(config(0, 1))
	w.Apply()
	tenant.ResetLog()

	w.Write(config(1, 0))
	allowWarningsOfGivingUp(w)
	w.Apply()
	expectHistory(t, tenant)
	expectStateMatches(t, tenant, w)
	if got, _ := tenant.RoleAssignment(w.State()[address("a")].Text("id")); got.Description != "A" || got.PrincipalID != principal(1) {
		t.Errorf("a holds %+v", got)
	}
}

func TestARenamedKeyLeavesExactlyItsRoleAssignmentInEitherOrder(t *testing.T) {
	// The gate is a role assignment whose write the simulator holds back, and on which the late resource depends.
	t.Run("the delete runs first", func(t *testing.T) {
		tenant, w := start(t, armsim.Instant())
		w.Write(assignment("old", subscription, "Reader", principal(0)))
		w.Apply()
		deleted := make(chan struct{})
		tenant.Inject(armsim.Fault{Method: http.MethodDelete, Times: 1, After: func(armsim.Request) { close(deleted) }})
		tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, Before: func(armsim.Request) { <-deleted }})

		w.Write(assignment("gate", subscription, "Reader", principal(1)) + assignment("new", subscription, "Reader", principal(0), "depends_on = [azscope_role_assignment.gate]"))
		allowWarningsOfGivingUp(w)
		w.Apply()
		expectRoleAssignments(t, tenant, reader(0), reader(1))
		expectStateMatches(t, tenant, w)
	})
	t.Run("the create runs first", func(t *testing.T) {
		tenant, w := start(t, armsim.Instant())
		w.Write(assignment("old", subscription, "Reader", principal(0)) + assignment("gate", subscription, "Reader", principal(1), "depends_on = [azscope_role_assignment.old]"))
		w.Apply()
		tenant.ResetLog()
		refused := make(chan struct{})
		tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 1, After: func(armsim.Request) { close(refused) }})
		tenant.Inject(armsim.Fault{Method: http.MethodDelete, Times: 1, Before: func(armsim.Request) { <-refused }})

		w.Write(assignment("new", subscription, "Reader", principal(0)))
		w.Apply().ExpectWarning("This plan passes")
		expectHistory(t, tenant, "-"+reader(1))
		expectStateMatches(t, tenant, w)
	})
}

func TestAFailedHolderDoesNotLaterDeleteWhatItPassedOn(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(assignment("a", subscription, "Reader", principal(0)))
	w.Apply()
	tenant.ResetLog()

	taken := make(chan struct{})
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: tenant.RoleAssignments()[0].Name, Times: 1, After: func(armsim.Request) { close(taken) }})
	refusal := refusePuts(principal(1))
	refusal.Before = func(armsim.Request) { <-taken }
	tenant.Inject(refusal)
	w.Write(assignment("a", subscription, "Reader", principal(1)) + assignment("b", subscription, "Reader", principal(0)))
	allowWarningsOfGivingUp(w)
	w.TryApply().ExpectError(address("a"), "RoleAssignmentLimitExceeded")

	tenant.ClearFaults()
	w.Apply("-refresh=false")
	expectHistory(t, tenant, "+"+reader(1))
	expectStateMatches(t, tenant, w)
}

func TestARoleAssignmentThatNobodyReleasesIsLeftAlone(t *testing.T) {
	tenant, w := start(t, armsim.Behaviour{RoleGuesses: armsim.RoleGuesses{ConflictOmitsRoleAssignmentID: true, RoleAssignmentRoleChangeIgnored: true}})
	w.Write(assignment("moving", subscription, "Reader", principal(20), impatient))
	w.Apply()
	var foreign []armsim.RoleAssignment
	for n := range 13 {
		foreign = append(foreign, tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: subscription, RoleID: armsim.ReaderRole, PrincipalID: principal(n), Description: "Theirs"}))
	}
	tenant.ResetLog()

	list, _ := readerList(span(0, 10), impatient)
	w.Write(list + assignment("moving", subscription, "Reader", principal(20), impatient))
	w.TryApply().ExpectError(address("list[3]"), "import {", "to = azscope_role_assignment.", fmt.Sprintf("id = %q", foreign[3].ID()))

	w.Write(assignment("moving", subscription, "Reader", principal(10), impatient) +
		assignment("named", subscription, "Reader", principal(11), fmt.Sprintf("name = %q", foreign[11].Name), impatient) +
		assignment("clash", subscription, "Contributor", principal(12), fmt.Sprintf("name = %q", foreign[12].Name), impatient) +
		assignment("twin", group, "Reader", principal(0), "count = 2", impatient))
	w.TryApply().ExpectError(address("moving"), foreign[10].ID()).ExpectError(address("named"), "import {", foreign[11].ID()).
		ExpectError(address("clash"), "another role assignment has that name").ExpectError(address("twin"), "Remove one of the two")
	expectHistory(t, tenant, "+"+access(group, armsim.ReaderRole, principal(0)))
	for _, g := range foreign {
		if got, _ := tenant.RoleAssignment(g.Name); got.Description != "Theirs" {
			t.Errorf("%s was written to", g.Name)
		}
	}
	w.ExpectAttributes(address("moving"), map[string]string{"principal_id": principal(20)})

	tenant.ResetLog()
	w.Write(assignment("imported", subscription, "reader", principal(3), `description = "Theirs"`) +
		fmt.Sprintf("import {\n to = %s\n id = %q\n}", address("imported"), foreign[3].ID()))
	w.Apply("-target=" + address("imported")).ExpectEmpty()
	acctest.ExpectNoWrites(t, tenant)
}
