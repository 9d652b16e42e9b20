package rbac_test

import (
	"net/http"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestDataSources(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	custom := tenant.AddRole(armsim.Role{
		Name: "Ops' role", Description: "Operates", AssignableScopes: []string{subscription},
		Permissions: []armsim.Permission{{Actions: []string{"*/read"}, DataActions: []string{"Microsoft.Storage/*"}, Condition: "true", ConditionVersion: "2.0"}},
	})
	w.Write(`
data "azscope_client_config" "me" {}
data "azscope_role_definition" "built_in" { role_definition_id = %q }
data "azscope_role_definition" "custom" {
  name  = "ops' ROLE"
  scope = %q
}`, armsim.ReaderRole, group)
	w.Apply()
	w.ExpectAttributes("data.azscope_client_config.me", map[string]string{
		"tenant_id": armsim.TenantID, "object_id": armsim.CallerID, "client_id": armsim.ClientID, "subscription_id": armsim.DefaultSubscription,
	})
	w.ExpectAttributes("data.azscope_role_definition.built_in", map[string]string{
		"id": definitions + armsim.ReaderRole, "role_definition_id": armsim.ReaderRole, "name": "Reader", "type": "BuiltInRole", "assignable_scopes": `["/"]`,
	})
	w.ExpectAttributes("data.azscope_role_definition.custom", map[string]string{
		"id": subscription + definitions + custom.ID, "role_definition_id": subscription + definitions + custom.ID, "type": "CustomRole", "description": "Operates",
		"permissions": `[{"actions":["*/read"],"condition":"true","condition_version":"2.0","data_actions":["Microsoft.Storage/*"],"not_actions":[],"not_data_actions":[]}]`,
	})

	delete(w.Env, "ARM_SUBSCRIPTION_ID")
	w.Write(`
data "azscope_client_config" "me" {}
data "azscope_role_definition" "typo" {
  name = "Raeder"
  timeouts { read = "2s" }
}`)
	if result := w.TryPlan().ExpectError(`"Raeder"`, "- Reader"); len(result.Errors) != 1 {
		t.Errorf("the errors are %v", result.Errors)
	}
}

func TestADataSourceObeysItsTimeout(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.Inject(armsim.Fault{Method: http.MethodGet, Times: 1, Status: http.StatusTooManyRequests, RetryAfter: "30"})
	w.Write(`
data "azscope_role_definition" "slow" {
  name = "Reader"
  timeouts { read = "1s" }
}`)
	w.TryPlan().ExpectError("timed out")
}
