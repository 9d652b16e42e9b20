package rbac_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	bindingAddress = "azscope_role_binding.this"
	exclusive      = "exclusive = true"
)

var bindingUpdated = map[string]string{bindingAddress: "update"}

// bindingOf writes a role binding. A role that holds a "=" is a whole argument, and any other is a name.
func bindingOf(name, scope, role, principals string, more ...string) string {
	if !strings.Contains(role, "=") {
		role = fmt.Sprintf("role_definition_name = %q", role)
	}
	return fmt.Sprintf("resource \"azscope_role_binding\" %q {\n scope = %q\n %s\n principal_ids = %s\n %s\n}\n", name, scope, role, principals, strings.Join(more, "\n"))
}

// readers is a binding of Reader at the subscription.
func readers(principals string, more ...string) string {
	return bindingOf("this", subscription, "Reader", principals, more...)
}

func users(numbers ...int) string {
	ids := []string{}
	for _, n := range numbers {
		ids = append(ids, principal(n))
	}
	encoded, _ := json.Marshal(ids)
	return string(encoded)
}

func upTo(count int) (numbers []int) {
	for n := range count {
		numbers = append(numbers, n)
	}
	return numbers
}

func expectReaders(t *testing.T, tenant *armsim.Tenant, numbers ...int) {
	t.Helper()
	var want []string
	for _, n := range numbers {
		want = append(want, reader(n))
	}
	expectRoleAssignments(t, tenant, want...)
}

func addReader(tenant *armsim.Tenant, n int) armsim.RoleAssignment {
	return tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: subscription, RoleID: armsim.ReaderRole, PrincipalID: principal(n)})
}

// expectBindingHoldsAll fails the test unless the binding's state has exactly the tenant's role assignments.
func expectBindingHoldsAll(t *testing.T, tenant *armsim.Tenant, w *acctest.Workspace) {
	t.Helper()
	var byPrincipal map[string]string
	var recorded, principals, existing []string
	state := w.State()[bindingAddress]
	for name, into := range map[string]any{"role_assignment_ids": &byPrincipal, "leftover_ids": &recorded, "principal_ids": &principals} {
		if err := json.Unmarshal(state.Attributes[name], into); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	for _, id := range principals {
		recorded = append(recorded, byPrincipal[strings.ToLower(id)])
	}
	for _, a := range tenant.RoleAssignments() {
		existing = append(existing, a.ID())
	}
	slices.Sort(recorded)
	if slices.Sort(existing); !slices.Equal(recorded, existing) || len(byPrincipal) != len(principals) {
		t.Errorf("state holds\n%s\nbut the tenant\n%s", strings.Join(recorded, "\n"), strings.Join(existing, "\n"))
	}
}

// expectWrites checks that there were this many PUTs, and only then this many DELETEs.
func expectWrites(t *testing.T, tenant *armsim.Tenant, puts, deletes int) {
	t.Helper()
	var got []string
	for _, write := range tenant.Writes() {
		got = append(got, write.Method)
	}
	if want := append(slices.Repeat([]string{http.MethodPut}, puts), slices.Repeat([]string{http.MethodDelete}, deletes)...); !slices.Equal(got, want) {
		t.Errorf("the writes were %v, want %v", got, want)
	}
	tenant.ResetLog()
}

func TestABindingWritesExactlyTheDifference(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(readers(users(upTo(30)...)))
	w.Apply()
	expectWrites(t, tenant, 30, 0)
	w.ExpectAttributes(bindingAddress, map[string]string{"id": subscription + "|" + armsim.ReaderRole, "role_definition_id": subscription + definitions + armsim.ReaderRole})

	shuffled := upTo(30)
	slices.Reverse(shuffled)
	w.Write(bindingOf("this", strings.ToUpper(subscription)+"/", roleID(armsim.ReaderRole), strings.ToUpper(users(shuffled...)), "exclusive = false"))
	w.Plan().ExpectEmpty()
	if reads := len(tenant.Reads()); reads > 2 {
		t.Errorf("an unchanged plan made %d reads, want one listing and the role", reads)
	}

	changed := slices.Concat(upTo(30)[2:], []int{40, 41, 42})
	w.Write(readers(strings.ToUpper(users(changed...))))
	shown := w.Run("plan").Output
	if strings.Contains(strings.ToLower(shown), principal(7)) || !strings.Contains(shown, "- \""+principal(0)) {
		t.Errorf("the plan should show only those who join or leave:\n%s", shown)
	}
	w.Apply().ExpectChanges(bindingUpdated)
	expectWrites(t, tenant, 3, 2)
	expectReaders(t, tenant, changed...)
	expectBindingHoldsAll(t, tenant, w)

	w.Write(readers("[]"))
	w.Apply()
	expectWrites(t, tenant, 0, len(changed))
	w.Plan().ExpectEmpty()
}

func TestABindingWritesSeveralAtATime(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	var arrived sync.WaitGroup
	arrived.Add(5)
	// No answer is sent until five writes are under way, so one at a time would run into the timeout.
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Times: 5, After: func(armsim.Request) { arrived.Done(); arrived.Wait() }})
	w.Write(readers(users(upTo(5)...), `timeouts { create = "1m" }`))
	w.Apply()
}

