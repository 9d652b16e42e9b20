package provider_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// These are what SDKv2 would do by itself, on paths where the protocol package stands in for it.

const readerRole = `
resource "azscope_role_definition" "this" {
  name  = "Looker"
  scope = "/subscriptions/` + armsim.DefaultSubscription + `"
  permissions { actions = ["*/read"%s] }
  timeouts { read = "2s" }
}`

func appliedRole(t *testing.T) (*armsim.Tenant, *acctest.Workspace) {
	t.Helper()
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(readerRole, "")
	w.Apply()
	return tenant, w
}

func TestARefreshObeysItsTimeout(t *testing.T) {
	tenant, w := appliedRole(t)
	tenant.Inject(armsim.Fault{Method: http.MethodGet, Path: "roleDefinitions", Times: 1, Status: http.StatusTooManyRequests, RetryAfter: "30"})
	w.TryPlan().ExpectError("timed out")
}

func TestANullElementIsAnErrorOfThePlan(t *testing.T) {
	_, w := appliedRole(t)
	w.Write(readerRole, ", null")
	w.TryPlan().ExpectError("Null value found in list")
}

func TestStateOpensWithAnAttributeThatABlockNoLongerHas(t *testing.T) {
	_, w := appliedRole(t)
	state := w.ReadFile("terraform.tfstate")
	if !strings.Contains(state, `"actions":`) {
		t.Fatalf("state has no actions:\n%s", state)
	}
	w.WriteFile("terraform.tfstate", strings.Replace(state, `"actions":`, `"retired": "x", "actions":`, 1))
	w.Plan("-refresh=false").ExpectEmpty()
}
