package armsim_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestOnlyTheListedResourcesExist(t *testing.T) {
	const accounts = resourceGroup + "/providers/Microsoft.Storage/storageAccounts/"
	const empty, other = subscription + "/resourceGroups/Empty", subscription + "/resourceGroups/Other"
	c := start(t, armsim.Instant())
	must(t, c.Seed([]byte(`{"resources": ["`+strings.ToUpper(accounts)+`files/", "`+empty+`"]}`)))
	for n, scope := range []string{subscription, resourceGroup, empty, accounts + "files", accounts + "files/blobServices/default/containers/any"} {
		c.put(roleAssignmentAt(scope, n), readerRoleAssignment).is(201)
	}
	c.put(roleAssignmentAt(accounts+"logs", 9), readerRoleAssignment).refused(404, "ResourceNotFound", "logs")
	c.get(other+"/providers/Microsoft.Storage/storageAccounts/files"+roleAssignments).refused(404, "ResourceGroupNotFound", "'Other'")
	c.RestoreScope(other)
	c.get(other + roleAssignments).is(200)

	must(t, c.Seed([]byte(`{"resources": []}`)))
	c.get(other+roleAssignments).refused(404, "ResourceGroupNotFound")
	for seed, want := range map[string]string{
		`{"resources": ["` + subscription + `"]}`: "not a resource group or something in one",
		`{"locks": ["` + other + `"]}`:            "is not among the resources",
	} {
		if err := c.Seed([]byte(seed)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", seed, err)
		}
	}
}
