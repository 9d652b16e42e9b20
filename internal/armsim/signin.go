package armsim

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

func (c *call) getMetadata() *reply {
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
		suffixes[service] = fold(service) + ".armsim.invalid"
	}
	own := c.origin
	body := cloud{c.behaviour.Cloud.String(), own, own, own, own, own, authentication{own, []string{own}, "common", "AAD"}, suffixes}
	if c.Query.Get("api-version") == "2022-09-01" {
		return ok(body)
	}
	return ok([]cloud{body})
}

func signInRefused(status int, code, format string, args ...any) *reply {
	return respond(status, map[string]string{"error": code, "error_description": fmt.Sprintf(format, args...)})
}

func (c *call) postToken() *reply {
	form, err := url.ParseQuery(c.Body)
	tenant, clientID := fold(c.names["tenant"]), fold(form.Get("client_id"))
	caller, known := c.tenant.signIn.callers[clientID]
	assertion := form.Get("client_assertion")
	firstUse, federated := c.tenant.signIn.idTokens[assertion]
	switch {
	case err != nil || form.Get("grant_type") != "client_credentials":
		return signInRefused(http.StatusBadRequest, "unsupported_grant_type", "AADSTS70003: The grant type is not supported.")
	case tenant != TenantID && tenant != AuxiliaryTenantID:
		return signInRefused(http.StatusBadRequest, "invalid_request", "AADSTS90002: Tenant '%s' not found.", tenant)
	case !known:
		return signInRefused(http.StatusBadRequest, "unauthorized_client", "AADSTS700016: Application with identifier '%s' was not found in the directory.", clientID)
	case assertion == "" && form.Get("client_secret") != caller.Secret:
		return signInRefused(http.StatusUnauthorized, "invalid_client", "AADSTS7000215: Invalid client secret provided for app '%s'.", clientID)
	case assertion != "" && !federated && !signedByAny(assertion, c.tenant.signIn.certificates[clientID]):
		return signInRefused(http.StatusUnauthorized, "invalid_client", "AADSTS700027: The client assertion matches no certificate or federated credential of app '%s'.", clientID)
	case federated && firstUse.IsZero():
		c.tenant.signIn.idTokens[assertion] = c.now
	case federated && c.behaviour.IDTokenLifetime > 0 && c.now.Sub(firstUse) >= c.behaviour.IDTokenLifetime:
		return signInRefused(http.StatusUnauthorized, "invalid_client",
			"AADSTS700024: Client assertion is not within its valid time range. Current time: %s, assertion valid from %s, expiry time of assertion %s.",
			timestamp(c.now), timestamp(firstUse), timestamp(firstUse.Add(c.behaviour.IDTokenLifetime)))
	}
	c.Caller = caller.ObjectID
	return ok(struct {
		TokenType   string `json:"token_type"`
		ExpiresIn   int    `json:"expires_in"`
		AccessToken string `json:"access_token"`
	}{"Bearer", wholeSeconds(tokenLifetime), c.tenant.issueToken(caller, tenant, strings.TrimSuffix(form.Get("scope"), "/.default"))})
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

func (c *call) getManagedIdentityToken() *reply {
	if c.Header.Get("Metadata") != "true" {
		return signInRefused(http.StatusBadRequest, "invalid_request", "Required metadata header not specified")
	}
	caller, known := c.tenant.signIn.callers[fold(cmp.Or(c.Query.Get("client_id"), ClientID))]
	if !known {
		return signInRefused(http.StatusBadRequest, "invalid_request", "Identity not found")
	}
	c.Caller = caller.ObjectID
	resource, s := c.Query.Get("resource"), c.tenant.signIn
	key := caller.ClientID + " " + resource
	if cached := s.tokens[s.managedTokens[key]]; cached == nil || !c.now.Before(cached.expires) {
		s.managedTokens[key] = c.tenant.issueToken(caller, TenantID, resource)
	}
	return ok(map[string]string{
		"token_type":   "Bearer",
		"client_id":    caller.ClientID,
		"resource":     resource,
		"expires_in":   strconv.Itoa(int(s.tokens[s.managedTokens[key]].expires.Sub(c.now).Seconds())),
		"access_token": s.managedTokens[key],
	})
}

func (c *call) getGitHubIDToken() *reply { return c.idToken("value") }

func (c *call) postDevOpsIDToken() *reply {
	if c.Query.Get("serviceConnectionId") == "" {
		return signInRefused(http.StatusBadRequest, "invalid_request", "A service connection ID is required.")
	}
	return c.idToken("oidcToken")
}

func (c *call) idToken(key string) *reply {
	if c.Header.Get("Authorization") != "Bearer "+IDTokenRequestToken {
		return signInRefused(http.StatusUnauthorized, "invalid_token", "The request token is invalid.")
	}
	issued := IDToken + "-" + rand.Text()
	c.tenant.signIn.idTokens[issued] = time.Time{}
	return ok(map[string]string{key: issued})
}
