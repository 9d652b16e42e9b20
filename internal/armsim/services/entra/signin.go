package entra

import (
	"cmp"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

// The stand-ins for the services that give a workload its identity. Add a path to the tenant's URL.
const (
	// ManagedIdentityPath serves msi_endpoint. Without a client ID it signs in the default caller. It hands back the
	// same token until that expires.
	ManagedIdentityPath = "/metadata/identity/oauth2/token"
	// GitHubIDTokenPath and DevOpsIDTokenPath serve oidc_request_url. They exchange IDTokenRequestToken for a new ID
	// token, which starts with IDToken.
	GitHubIDTokenPath = "/github/id-token" //nolint:gosec // A path, not a credential.
	DevOpsIDTokenPath = "/devops/id-token" //nolint:gosec // A path, not a credential.
	// IDTokenRequestToken is the value for oidc_request_token.
	IDTokenRequestToken = "simulated-request-token" //nolint:gosec // It opens only the simulator.
	// IDToken is the federated assertion that every application trusts.
	IDToken = "simulated-id-token" //nolint:gosec // It opens only the simulator.
)

func (c *call) getMetadata() *arm.Reply {
	type authentication struct {
		LoginEndpoint    string   `json:"loginEndpoint"`
		Audiences        []string `json:"audiences"`
		Tenant           string   `json:"tenant"`
		IdentityProvider string   `json:"identityProvider"`
	}
	type cloud struct {
		Name            string            `json:"name"`
		ResourceManager string            `json:"resourceManager"`
		MicrosoftGraph  string            `json:"microsoftGraphResourceId"`
		Graph           string            `json:"graph"`
		Batch           string            `json:"batch"`
		Synapse         string            `json:"synapseAnalyticsResourceId"`
		Authentication  authentication    `json:"authentication"`
		Suffixes        map[string]string `json:"suffixes"`
	}
	suffixes := map[string]string{}
	for _, service := range []string{"storage", "keyVaultDns", "mhsmDns", "acrLoginServer", "synapseAnalytics"} {
		suffixes[service] = arm.Fold(service) + ".armsim.invalid"
	}
	own := c.Origin
	body := cloud{c.Behaviour.Cloud.String(), own, own, own, own, own, authentication{own, []string{own}, "common", "AAD"}, suffixes}
	if c.Query.Get("api-version") == "2022-09-01" {
		return arm.OK(body)
	}
	return arm.OK([]cloud{body})
}

func signInRefused(status int, code, format string, args ...any) *arm.Reply {
	return arm.Respond(status, map[string]string{"error": code, "error_description": fmt.Sprintf(format, args...)})
}

func (c *call) postToken() *arm.Reply {
	form, err := url.ParseQuery(c.Body)
	tenant, clientID := arm.Fold(c.Names["tenant"]), arm.Fold(form.Get("client_id"))
	caller, known := c.callers[clientID]
	assertion := form.Get("client_assertion")
	firstUse, federated := c.idTokens[assertion]
	switch {
	case err != nil || form.Get("grant_type") != "client_credentials":
		return signInRefused(http.StatusBadRequest, "unsupported_grant_type", "AADSTS70003: The grant type is not supported.")
	case tenant != arm.TenantID && tenant != AuxiliaryTenantID:
		return signInRefused(http.StatusBadRequest, "invalid_request", "AADSTS90002: Tenant '%s' not found.", tenant)
	case !known:
		return signInRefused(http.StatusBadRequest, "unauthorized_client", "AADSTS700016: Application with identifier '%s' was not found in the directory.", clientID)
	case assertion == "" && form.Get("client_secret") != caller.Secret:
		return signInRefused(http.StatusUnauthorized, "invalid_client", "AADSTS7000215: Invalid client secret provided for app '%s'.", clientID)
	case assertion != "" && !federated && !signedByAny(assertion, c.certificates[clientID]):
		return signInRefused(http.StatusUnauthorized, "invalid_client", "AADSTS700027: The client assertion matches no certificate or federated credential of app '%s'.", clientID)
	case federated && firstUse.IsZero():
		c.idTokens[assertion] = c.Now
	case federated && c.Behaviour.IDTokenLifetime > 0 && c.Now.Sub(firstUse) >= c.Behaviour.IDTokenLifetime:
		return signInRefused(http.StatusUnauthorized, "invalid_client",
			"AADSTS700024: Client assertion is not within its valid time range. Current time: %s, assertion valid from %s, expiry time of assertion %s.",
			arm.Timestamp(c.Now), arm.Timestamp(firstUse), arm.Timestamp(firstUse.Add(c.Behaviour.IDTokenLifetime)))
	}
	c.Caller = caller.ObjectID
	return arm.OK(struct {
		TokenType   string `json:"token_type"`
		ExpiresIn   int    `json:"expires_in"`
		AccessToken string `json:"access_token"`
	}{"Bearer", arm.WholeSeconds(tokenLifetime), c.issueToken(caller, tenant, strings.TrimSuffix(form.Get("scope"), "/.default"))})
}

// signedByAny checks a JWT's RS256 or PS256 signature.
func signedByAny(assertion string, certificates []*x509.Certificate) bool {
	dot := strings.LastIndex(assertion, ".")
	signature, err := base64.RawURLEncoding.DecodeString(assertion[dot+1:])
	if dot < 0 || err != nil {
		return false
	}
	digest := sha256.Sum256([]byte(assertion[:dot]))
	return slices.ContainsFunc(certificates, func(certificate *x509.Certificate) bool {
		key, isRSA := certificate.PublicKey.(*rsa.PublicKey)
		return isRSA && (rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], signature) == nil ||
			rsa.VerifyPSS(key, crypto.SHA256, digest[:], signature, nil) == nil)
	})
}

func (c *call) getManagedIdentityToken() *arm.Reply {
	if c.Header.Get("Metadata") != "true" {
		return signInRefused(http.StatusBadRequest, "invalid_request", "Required metadata header not specified")
	}
	caller, known := c.callers[arm.Fold(cmp.Or(c.Query.Get("client_id"), arm.ClientID))]
	if !known {
		return signInRefused(http.StatusBadRequest, "invalid_request", "Identity not found")
	}
	c.Caller = caller.ObjectID
	resource := c.Query.Get("resource")
	key := caller.ClientID + " " + resource
	if cached := c.Tokens[c.managedTokens[key]]; cached == nil || !c.Now.Before(cached.Expires) {
		c.managedTokens[key] = c.issueToken(caller, arm.TenantID, resource)
	}
	return arm.OK(map[string]string{
		"token_type":   "Bearer",
		"client_id":    caller.ClientID,
		"resource":     resource,
		"expires_in":   strconv.Itoa(int(c.Tokens[c.managedTokens[key]].Expires.Sub(c.Now).Seconds())),
		"access_token": c.managedTokens[key],
	})
}

func (c *call) getGitHubIDToken() *arm.Reply { return c.idToken("value") }

func (c *call) postDevOpsIDToken() *arm.Reply {
	if c.Query.Get("serviceConnectionId") == "" {
		return signInRefused(http.StatusBadRequest, "invalid_request", "A service connection ID is required.")
	}
	return c.idToken("oidcToken")
}

func (c *call) idToken(key string) *arm.Reply {
	if c.Header.Get("Authorization") != "Bearer "+IDTokenRequestToken {
		return signInRefused(http.StatusUnauthorized, "invalid_token", "The request token is invalid.")
	}
	issued := IDToken + "-" + rand.Text()
	c.idTokens[issued] = time.Time{}
	return arm.OK(map[string]string{key: issued})
}
