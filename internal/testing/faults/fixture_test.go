package faults

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

var runs = flag.Int("runs", 1, "how many times to run each test that depends on Terraform's order")

// The management groups that every tenant starts with.
const (
	top   = "Top"
	other = "Other"
)

const (
	authorization = "/providers/Microsoft.Authorization"
	// builtInPolicy needs no parameter values and no identity.
	builtInPolicy = authorization + "/policyDefinitions/b111d000-0000-4000-8000-000000000001"
	auditRule     = `jsonencode({ if = { field = "type", equals = "x" }, then = { effect = "audit" } })`
	condition     = "@Resource[Microsoft.Storage/storageAccounts:name] StringEquals 'reports'"
)

// fixture is a tenant and a workspace that is signed in to it.
type fixture struct {
	*acctest.Workspace
	t      *testing.T
	tenant *armsim.Tenant
}

func start(t *testing.T, behaviour armsim.Behaviour) fixture {
	t.Helper()
	t.Parallel()
	tenant := acctest.Simulated(t, behaviour)
	tenant.AddGroup(top, "")
	tenant.AddGroup(other, top)
	return fixture{acctest.NewWorkspace(t, tenant.Env(), acctest.Options{}), t, tenant}
}

// inManyOrders runs a test as often as -runs says. Terraform picks a new order each time.
func inManyOrders(t *testing.T, test func(*testing.T)) {
	t.Helper()
	t.Parallel()
	for run := range *runs {
		t.Run(fmt.Sprint("run ", run+1), test)
	}
}

func principal(n int) string { return fmt.Sprintf("9a1d0000-0000-4000-8000-1%011d", n) }

// addPrincipals adds the directory groups principal(0) to principal(count-1).
func (f fixture) addPrincipals(count int) (ids []string) {
	for n := range count {
		f.tenant.AddPrincipal(armsim.Principal{ID: principal(n), Type: armsim.GroupPrincipal})
		ids = append(ids, principal(n))
	}
	return ids
}

// list writes strings as a Terraform list.
func list(items ...string) string {
	encoded, _ := json.Marshal(items) // Strings always encode.
	return string(encoded)
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// requests lists what the log holds with that method and with a path that holds the fragment, in any case.
func (f fixture) requests(method, fragment string) []armsim.Request {
	return slices.DeleteFunc(f.tenant.Requests(), func(r armsim.Request) bool {
		return r.Method != method || !strings.Contains(strings.ToLower(r.Path), strings.ToLower(fragment))
	})
}

// expectRefusal shows that a test met the trouble that it is about.
func (f fixture) expectRefusal(code string) {
	f.t.Helper()
	if !slices.ContainsFunc(f.tenant.Requests(), func(r armsim.Request) bool { return r.Code == code }) {
		f.t.Errorf("no request was refused with %s, so the test shows nothing", code)
	}
}

func (f fixture) expectNoAcceptedWrite() {
	f.t.Helper()
	for _, write := range f.tenant.Writes() {
		if write.Status < http.StatusBadRequest {
			f.t.Errorf("Azure accepted %s", write)
		}
	}
}

func (f fixture) addresses() []string { return slices.Sorted(maps.Keys(f.State())) }

func (f fixture) expectAddresses(want []string) {
	f.t.Helper()
	if got := f.addresses(); !slices.Equal(got, want) {
		f.t.Errorf("state holds %v, want %v", got, want)
	}
}

// principalsWith lists, sorted, who has a role at exactly that management group.
func (f fixture) principalsWith(role, group string) (ids []string) {
	for _, assignment := range f.tenant.RoleAssignmentsAt(armsim.GroupID(group)) {
		if assignment.RoleID == role && !assignment.Automatic {
			ids = append(ids, assignment.PrincipalID)
		}
	}
	slices.Sort(ids)
	return ids
}

func (f fixture) expectPrincipals(role, group string, want ...string) {
	f.t.Helper()
	if got, want := f.principalsWith(role, group), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		f.t.Errorf("role %s at %s is assigned to %v, want %v", role, group, got, want)
	}
}

// applyAtMostTwice allows a hand-over its one failed apply. It runs check after each, and returns the first.
func (f fixture) applyAtMostTwice(check func()) acctest.Result {
	f.t.Helper()
	first := f.TryApply()
	check()
	if !first.Process.Success() {
		f.t.Logf("the first apply gave %d errors", len(first.Errors))
		f.Apply()
		check()
	}
	return first
}

// allowWarningsOfGivingUp is for a test of what happens to a role assignment that a resource gives up, where Terraform's
// order decides which of these it sees.
func (f fixture) allowWarningsOfGivingUp() {
	for _, text := range []string{ownWarning, "This plan passes", "leaves a gap in access", "Kept role assignment"} {
		f.AllowWarning(text)
	}
}
