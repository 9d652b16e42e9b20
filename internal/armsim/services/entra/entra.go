// Package entra simulates sign-in: the cloud's metadata, the token endpoint, and the services that give a workload its
// identity.
package entra

import (
	"crypto/x509"
	"net/http"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

// Directory holds the tenant's applications, and changes its principals out of band.
type Directory struct {
	tenant        *arm.Tenant
	callers       map[string]Caller              // by client ID
	certificates  map[string][]*x509.Certificate // by client ID
	idTokens      map[string]time.Time           // when each was first exchanged; zero until then
	managedTokens map[string]string              // the cached access tokens of managed identities, by client ID and resource
}

type call struct {
	*arm.Call
	*Directory
}

// Register adds sign-in to a tenant, with the default caller's application.
func Register(tenant *arm.Tenant) *Directory {
	s := &Directory{
		tenant:        tenant,
		callers:       map[string]Caller{arm.ClientID: {arm.CallerID, arm.ClientID, arm.ClientSecret}},
		certificates:  map[string][]*x509.Certificate{},
		idTokens:      map[string]time.Time{IDToken: {}},
		managedTokens: map[string]string{},
	}
	on := arm.Router(func(c *arm.Call) *call { return &call{c, s} })
	tenant.Register(arm.Service{Routes: []arm.Route{
		on(http.MethodGet, "/metadata/endpoints", (*call).getMetadata).Of(arm.Metadata),
		on(http.MethodPost, "/{tenant}/oauth2/v2.0/token", (*call).postToken).Of(arm.SignIn),
		on(http.MethodGet, ManagedIdentityPath, (*call).getManagedIdentityToken).Of(arm.SignIn),
		on(http.MethodGet, GitHubIDTokenPath, (*call).getGitHubIDToken).Of(arm.SignIn),
		on(http.MethodPost, DevOpsIDTokenPath, (*call).postDevOpsIDToken).Of(arm.SignIn),
	}})
	return s
}
