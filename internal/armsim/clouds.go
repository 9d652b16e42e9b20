package armsim

import (
	"net/http"
	"slices"
	"strings"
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

// api is a resource type, and the API versions that each cloud has for it.
type api struct {
	namespace, resourceType string
	versions                func(Behaviour) []string
}

func inEveryCloud(versions ...string) func(Behaviour) []string {
	return func(Behaviour) []string { return versions }
}

var (
	managementAPI     = api{"Microsoft.Management", "managementGroups", inEveryCloud("2018-03-01-preview", "2020-05-01", "2020-10-01", "2021-04-01", "2023-04-01")}
	subscriptionAPI   = api{"Microsoft.Resources", "subscriptions", inEveryCloud("2016-06-01", "2020-01-01", "2021-01-01", "2022-12-01")}
	providerAPI       = api{"Microsoft.Resources", "providers", inEveryCloud("2016-02-01", "2020-06-01", "2021-04-01", "2022-09-01", "2023-07-01")}
	roleAssignmentAPI = api{"Microsoft.Authorization", "roleAssignments", inEveryCloud("2018-01-01-preview", "2020-04-01-preview", "2022-04-01")}
	roleDefinitionAPI = api{"Microsoft.Authorization", "roleDefinitions", inEveryCloud("2018-01-01-preview", "2022-04-01", "2022-05-01-preview")}

	versionedVersions  = []string{"2023-04-01", "2024-05-01", "2025-01-01", "2025-03-01"}
	definitionVersions = slices.Concat([]string{"2019-06-01", "2019-09-01", "2020-09-01", "2021-06-01"}, versionedVersions)
	assignmentVersions = []string{"2019-06-01", "2019-09-01", "2020-09-01", "2021-06-01", "2022-06-01", "2023-04-01", "2024-04-01", "2024-05-01", "2025-01-01", "2025-03-01"}
)

func policyAPI(resourceType string, public []string) api {
	return api{"Microsoft.Authorization", resourceType, func(b Behaviour) []string {
		newest := "2023-04-01"
		switch {
		case b.Cloud == Public:
			return public
		case b.Cloud == China && b.ChinaHasOldPolicyVersions:
			newest = "2022-06-01"
		}
		return filter(public, func(version string) bool { return version <= newest })
	}}
}

func (c *call) requireVersion(a api) *reply {
	version, supported := c.Query.Get("api-version"), a.versions(c.behaviour)
	if containsFold(supported, version) {
		return nil
	}
	return refuse(http.StatusNotFound, "InvalidResourceType",
		"The resource type '%s' could not be found in the namespace '%s' for api version '%s'. The supported api-versions are '%s'.",
		a.resourceType, a.namespace, version, strings.Join(supported, ","))
}
