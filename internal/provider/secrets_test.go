package provider_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestWrongCredentialsAreTriedOnceAndNotQuoted(t *testing.T) {
	tenant := tenantWithGroupA(t)
	const secret = "wrong~secret/with+signs"
	tenant.Inject(armsim.Fault{Kind: armsim.SignIn, Status: 400, Body: "bad request: " + secret + " in client_secret=wrong~secret%2Fwith%2Bsigns"})
	w := acctest.NewWorkspace(t, withoutSecret(tenant, acctest.Env{"ARM_CLIENT_SECRET": secret}), acctest.Options{})
	w.Write(twoAssociations)
	result := w.TryApply().ExpectError("signing in", "bad request: (hidden) in client_secret=(hidden)")
	if signIns := len(requestsOfKind(tenant, armsim.SignIn)); signIns != 2 || strings.Contains(result.Output, "wrong~secret") {
		t.Errorf("signed in %d times, want once for the plan and once for the apply:\n%s", signIns, result.Output)
	}
}

func TestARefusalThatQuotesAnyCredentialHidesIt(t *testing.T) {
	tenant := tenantWithGroupA(t)
	const secret = "quoted-back"
	tenant.Inject(armsim.Fault{Kind: armsim.SignIn, Status: 400, Body: "refused " + secret + " and " + certificatePassword})
	for hidden, variables := range map[string][]acctest.Env{
		secret: {
			{"ARM_USE_OIDC": "true", "ARM_OIDC_TOKEN": secret},
			{"ARM_USE_OIDC": "true", "ARM_OIDC_TOKEN_FILE_PATH": fileHolding(t, secret+"\n")},
			{"ARM_USE_OIDC": "true", "ARM_OIDC_REQUEST_URL": tenant.URL() + armsim.GitHubIDTokenPath, "ARM_OIDC_REQUEST_TOKEN": secret},
			{"ARM_CLIENT_SECRET_FILE_PATH": fileHolding(t, secret)},
		},
		certificatePassword: {
			{"ARM_CLIENT_CERTIFICATE_PATH": fileHolding(t, string(trustedBundle(tenant))), "ARM_CLIENT_CERTIFICATE_PASSWORD": certificatePassword},
		},
	} {
		for _, env := range variables {
			if err := readRoot(t, withoutSecret(tenant, env)); err == nil || !strings.Contains(err.Error(), "(hidden)") || strings.Contains(err.Error(), hidden) {
				t.Errorf("with %v, got %v", env, err)
			}
		}
	}
}

func TestNoSecretReachesATraceLogOrState(t *testing.T) {
	tenant := tenantWithGroupA(t)
	env := withoutSecret(tenant, acctest.Env{"TF_LOG": "TRACE", "TF_LOG_PATH": "trace.log", "ARM_AUXILIARY_TENANT_IDS": armsim.AuxiliaryTenantID})
	w := acctest.NewWorkspace(t, env, acctest.Options{Installed: true})
	bundle := base64.StdEncoding.EncodeToString(trustedBundle(tenant))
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
  client_certificate          = %q
  client_certificate_password = %q
}
provider "azscope" {
  alias      = "token"
  use_oidc   = true
  oidc_token = %q
}
data "azscope_role_definition" "token" {
  provider = azscope.token
  name     = "Reader"
}
data "azscope_policy_definition" "certificate" {
  provider     = azscope.certificate
  display_name = "Allowed locations"
}
data "azscope_client_config" "pipeline" { provider = azscope.pipeline }
`+twoAssociations, armsim.ClientSecret, tenant.URL()+armsim.GitHubIDTokenPath, armsim.IDTokenRequestToken, bundle, certificatePassword, armsim.IDToken)
	written := w.Apply().Output + w.ReadFile("trace.log") + w.ReadFile("terraform.tfstate")
	if !strings.Contains(written, "PUT /providers/Microsoft.Management/managementGroups/A/subscriptions/") {
		t.Fatal("the log lacks the provider's own lines")
	}

	secrets := []string{armsim.ClientSecret, armsim.IDTokenRequestToken, armsim.IDToken, bundle, certificatePassword}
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