func TestABindingChangesItsRoleAndScopeWithNoGapOnHostile(t *testing.T) {
	tenant, w := start(t, armsim.Hostile())
	w.Write(readers(users(upTo(7)...)))
	w.Apply()
	tenant.ResetLog()
	w.Write(bindingOf("this", group, "Contributor", users(upTo(8)[1:]...), `description = "Moved"`))
	w.Apply().ExpectChanges(bindingUpdated)
	history := tenant.RoleAssignmentHistory()
	for i, event := range history {
		if event.Deleted != (i >= 7) || len(history) != 14 {
			t.Fatalf("want seven creates and then seven deletes: %+v", history)
		}
	}
	expectBindingHoldsAll(t, tenant, w)
	w.ExpectAttributes(bindingAddress, map[string]string{"id": group + "|" + armsim.ContributorRole})
	tenant.Settle()
	w.Plan().ExpectEmpty()
	w.Apply("-destroy")
	expectRoleAssignments(t, tenant)
}

func TestABindingsPrincipalsMayBeUnknown(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	config := func(round int, late string) string {
		return later("late", late, round) + readers(fmt.Sprintf("[%q, terraform_data.late.output]", strings.ToUpper(principal(0))))
	}
	w.Write(config(1, principal(1)))
	w.Apply()
	expectWrites(t, tenant, 2, 0)

	w.Write(config(2, strings.ToUpper(principal(1))))
	w.Apply()
	expectWrites(t, tenant, 0, 0)

	w.Write(config(3, principal(2)))
	w.Apply()
	expectWrites(t, tenant, 1, 1)

	w.Write(later("late", principal(0)+","+principal(3), 4) + readers(`split(",", terraform_data.late.output)`))
	w.Apply("-replace=" + bindingAddress).ExpectWarning("Kept")
	expectWrites(t, tenant, 1, 1)
	expectReaders(t, tenant, 0, 3)
	expectBindingHoldsAll(t, tenant, w)
}

func TestABindingOnAFileShareGivesSMBAccess(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	const role = "Storage File Data SMB Share Reader"
	w.Write(bindingOf("this", fileService+"/shares/reports", role, users(0, 1)))
	w.Apply()
	for n := range 2 {
		if !tenant.HasSMBAccess(principal(n), fileService+"/shares/reports") {
			t.Errorf("principal %d cannot read the share", n)
		}
	}
	w.Write(bindingOf("this", fileService+"/fileshares/reports", role, users(0, 1)))
	w.Plan().ExpectEmpty()
}

