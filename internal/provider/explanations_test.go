package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestOIDCWithNoTokenSaysWhatIsMissing(t *testing.T) {
	tenant := tenantWithGroupA(t)
	err := readRoot(t, withoutSecret(tenant, acctest.Env{"ARM_USE_OIDC": "true", "ARM_USE_CLI": "false"}))
	if said := fmt.Sprint(err); !strings.Contains(said, "use_oidc is set, but it lacks") || !strings.Contains(said, "id-token: write") || strings.Contains(said, "ARM_CLIENT_ID") {
		t.Errorf("signing in gave %v", err)
	}
	env := tenant.Env()
	env["ARM_USE_OIDC"] = "true"
	if err := readRoot(t, env); err != nil {
		t.Errorf("use_oidc stopped another way to sign in: %v", err)
	}
}

func TestATransferredSubscriptionSaysHowToLetGoOfIt(t *testing.T) {
	tenant := tenantWithGroupA(t)
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(`
resource "azscope_management_group_subscription_association" "this" {
  subscription_id     = %[1]q
  management_group_id = "A"
}
resource "azscope_management_lock" "this" {
  name       = "keep"
  scope      = %[1]q
  lock_level = "CanNotDelete"
}`, armsim.SubscriptionGUID(1))
	w.Apply()

	tenant.TransferSubscription(armsim.SubscriptionGUID(1))
	w.TryPlan().ExpectError("azscope_management_lock.this", "InvalidAuthenticationTokenTenant", "transferred", "terraform state rm").
		ExpectWarning("Cannot read the association", "transferred", "terraform state rm")
	w.Write("")
	w.Run("state", "rm", "azscope_management_lock.this", "azscope_management_group_subscription_association.this").ExpectSuccess()
	w.Plan().ExpectEmpty()
}

func TestDataSourcesThatAreReadAtApplyReturnTheirArgumentsAsGiven(t *testing.T) {
	tenant := tenantWithGroupA(t)
	if _, err := tenant.Do(armsim.CallerID, http.MethodPut, armsim.GroupID("A")+acctest.Authorization+"policySetDefinitions/Baseline", `{"properties":{"displayName":"Baseline",
		"policyDefinitions":[{"policyDefinitionId":"/providers/Microsoft.Authorization/policyDefinitions/b111d000-0000-4000-8000-000000000001"}]}}`); err != nil {
		t.Fatal(err)
	}
	subscription, group := "/subscriptions/"+armsim.DefaultSubscription, strings.ToLower(armsim.GroupID("A"))
	var config strings.Builder
	var references, want []string
	for source, arguments := range map[string]map[string]string{
		"management_group":      {"name": group},
		"role_definition":       {"name": "reader"},
		"policy_definition":     {"display_name": "allowed LOCATIONS"},
		"policy_set_definition": {"name": "baseline", "management_group_name": group},
		"resource_id":           {"parent_id": subscription + "/resourcegroups/rg/", "full_resource_type": "microsoft.network/virtualnetworks", "name": "hub"},
		"resource_group_id":     {"subscription_id": subscription, "name": "rg"},
		"subscription_id":       {"subscription_id": strings.ToUpper(armsim.DefaultSubscription)},
		"management_group_id":   {"name": group},
	} {
		fmt.Fprintf(&config, "data \"azscope_%s\" \"late\" {\n depends_on = [terraform_data.first]\n", source)
		for name, value := range arguments {
			fmt.Fprintf(&config, " %s = %q\n", name, value)
			references, want = append(references, fmt.Sprintf("data.azscope_%s.late.%s", source, name)), append(want, value)
		}
		config.WriteString("}\n")
	}
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(`%s
resource "terraform_data" "first" {}
resource "terraform_data" "dependant" { input = join(" | ", [%s]) }
output "arguments" { value = terraform_data.dependant.output }`, &config, strings.Join(references, ", "))
	w.Apply()
	if got, want := w.Output("arguments"), strings.Join(want, " | "); got != want {
		t.Errorf("the dependant got\n%s\nwant\n%s", got, want)
	}
}
