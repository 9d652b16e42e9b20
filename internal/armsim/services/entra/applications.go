package entra

import (
	"cmp"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// AuxiliaryTenantID is a second tenant, which issues tokens for x-ms-authorization-auxiliary and holds nothing else.
const AuxiliaryTenantID = "a0c511a4-0000-4000-8000-000000000009"

// Caller is an application that can sign in.
type Caller struct {
	ObjectID string `json:"objectId"`
	ClientID string `json:"clientId"`
	Secret   string `json:"secret"`
}

// AddCaller registers an application that holds no role yet, and returns it with its empty fields generated.
func (s *Directory) AddCaller(caller Caller) Caller {
	defer s.tenant.Lock()()
	caller = Caller{cmp.Or(caller.ObjectID, uuid.NewString()), cmp.Or(caller.ClientID, uuid.NewString()), cmp.Or(caller.Secret, rand.Text())}
	s.callers[arm.Fold(caller.ClientID)] = caller
	if _, known := s.tenant.Principals[arm.Fold(caller.ObjectID)]; !known {
		s.tenant.Principals[arm.Fold(caller.ObjectID)] = arm.Principal{ID: caller.ObjectID, Type: arm.ServicePrincipal}
	}
	return caller
}

// TrustCertificate lets an application sign in with an RSA certificate.
func (s *Directory) TrustCertificate(clientID string, certificate *x509.Certificate) {
	defer s.tenant.Lock()()
	s.certificates[arm.Fold(clientID)] = append(s.certificates[arm.Fold(clientID)], certificate)
}

// Token issues an access token for an application out of band, as for a stand-in of the Azure CLI.
func (s *Directory) Token(clientID string) string {
	defer s.tenant.Lock()()
	caller, known := s.callers[arm.Fold(clientID)]
	if !known {
		panic(fmt.Sprintf("armsim: there is no application %q", clientID))
	}
	return s.issueToken(caller, arm.TenantID, s.tenant.URL)
}

// ExpireTokens makes every token issued so far get 401 ExpiredAuthenticationToken.
func (s *Directory) ExpireTokens() {
	defer s.tenant.Lock()()
	for _, issued := range s.tenant.Tokens {
		issued.Expires = time.Now()
	}
}

const tokenLifetime = time.Hour

// issueToken makes a JWT that clients can read. The tenant knows it by its text, so its signature is only random.
func (s *Directory) issueToken(caller Caller, tenant, audience string) string {
	now := time.Now()
	issued := &arm.Token{ObjectID: caller.ObjectID, Tenant: tenant, Issued: now, Expires: now.Add(tokenLifetime)}
	claims := struct {
		Audience string `json:"aud"`
		ObjectID string `json:"oid"`
		AppID    string `json:"appid"`
		TenantID string `json:"tid"`
		IDType   string `json:"idtyp"`
		Issued   int64  `json:"iat"`
		Expires  int64  `json:"exp"`
	}{audience, caller.ObjectID, caller.ClientID, tenant, "app", now.Unix(), issued.Expires.Unix()}
	parts := [][]byte{[]byte(`{"alg":"RS256","typ":"JWT"}`), rawjson.Encode(claims), []byte(rand.Text())}
	text := strings.Join(lists.Map(parts, base64.RawURLEncoding.EncodeToString), ".")
	s.tenant.Tokens[text] = issued
	return text
}