func TestABindingShowsAndMendsDriftInOneAssignment(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	const condition = "@Resource[Microsoft.Storage/storageAccounts:name] StringEquals 'reports'"
	config := readers(users(0, 1, 2), `description = "Audit"`, fmt.Sprintf("condition = %q", condition))
	w.Write(config)
	w.Apply()
	all := tenant.RoleAssignments()
	all[0].Condition, all[0].ConditionVersion = "", ""
	tenant.AddRoleAssignment(all[0])
	tenant.RemoveRoleAssignment(all[1].Name)
	w.Plan().ExpectWarning("Azure does not show", all[1].PrincipalID)

	w.LeaveLagWindows()
	w.Apply("-refresh-only") // State that has recorded the drift must still differ from the configuration.
	tenant.ResetLog()
	w.Apply().ExpectChanges(bindingUpdated)
	expectWrites(t, tenant, 2, 0)
	for _, a := range tenant.RoleAssignments() {
		if a.Description != "Audit" || a.Condition != condition || a.ConditionVersion != "2.0" {
			t.Errorf("%+v does not have the binding's description and condition", a)
		}
	}

	w.Write(readers(users(0, 1, 2)))
	w.Plan("-out=saved")
	all[2].Description = "Theirs"
	tenant.AddRoleAssignment(all[2])
	w.Run("apply", "-json", "saved").ExpectError("changed since the plan was made")
	w.Apply()
	w.Plan().ExpectEmpty()
}

func TestABindingNeverWritesTheMarkForTermsThatVary(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	ignoring := "lifecycle { ignore_changes = [description, condition] }"
	w.Write(readers(users(0, 1), ignoring))
	w.Apply()
	own := tenant.RoleAssignments()[0]
	own.Description = "Theirs"
	tenant.AddRoleAssignment(own)
	w.LeaveLagWindows()
	tenant.ResetLog()
	w.Write(readers(users(0, 1, 2), ignoring))
	w.Apply()
	if writes := tenant.Writes(); len(writes) != 1 || strings.Contains(writes[0].Body, "description") {
		t.Errorf("want one create with no description: %+v", writes)
	}

	own.Condition, own.ConditionVersion = "@Resource[x] StringEquals 'y'", "2.0"
	tenant.AddRoleAssignment(own)
	w.LeaveLagWindows()
	w.Write(readers(users(0, 1, 2, 3), ignoring))
	w.TryApply().ExpectError("different conditions")
}

func TestABindingComesBackWithItsReplacedScope(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	config := func(round int) string {
		return later("group", group, round) + bindingOf("this", "${terraform_data.group.output}", "Reader", users(0, 1))
	}
	w.Write(config(1))
	w.Apply()
	w.Write(config(2))
	w.Plan("-out=saved")
	for _, a := range tenant.RoleAssignments() {
		tenant.RemoveRoleAssignment(a.Name)
	}
	w.Run("apply", "-json", "saved").ExpectSuccess().ExpectWarning("is missing")
	expectRoleAssignments(t, tenant, access(group, armsim.ReaderRole, principal(0)), access(group, armsim.ReaderRole, principal(1)))
	expectBindingHoldsAll(t, tenant, w)
}

func TestABindingLeavesStateOnlyWhenItsScopeIsGone(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(bindingOf("this", group, "Reader", users(0)))
	w.Apply()
	w.DateWritesBack(time.Hour)
	tenant.Inject(armsim.Fault{Path: "roleAssignments", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	w.Plan().ExpectEmpty().ExpectWarning("Cannot read", "binding")
	tenant.ClearFaults()
	tenant.Inject(armsim.Fault{Path: "roleAssignments", Status: http.StatusNotFound, Body: "<html>"})
	w.TryPlan().ExpectError("proxy")
	tenant.ClearFaults()
	tenant.RemoveScope(group)
	w.Plan().ExpectChanges(map[string]string{bindingAddress: "create"}).ExpectWarning("rg-files, which does not exist")
}
