package armsim

import (
	"cmp"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
)

// AuxiliaryTenantID is a second tenant, which issues tokens for x-ms-authorization-auxiliary and holds nothing else.
const AuxiliaryTenantID = "a0c511a4-0000-4000-8000-000000000009"

// Caller is an application that can sign in.
type Caller struct {
	ObjectID string `json:"objectId"`
	ClientID string `json:"clientId"`
	Secret   string `json:"secret"`
}

type token struct {
	caller          Caller
	tenant          string
	issued, expires time.Time
}

type signIn struct {
	callers       map[string]Caller              // by client ID
	certificates  map[string][]*x509.Certificate // by client ID
	tokens        map[string]*token
	idTokens      map[string]time.Time // when each was first exchanged; zero until then
	managedTokens map[string]string    // the cached access tokens of managed identities, by client ID and resource
}

func newSignIn() signIn {
	return signIn{
		callers:       map[string]Caller{ClientID: {CallerID, ClientID, ClientSecret}},
		certificates:  map[string][]*x509.Certificate{},
		tokens:        map[string]*token{},
		idTokens:      map[string]time.Time{IDToken: {}},
		managedTokens: map[string]string{},
	}
}

// AddCaller registers an application that holds no role yet, and returns it with its empty fields generated.
func (t *Tenant) AddCaller(caller Caller) Caller {
	defer t.lock()()
	caller = Caller{cmp.Or(caller.ObjectID, uuid.NewString()), cmp.Or(caller.ClientID, uuid.NewString()), cmp.Or(caller.Secret, rand.Text())}
	t.signIn.callers[fold(caller.ClientID)] = caller
	if _, known := t.store.principals[fold(caller.ObjectID)]; !known {
		t.store.principals[fold(caller.ObjectID)] = Principal{ID: caller.ObjectID, Type: ServicePrincipal}
	}
	return caller
}

// EnvFor is Env for another caller.
func (t *Tenant) EnvFor(caller Caller) map[string]string {
	env := t.Env()
	maps.Copy(env, map[string]string{"ARM_CLIENT_ID": caller.ClientID, "ARM_CLIENT_SECRET": caller.Secret})
	return env
}

// TrustCertificate lets an application sign in with an RSA certificate.
func (t *Tenant) TrustCertificate(clientID string, certificate *x509.Certificate) {
	defer t.lock()()
	t.signIn.certificates[fold(clientID)] = append(t.signIn.certificates[fold(clientID)], certificate)
}

// Token issues an access token for an application out of band, as for a stand-in of the Azure CLI.
func (t *Tenant) Token(clientID string) string {
	defer t.lock()()
	caller, known := t.signIn.callers[fold(clientID)]
	if !known {
		panic(fmt.Sprintf("armsim: there is no application %q", clientID))
	}
	return t.issueToken(caller, TenantID, t.url)
}

// ExpireTokens makes every token issued so far get 401 ExpiredAuthenticationToken.
func (t *Tenant) ExpireTokens() {
	defer t.lock()()
	for _, issued := range t.signIn.tokens {
		issued.expires = time.Now()
	}
}

const tokenLifetime = time.Hour

// issueToken makes a JWT that clients can read. The tenant knows it by its text, so its signature is only random.
func (t *Tenant) issueToken(caller Caller, tenant, audience string) string {
	now := time.Now()
	issued := &token{caller: caller, tenant: tenant, issued: now, expires: now.Add(tokenLifetime)}
	claims := struct {
		Audience string `json:"aud"`
		ObjectID string `json:"oid"`
		AppID    string `json:"appid"`
		TenantID string `json:"tid"`
		IDType   string `json:"idtyp"`
		Issued   int64  `json:"iat"`
		Expires  int64  `json:"exp"`
	}{audience, caller.ObjectID, caller.ClientID, tenant, "app", now.Unix(), issued.expires.Unix()}
	parts := [][]byte{[]byte(`{"alg":"RS256","typ":"JWT"}`), encode(claims), []byte(rand.Text())}
	text := strings.Join(mapped(parts, base64.RawURLEncoding.EncodeToString), ".")
	t.signIn.tokens[text] = issued
	return text
}

func (c *call) bearer() *token {
	text, _ := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer ")
	return c.tenant.signIn.tokens[text]
}

func (c *call) authenticate() *reply {
	presented := c.bearer()
	switch {
	case c.Header.Get("Authorization") == "":
		return refuse(http.StatusUnauthorized, "AuthenticationFailed", "Authentication failed. The 'Authorization' header is missing.")
	case presented == nil:
		return refuse(http.StatusUnauthorized, "InvalidAuthenticationToken", "The access token is invalid.")
	case presented.tenant != TenantID:
		return refuse(http.StatusUnauthorized, "InvalidAuthenticationTokenTenant", "The access token is from the wrong issuer '%s'.", presented.tenant)
	case !c.now.Before(presented.expires):
		return refuse(http.StatusUnauthorized, "ExpiredAuthenticationToken",
			"The access token expiry UTC time '%s' is earlier than current UTC time '%s'.", timestamp(presented.expires), timestamp(c.now))
	}
	c.token, c.Caller = presented, presented.caller.ObjectID
	return nil
}
