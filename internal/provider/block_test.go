package provider_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const twoAssociations = `
resource "azscope_management_group_subscription_association" "this" {
  count               = 2
  management_group_id = "A"
  subscription_id     = "0000000${count.index}-5ab5-4c00-8000-00000000abcd"
}`

func tenantWithGroupA(t *testing.T) *armsim.Tenant {
	t.Helper()
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	tenant.AddGroup("A", "")
	return tenant
}

func TestABlockCopiedFromAzurermWinsOverTheEnvironment(t *testing.T) {
	tenant := tenantWithGroupA(t)
	w := acctest.NewWorkspace(t, withoutSecret(tenant, acctest.Env{"ARM_CLIENT_SECRET": "stale", "ARM_SUBSCRIPTION_ID": ""}), acctest.Options{})
	w.Write(`
provider "azscope" {
  client_secret                   = %q
  partner_id                      = "11111111-2222-4333-8444-555555555555"
  resource_provider_registrations = "none"
  resource_providers_to_register  = ["Microsoft.Web"]
  storage_use_azuread             = true
  disable_terraform_partner_id    = true

  features {
    key_vault { purge_soft_delete_on_destroy = false }
    resource_group { prevent_deletion_if_contains_resources = true }
  }
}`+twoAssociations, armsim.ClientSecret)
	w.Apply().ExpectNoWarning()

	first, second := tenant.Writes()[0].Header, tenant.Writes()[1].Header
	if agent := first.Get("User-Agent"); !strings.Contains(agent, "terraform-provider-azscope/") || !strings.HasSuffix(agent, " pid-11111111-2222-4333-8444-555555555555") {
		t.Errorf("the user agent is %q", agent)
	}
	if id := first.Get("X-Ms-Correlation-Request-Id"); id == "" || id != second.Get("X-Ms-Correlation-Request-Id") {
		t.Error("the run's writes do not share a correlation ID")
	}
}

func TestAnUnknownIdentityIsNotReplacedByTheEnvironments(t *testing.T) {
	tenant := tenantWithGroupA(t)
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(`
resource "terraform_data" "secret" { input = %q }
provider "azscope" { client_secret = terraform_data.secret.output }`+twoAssociations, armsim.ClientSecret)
	w.Plan()
	if requests := tenant.Requests(); len(requests) > 0 {
		t.Errorf("the plan sent %v", requests)
	}
	w.Apply()
}

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for variable, test := range map[string]struct{ value, want string }{
		"ARM_METADATA_HOSTNAME": {"http://management.example.test", "loopback address only"},
		"ARM_ENVIRONMENT":       {"germany", "use public, usgovernment or china"},
		"ARM_USE_CLI":           {"maybe", "neither true nor false"},
		"ARM_SUBSCRIPTION_ID":   {"production", "production"},
	} {
		_, err := provider.NewClient(func(name string) string { return map[string]string{variable: test.value}[name] })
		if err == nil || !strings.Contains(err.Error(), variable) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s=%q gave %v, want %q", variable, test.value, err, test.want)
		}
	}
}

func TestSettingsThatAzureIsNotKnownToRefuseOnlyWarn(t *testing.T) {
	tenant := tenantWithGroupA(t)
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Env["ARM_PARTNER_ID"], w.Env["ARM_AUXILIARY_TENANT_IDS"] = "not a GUID", strings.Repeat(armsim.AuxiliaryTenantID+";", 4)
	w.Write(`data "azscope_management_group" "a" { name = "A" }`)
	w.Plan().ExpectWarning("ARM_PARTNER_ID", "left out").ExpectWarning("ARM_AUXILIARY_TENANT_IDS", "more than three")
	for _, request := range requestsOfKind(tenant, armsim.ResourceManager) {
		if agent := request.Header.Get("User-Agent"); strings.Contains(agent, "pid-") {
			t.Errorf("the user agent is %q", agent)
		}
	}
}
