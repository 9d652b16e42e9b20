package provider_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const certificatePassword = " a password with spaces "

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileHolding(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "credential")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// trustedBundle makes a PKCS#12 bundle with which the default caller can sign in.
func trustedBundle(tenant *armsim.Tenant) []byte {
	key := must(rsa.GenerateKey(rand.Reader, 2048))
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour)}
	certificate := must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))))
	tenant.TrustCertificate(armsim.ClientID, certificate)
	return must(pkcs12.Modern.Encode(key, certificate, nil, certificatePassword))
}

// withoutSecret is the tenant's environment with no way to sign in but the given variables.
func withoutSecret(tenant *armsim.Tenant, variables acctest.Env) acctest.Env {
	env := tenant.Env()
	delete(env, "ARM_CLIENT_SECRET")
	maps.Copy(env, variables)
	return env
}

func readRoot(t *testing.T, env acctest.Env) error {
	t.Helper()
	_, err := hierarchy.For(acctest.Client(t, env)).Group(t.Context(), armsim.TenantID)
	return err
}

func requestsOfKind(tenant *armsim.Tenant, kind armsim.Kind) []armsim.Request {
	return slices.DeleteFunc(tenant.Requests(), func(r armsim.Request) bool { return r.Kind != kind })
}

func TestEachWayToSignIn(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	bundle := trustedBundle(tenant)
	for name, test := range map[string]struct {
		variables acctest.Env
		firstPath string
	}{
		"client secret": {acctest.Env{"ARM_CLIENT_SECRET": armsim.ClientSecret + "\n"}, "/oauth2/"},
		"files as Windows saves them": {acctest.Env{
			"ARM_CLIENT_ID": "", "ARM_CLIENT_ID_FILE_PATH": fileHolding(t, armsim.ClientID+"\r\n"), "ARM_CLIENT_SECRET_FILE_PATH": fileHolding(t, "\uFEFF"+armsim.ClientSecret+"\r\n"),
		}, "/oauth2/"},
		"certificate":      {acctest.Env{"ARM_CLIENT_CERTIFICATE": base64.StdEncoding.EncodeToString(bundle), "ARM_CLIENT_CERTIFICATE_PASSWORD": certificatePassword}, "/oauth2/"},
		"certificate file": {acctest.Env{"ARM_CLIENT_CERTIFICATE_PATH": fileHolding(t, string(bundle)), "ARM_CLIENT_CERTIFICATE_PASSWORD": certificatePassword}, "/oauth2/"},
		"ID token":         {acctest.Env{"ARM_USE_OIDC": "true", "ARM_OIDC_TOKEN": armsim.IDToken}, "/oauth2/"},
		"ID token file":    {acctest.Env{"ARM_USE_OIDC": "True", "ARM_OIDC_TOKEN_FILE_PATH": fileHolding(t, armsim.IDToken)}, "/oauth2/"},
		"GitHub Actions": {acctest.Env{
			"ARM_USE_OIDC": "1", "ACTIONS_ID_TOKEN_REQUEST_URL": tenant.URL() + armsim.GitHubIDTokenPath, "ACTIONS_ID_TOKEN_REQUEST_TOKEN": armsim.IDTokenRequestToken,
		}, armsim.GitHubIDTokenPath},
		"Azure DevOps": {acctest.Env{
			"ARM_USE_OIDC": "true", "SYSTEM_OIDCREQUESTURI": tenant.URL() + armsim.DevOpsIDTokenPath, "SYSTEM_ACCESSTOKEN": armsim.IDTokenRequestToken,
			"ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID": "connection",
		}, armsim.DevOpsIDTokenPath},
		"managed identity": {acctest.Env{"ARM_USE_MSI": "true", "ARM_MSI_ENDPOINT": tenant.URL() + armsim.ManagedIdentityPath, "ARM_TENANT_ID": ""}, armsim.ManagedIdentityPath},
		"AKS workload identity": {acctest.Env{
			"ARM_USE_AKS_WORKLOAD_IDENTITY": "true", "ARM_CLIENT_ID": "", "ARM_TENANT_ID": "",
			"AZURE_CLIENT_ID": armsim.ClientID, "AZURE_TENANT_ID": armsim.TenantID, "AZURE_FEDERATED_TOKEN_FILE": fileHolding(t, armsim.IDToken),
		}, "/oauth2/"},
	} {
		tenant.ResetLog()
		if err := readRoot(t, withoutSecret(tenant, test.variables)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if first := requestsOfKind(tenant, armsim.SignIn)[0]; !strings.Contains(first.Path, test.firstPath) {
			t.Errorf("%s: signed in through %s", name, first.Path)
		}
	}
}

func TestSigningInThroughTheAzureCLI(t *testing.T) {
	tenant := acctest.Simulated(t, armsim.Instant())
	folder := t.TempDir()
	standIn := fmt.Sprintf(`#!/bin/sh
case "$1 $2" in
  version*) echo '{"azure-cli":"2.70.0"}' ;;
  "account show") echo '{"id":"%s","tenantId":"%s","user":{"name":"someone","type":"user"}}' ;;
  "account get-access-token") echo '{"accessToken":"%s","tokenType":"Bearer"}' ;;
  *) exit 1 ;;
esac`, armsim.SubscriptionGUID(1), armsim.TenantID, tenant.Token(armsim.ClientID))
	if err := os.WriteFile(filepath.Join(folder, "az"), []byte(standIn), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)

	env := acctest.Env{"ARM_METADATA_HOSTNAME": tenant.URL()}
	if err := readRoot(t, env); err != nil {
		t.Fatal(err)
	}
	if got, err := acctest.Client(t, env).DefaultSubscription(t.Context()); string(got) != armsim.SubscriptionGUID(1) {
		t.Errorf("the default subscription is %q, %v; want the CLI's", got, err)
	}

	env["ARM_CLIENT_SECRET"] = armsim.ClientSecret
	if err := readRoot(t, env); err == nil || !strings.Contains(err.Error(), "needs both tenant_id and client_id") {
		t.Errorf("half-given credentials gave %v, want an error rather than the CLI's identity", err)
	}
}

func TestAuxiliaryTenantsGoWithEachRequest(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	env := tenant.Env()
	env["ARM_AUXILIARY_TENANT_IDS"] = armsim.AuxiliaryTenantID + ";"
	if err := readRoot(t, env); err != nil {
		t.Fatal(err)
	}
	header := tenant.Reads()[0].Header
	if auxiliary := header.Get("X-Ms-Authorization-Auxiliary"); !strings.HasPrefix(auxiliary, "Bearer ") || auxiliary == header.Get("Authorization") {
		t.Errorf("the auxiliary header is %q", auxiliary)
	}
}

func TestAnExpiredTokenIsRenewedFromTheRotatedFile(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	file := fileHolding(t, armsim.IDToken)
	tree := hierarchy.For(acctest.Client(t, withoutSecret(tenant, acctest.Env{"ARM_USE_OIDC": "true", "ARM_OIDC_TOKEN_FILE_PATH": file})))
	for range 2 {
		if _, err := tree.Group(t.Context(), armsim.TenantID); err != nil {
			t.Fatal(err)
		}
		tenant.ExpireTokens()
	}

	if err := os.WriteFile(file, []byte("rotated"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := tree.Group(t.Context(), armsim.TenantID)
	if signIns := requestsOfKind(tenant, armsim.SignIn); err == nil || len(signIns) != 3 || !strings.Contains(signIns[2].Body, "client_assertion=rotated") {
		t.Errorf("got %v after the sign-ins %v, want a third with the file's new content", err, signIns)
	}
}

func TestSignInProblemsNameTheirCause(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	for want, variables := range map[string]acctest.Env{
		"Run az login":                 {},
		"Invalid client secret":        {"ARM_CLIENT_SECRET": "wrong"},
		"from client_secret_file_path": {"ARM_CLIENT_SECRET_FILE_PATH": filepath.Join(t.TempDir(), "absent")},
		"give different values":        {"ARM_CLIENT_SECRET": "one", "ARM_CLIENT_SECRET_FILE_PATH": fileHolding(t, "another")},
		"a PKCS#12 bundle in base64":   {"ARM_CLIENT_CERTIFICATE": "-----BEGIN CERTIFICATE-----"},
	} {
		if err := readRoot(t, withoutSecret(tenant, variables)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
