package armsim_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func (c client) signIn(tenant, clientID, secret string) answer {
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {clientID}, "client_secret": {secret}}
	return c.post("/"+tenant+"/oauth2/v2.0/token", form.Encode())
}

func (c client) exchange(assertion string) answer {
	return c.post("/"+armsim.TenantID+"/oauth2/v2.0/token", "grant_type=client_credentials&client_id="+armsim.ClientID+"&client_assertion="+assertion)
}

func (c client) bearing(token string) client {
	c.token = token
	return c
}

func TestSignInChecksTenantApplicationAndSecret(t *testing.T) {
	c := start(t, armsim.Instant())
	c.signIn(numbered(1), armsim.ClientID, armsim.ClientSecret).is(400).hasText("AADSTS90002")
	c.signIn(armsim.TenantID, numbered(1), armsim.ClientSecret).is(400).hasText("AADSTS700016")
	c.signIn(armsim.TenantID, armsim.ClientID, "wrong").is(401).hasText("AADSTS7000215")
	c.signIn(armsim.TenantID, armsim.ClientID, "").is(401)

	env := c.EnvFor(c.holding(armsim.ReaderRole, groupA1).caller)
	reader := c.bearing(c.signIn(env["ARM_TENANT_ID"], env["ARM_CLIENT_ID"], env["ARM_CLIENT_SECRET"]).is(200).at("access_token"))
	reader.get(groupA1).is(200)
	reader.get(groupA2).is(403)
}

func TestAnAssertionMustBeTrusted(t *testing.T) {
	c := start(t, armsim.Instant())
	job := c.bearing(armsim.IDTokenRequestToken)
	c.exchange(job.get(armsim.GitHubIDTokenPath).is(200).at("value")).is(200)
	c.exchange(job.post(armsim.DevOpsIDTokenPath+"?serviceConnectionId=x", "").is(200).at("oidcToken")).is(200)
	c.exchange("e30.e30.c2ln").is(401).hasText("AADSTS700027")
	c.get(armsim.GitHubIDTokenPath).is(401)
}

func TestAFixedIDTokenExpiresWhileItsAccessTokenStaysGood(t *testing.T) {
	c := start(t, armsim.Behaviour{IDTokenLifetime: time.Hour})
	held := c.bearing(c.exchange(armsim.IDToken).is(200).at("access_token"))
	c.exchange(armsim.IDToken).is(200)
	c.Adjust(func(b *armsim.Behaviour) { b.IDTokenLifetime = time.Nanosecond })
	c.exchange(armsim.IDToken).is(401).hasText("AADSTS700024")
	held.get(groupA).is(200)
	for range 2 {
		c.exchange(c.bearing(armsim.IDTokenRequestToken).get(armsim.GitHubIDTokenPath).at("value")).is(200)
	}
}

func TestAManagedIdentityHandsBackItsTokenUntilThatExpires(t *testing.T) {
	c := start(t, armsim.Instant())
	signIn := func() string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.URL()+armsim.ManagedIdentityPath, nil)
		must(t, err)
		request.Header.Set("Metadata", "true")
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		var body json.RawMessage
		must(t, json.NewDecoder(response.Body).Decode(&body))
		return valueAt(body, "access_token")
	}
	first := signIn()
	equal(t, "the second token", signIn(), first)
	c.ExpireTokens()
	c.bearing(signIn()).get(groupA).is(200)
}

func TestResourceManagerChecksTheRequestBeforeAnyHandler(t *testing.T) {
	c := start(t, armsim.Instant())
	c.bearing("").get(groupA).refused(401, "AuthenticationFailed")
	c.bearing("made-up").get(groupA).refused(401, "InvalidAuthenticationToken")
	foreign := c.signIn(armsim.AuxiliaryTenantID, armsim.ClientID, armsim.ClientSecret).at("access_token")
	c.bearing(foreign).get(groupA).refused(401, "InvalidAuthenticationTokenTenant")
	c.get(c.URL()+groupA).refused(400, "MissingApiVersionParameter")
	c.get(subscription+"/resourceGroups"+roleAssignments).refused(400, "InvalidApiVersionParameter")
	c.put(groupA, "{").refused(400, "InvalidRequestContent")
	c.get("/" + subscription + roleAssignments).is(200)
	c.ExpireTokens()
	c.get(groupA).refused(401, "ExpiredAuthenticationToken")
	c.withNewToken().get(groupA).is(200)
}

func TestOverTLSTheMetadataPointsAtTheSecureAddress(t *testing.T) {
	c := start(t, armsim.Instant())
	env, err := c.TLSEnv(t.TempDir())
	must(t, err)
	certificate, err := os.ReadFile(env["SSL_CERT_FILE"])
	must(t, err)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)
	secure := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}

	origin := "https://" + env["ARM_METADATA_HOSTNAME"]
	response, err := secure.Get(origin + "/metadata/endpoints?api-version=2022-09-01")
	must(t, err)
	defer response.Body.Close()
	var cloud json.RawMessage
	must(t, json.NewDecoder(response.Body).Decode(&cloud))
	for _, key := range []string{"resourceManager", "microsoftGraphResourceId", "authentication.loginEndpoint"} {
		equal(t, key, valueAt(cloud, key), origin)
	}
}
