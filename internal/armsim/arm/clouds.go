package arm

import (
	"net/http"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// Cloud is one of Azure's clouds.
type Cloud int

// The clouds.
const (
	Public Cloud = iota
	USGovernment
	China
)

// String is the name that the cloud's metadata gives.
func (c Cloud) String() string {
	return [...]string{"AzureCloud", "AzureUSGovernment", "AzureChinaCloud"}[c]
}

// API is a resource type, and the API versions that each cloud has for it.
type API struct {
	Namespace, ResourceType string
	Versions                func(Behaviour) []string
}

// InEveryCloud is an API whose versions are the same everywhere.
func InEveryCloud(namespace, resourceType string, versions ...string) API {
	return API{namespace, resourceType, func(Behaviour) []string { return versions }}
}

// Serves gives the routes, each refusing a version that the API lacks.
func (a API) Serves(routes ...Route) []Route {
	return lists.Map(routes, func(r Route) Route { r.api = a; return r })
}

func (c *Call) requireVersion(a API) *Reply {
	version, supported := c.Query.Get("api-version"), a.Versions(c.Behaviour)
	if lists.ContainsFold(supported, version) {
		return nil
	}
	return Refuse(http.StatusNotFound, "InvalidResourceType",
		"The resource type '%s' could not be found in the namespace '%s' for api version '%s'. The supported api-versions are '%s'.",
		a.ResourceType, a.Namespace, version, strings.Join(supported, ","))
}

// Cloud is the cloud that the tenant is in. The caller must not hold the lock.
func (t *Tenant) Cloud() Cloud {
	defer t.Lock()()
	return t.behaviour.Cloud
}
