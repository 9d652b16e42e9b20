package provider_test

import (
	"net/http"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// arrival is closed when a request that the fault matches has taken effect.
func arrival(tenant *armsim.Tenant, fault armsim.Fault, hold <-chan struct{}) <-chan struct{} {
	arrived := make(chan struct{})
	announce := sync.OnceFunc(func() { close(arrived) })
	fault.After = func(armsim.Request) {
		announce()
		if hold != nil {
			<-hold
		}
	}
	tenant.Inject(fault)
	return arrived
}

// Each wait here would last an hour, so the test ends only if the interrupt ends them. The azure package's tests show
// how soon, on a fake clock.
func TestAnInterruptEndsEveryWaitAndKeepsWhatWasCreated(t *testing.T) {
	tenant := tenantWithGroupA(t)
	tenant.Adjust(func(b *armsim.Behaviour) { b.OperationTime = time.Hour })
	waits := []<-chan struct{}{
		arrival(tenant, armsim.Fault{Method: http.MethodGet, Path: "operationResults"}, nil),
		arrival(tenant, armsim.Fault{Method: http.MethodPut, Path: "policyDefinitions"}, t.Context().Done()),
		arrival(tenant, armsim.Fault{Method: http.MethodGet, Path: "A/subscriptions/", Skip: 1}, t.Context().Done()),
		arrival(tenant, armsim.Fault{Method: http.MethodPut, Path: "roleAssignments", Status: 429, RetryAfter: "3600"}, nil),
	}
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{Installed: true})
	w.Write(`
resource "azscope_management_group" "unfinished" { name = "Slow" }
resource "azscope_management_group_subscription_association" "unconfirmed" {
  management_group_id = "A"
  subscription_id     = %q
}
resource "azscope_policy_definition" "unanswered" {
  name                = "audit"
  display_name        = "Audit"
  mode                = "All"
  management_group_id = "A"
  policy_rule         = jsonencode({ if = { field = "type", equals = "x" }, then = { effect = "audit" } })
}
resource "azscope_role_assignment" "throttled" {
  scope                = "/subscriptions/%[1]s"
  role_definition_name = "Reader"
  principal_id         = %q
}`, armsim.DefaultSubscription, armsim.PrincipalID)
	running := w.Start("apply", "-json", "-auto-approve")
	for _, waiting := range waits {
		<-waiting
	}
	if err := running.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	running.Wait().AllowWarning("Could not read back")

	state := w.State()
	for address, kept := range map[string]bool{
		"azscope_management_group.unfinished":                           true,
		"azscope_management_group_subscription_association.unconfirmed": true,
		"azscope_policy_definition.unanswered":                          true,
		"azscope_role_assignment.throttled":                             false,
	} {
		if _, inState := state[address]; inState != kept {
			t.Errorf("%s is in state: %t", address, inState)
		}
	}
}

func TestAfterAKillTheNextRunRecoversOrPrintsTheImportBlock(t *testing.T) {
	tenant := tenantWithGroupA(t)
	killed := make(chan struct{})
	var committed []<-chan struct{}
	for _, path := range []string{"managementGroups/New", "A/subscriptions/", "policyDefinitions", "roleAssignments", "roleDefinitions"} {
		committed = append(committed, arrival(tenant, armsim.Fault{Method: http.MethodPut, Path: path, Times: 1}, killed))
	}
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(`
resource "azscope_management_group" "this" { name = "New" }
resource "azscope_management_group_subscription_association" "this" {
  management_group_id = "A"
  subscription_id     = %q
}
resource "azscope_policy_definition" "this" {
  name         = "audit"
  display_name = "Audit"
  mode         = "All"
  policy_rule  = jsonencode({ if = { field = "type", equals = "x" }, then = { effect = "audit" } })
}
resource "azscope_role_definition" "this" {
  name  = "Operator"
  scope = "/subscriptions/%[1]s"
  permissions { actions = ["*/read"] }
}
resource "azscope_role_assignment" "this" {
  scope                = "/subscriptions/%[1]s"
  role_definition_name = "Reader"
  principal_id         = %q
}`, armsim.DefaultSubscription, armsim.PrincipalID)
	running := w.Start("apply", "-json", "-auto-approve")
	for _, write := range committed {
		<-write
	}
	if err := running.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	running.Wait()
	close(killed)

	result := w.TryApply()
	for _, typeName := range []string{"azscope_management_group", "azscope_policy_definition", "azscope_role_definition", "azscope_role_assignment"} {
		result.ExpectError("import {", "to = "+typeName+".")
	}
	if _, recovered := w.State()["azscope_management_group_subscription_association.this"]; !recovered {
		t.Error("the association was not recovered")
	}
	if roles, grants := len(tenant.CustomRoles()), len(tenant.RoleAssignments()); roles != 1 || grants != 1 {
		t.Errorf("there are %d roles and %d grants, want one of each", roles, grants)
	}
}
