package rbac_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	subscription = "/subscriptions/" + armsim.DefaultSubscription
	group        = subscription + "/resourceGroups/rg-files"
	fileService  = group + "/providers/Microsoft.Storage/storageAccounts/files/fileServices/default"
	definitions  = "/providers/Microsoft.Authorization/roleDefinitions/"
	assignments  = "/providers/Microsoft.Authorization/roleAssignments/"

	// impatient keeps the waits for lag, which take half of a timeout, short.
	impatient = "timeouts {\n create = \"6s\"\n update = \"6s\"\n delete = \"6s\"\n}"
)

// principal names the nth of the users that start adds.
func principal(n int) string { return fmt.Sprintf("a0000000-0000-4000-8000-%012d", n) }

func guid(n int) string { return fmt.Sprintf("b0000000-0000-4000-8000-%012d", n) }

func addUsers(tenant *armsim.Tenant, count int) {
	for n := range count {
		tenant.AddPrincipal(armsim.Principal{ID: principal(n), Type: armsim.UserPrincipal})
	}
}

func start(t *testing.T, behaviour armsim.Behaviour) (*armsim.Tenant, *acctest.Workspace) {
	t.Helper()
	t.Parallel()
	tenant := acctest.Simulated(t, behaviour)
	addUsers(tenant, 60)
	return tenant, acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
}

// assignment writes a role assignment. A role that holds a "=" is a whole argument, and any other is a name.
func assignment(name, scope, role, principal string, more ...string) string {
	if !strings.Contains(role, "=") {
		role = fmt.Sprintf("role_definition_name = %q", role)
	}
	return fmt.Sprintf("resource \"azscope_role_assignment\" %q {\n scope = %q\n %s\n principal_id = %q\n %s\n}\n", name, scope, role, principal, strings.Join(more, "\n"))
}

func roleID(id string) string { return fmt.Sprintf("role_definition_id = %q", id) }

// later writes a value that ${terraform_data.<name>.output} makes unknown whenever the round changes.
func later(name, value string, round int) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n input = %q\n triggers_replace = %d\n}\n", name, value, round)
}

func address(name string) string { return "azscope_role_assignment." + name }

func access(scope, role, principal string) string {
	return strings.ToLower(scope + " " + role + " " + principal)
}

func reader(n int) string { return access(subscription, armsim.ReaderRole, principal(n)) }

// expectRoleAssignments fails the test unless the tenant holds exactly these, in the form of access.
func expectRoleAssignments(t *testing.T, tenant *armsim.Tenant, want ...string) {
	t.Helper()
	var got []string
	for _, g := range tenant.RoleAssignments() {
		got = append(got, access(g.Scope, g.RoleID, g.PrincipalID))
	}
	slices.Sort(got)
	if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("the tenant holds\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// expectStateMatches fails the test unless each of the tenant's role assignments is in state exactly once.
func expectStateMatches(t *testing.T, tenant *armsim.Tenant, w *acctest.Workspace) {
	t.Helper()
	var recorded, existing []string
	for address, instance := range w.State() {
		if strings.Contains(address, "_role_assignment.") {
			recorded = append(recorded, strings.ToLower(instance.Text("id")+" "+instance.Text("principal_id")))
		}
	}
	for _, g := range tenant.RoleAssignments() {
		existing = append(existing, strings.ToLower(g.ID()+" "+g.PrincipalID))
	}
	slices.Sort(recorded)
	if slices.Sort(existing); !slices.Equal(recorded, existing) {
		t.Errorf("state holds\n%s\nbut the tenant\n%s", strings.Join(recorded, "\n"), strings.Join(existing, "\n"))
	}
}

// expectHistory checks the role assignments created ("+") and deleted ("-") since the log was reset, in order.
func expectHistory(t *testing.T, tenant *armsim.Tenant, want ...string) {
	t.Helper()
	var got []string
	for _, event := range tenant.RoleAssignmentHistory() {
		sign := map[bool]string{false: "+", true: "-"}[event.Deleted]
		got = append(got, sign+access(event.RoleAssignment.Scope, event.RoleAssignment.RoleID, event.RoleAssignment.PrincipalID))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the role assignments changed by\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	tenant.ResetLog()
}

func countWrites(tenant *armsim.Tenant, method string) int {
	return len(slices.DeleteFunc(tenant.Writes(), func(r armsim.Request) bool { return r.Method != method }))
}

func refusePuts(match string) armsim.Fault {
	return armsim.Fault{
		Method: http.MethodPut, Match: func(r armsim.Request) bool { return strings.Contains(r.Body, match) },
		Status: http.StatusBadRequest, Code: "RoleAssignmentLimitExceeded", Message: "No more role assignments can be created.",
	}
}

func importBlock(to, id string) string {
	return fmt.Sprintf("import {\n to = %s\n id = %q\n}\n", to, id)
}

// givingUp are the warnings about a role assignment that a resource gives up. Terraform's order decides which a test sees.
var givingUp = []string{"own role assignment", "This plan passes", "leaves a gap in access", "Kept role assignment"}

func allowWarningsOfGivingUp(w *acctest.Workspace) {
	for _, text := range givingUp {
		w.AllowWarning(text)
	}
}
