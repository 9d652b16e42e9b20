package provider_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/acctest"
	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
)

const twoPlacements = `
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
}`+twoPlacements, armsim.ClientSecret)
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
provider "azscope" { client_secret = terraform_data.secret.output }`+twoPlacements, armsim.ClientSecret)
	w.Plan()
	if requests := tenant.Requests(); len(requests) > 0 {
		t.Errorf("the plan sent %v", requests)
	}
	w.Apply()
}

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for variable, test := range map[string]struct{ value, want string }{
		"ARM_METADATA_HOSTNAME":    {"http://management.example.test", "loopback address only"},
		"ARM_ENVIRONMENT":          {"germany", "use public, usgovernment or china"},
		"ARM_USE_CLI":              {"maybe", "neither true nor false"},
		"ARM_SUBSCRIPTION_ID":      {"production", "production"},
		"ARM_PARTNER_ID":           {"x\r\nHeader: y", "GUID"},
		"ARM_AUXILIARY_TENANT_IDS": {"a;b;c;d", "at most three"},
	} {
		_, err := provider.NewClient(func(name string) string { return map[string]string{variable: test.value}[name] })
		if err == nil || !strings.Contains(err.Error(), variable) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s=%q gave %v, want %q", variable, test.value, err, test.want)
		}
	}
}

func TestWrongCredentialsAreTriedOnceAndNotQuoted(t *testing.T) {
	tenant := tenantWithGroupA(t)
	const secret = "wrong~secret/with+signs"
	tenant.Inject(armsim.Fault{Kind: armsim.SignIn, Status: 400, Body: "bad request: " + secret + " in client_secret=wrong~secret%2Fwith%2Bsigns"})
	w := acctest.NewWorkspace(t, withoutSecret(tenant, acctest.Env{"ARM_CLIENT_SECRET": secret}), acctest.Options{})
	w.Write(twoPlacements)
	result := w.TryApply().ExpectError("signing in", "bad request: (hidden) in client_secret=(hidden)")
	if signIns := len(requestsOfKind(tenant, armsim.SignIn)); signIns != 2 || strings.Contains(result.Output, "wrong~secret") {
		t.Errorf("signed in %d times, want once for the plan and once for the apply:\n%s", signIns, result.Output)
	}
}

func TestNoSecretReachesATraceLogOrState(t *testing.T) {
	tenant := tenantWithGroupA(t)
	env := withoutSecret(tenant, acctest.Env{"TF_LOG": "TRACE", "TF_LOG_PATH": "trace.log", "ARM_AUXILIARY_TENANT_IDS": armsim.AuxiliaryTenantID})
	w := acctest.NewWorkspace(t, env, acctest.Options{Installed: true})
	w.WriteFile("bundle.pfx", string(trustedBundle(tenant)))
	tenant.Inject(armsim.Fault{Method: "PUT", Times: 1, Status: 401})
	w.Write(`
provider "azscope" { client_secret = %q }
provider "azscope" {
  alias              = "pipeline"
  use_oidc           = true
  oidc_request_url   = %q
  oidc_request_token = %q
}
provider "azscope" {
  alias                       = "certificate"
  client_certificate_path     = "bundle.pfx"
  client_certificate_password = %q
}
data "azscope_client_config" "pipeline" { provider = azscope.pipeline }
data "azscope_client_config" "certificate" { provider = azscope.certificate }
`+twoPlacements, armsim.ClientSecret, tenant.URL()+armsim.GitHubIDTokenPath, armsim.IDTokenRequestToken, certificatePassword)
	written := w.Apply().Output + w.ReadFile("trace.log") + w.ReadFile("terraform.tfstate")
	if !strings.Contains(written, "PUT /providers/Microsoft.Management/managementGroups/A/subscriptions/") {
		t.Fatal("the log lacks the provider's own lines")
	}

	secrets := []string{armsim.ClientSecret, armsim.IDTokenRequestToken, armsim.IDToken, certificatePassword}
	for _, request := range requestsOfKind(tenant, armsim.ResourceManager) {
		for _, header := range []string{"Authorization", "X-Ms-Authorization-Auxiliary"} {
			secrets = append(secrets, strings.TrimPrefix(request.Header.Get(header), "Bearer "))
		}
	}
	for _, secret := range secrets {
		if strings.Contains(written, secret) {
			t.Errorf("%q was written", secret)
		}
	}
}
