package armsim_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestEachCloudHasItsNameAndPolicyVersions(t *testing.T) {
	for name, test := range map[string]struct {
		cloud  armsim.Cloud
		newest int
	}{
		"AzureCloud":        {armsim.Public, 200},
		"AzureUSGovernment": {armsim.USGovernment, 404},
		"AzureChinaCloud":   {armsim.China, 404},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, armsim.Behaviour{Cloud: test.cloud})
			c.get("/metadata/endpoints?api-version=2022-09-01").has("name", name)
			for _, path := range []string{definitions, sets, subscription + assignments, armsim.VersionedPolicy + "/versions"} {
				c.get(path + "?api-version=2023-04-01").is(200)
				c.get(path + "?api-version=2025-01-01").is(test.newest)
			}
		})
	}
}

func TestAMissingVersionListsTheOthersAndSaysNothingOfTheObject(t *testing.T) {
	c := start(t, armsim.Behaviour{Cloud: armsim.USGovernment})
	c.creating(someAssignment+"?api-version=2023-04-01", assignment(armsim.BaselineSet, ""))
	c.delete(someAssignment+"?api-version=2024-04-01").refused(404, "InvalidResourceType",
		"The resource type 'policyAssignments' could not be found in the namespace 'Microsoft.Authorization' for api version '2024-04-01'.", "2022-06-01,2023-04-01'.")
	sequence(t, "policy objects", c.Policies(), someAssignment)
}

func TestEveryServiceChecksTheVersion(t *testing.T) {
	c := start(t, armsim.Instant())
	for path, versions := range map[string][]string{
		groupA:                      {"2020-05-01", "2023-04-01"},
		subscription:                {"2022-12-01"},
		subscription + "/providers": {"2022-09-01"},
		groupA + roleAssignments:    {"2022-04-01"},
		groupA + roles:              {"2022-05-01-preview"},
		subscription + locks:        {"2016-09-01", "2020-05-01"},
		subscription + definitions:  {"2021-06-01"},
		subscription + assignments:  {"2022-06-01"},
	} {
		for _, version := range versions {
			c.get(path + "?api-version=" + version).is(200)
		}
		c.get(path+"?api-version=2099-01-01").refused(404, "InvalidResourceType", versions...)
	}
}
