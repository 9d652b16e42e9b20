package rbac_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const zones = "/providers/Microsoft.Network/privateDnsZones/"

// readersAt assigns Reader at as many scopes, which end in their number.
func readersAt(name, prefix string, count int) string {
	return assignment(name, prefix+"${count.index}", roleID(armsim.ReaderRole), principal(0), fmt.Sprintf("count = %d", count))
}

func readsIn(tenant *armsim.Tenant, scope string) (reads int) {
	for _, request := range tenant.Reads() {
		if strings.HasPrefix(request.Path, scope) {
			reads++
		}
	}
	return reads
}

func TestOneWarningNamesTheScopesThatDoNotExist(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	const dns, hub = subscription + "/resourceGroups/dns", subscription + "/resourceGroups/hub"
	unknown := armsim.SubscriptionID(armsim.SubscriptionGUID(9))
	tenant.SetResources(hub+zones+"zone0", group+"/providers/Microsoft.Storage/storageAccounts/files")
	existing := readersAt("existing", hub+zones+"zone", 1) + assignment("child", fileService, "Reader", principal(0)) + assignment("group", hub, "Reader", principal(0))
	w.Write(existing + readersAt("dns", dns+zones+"zone", 45) + readersAt("hub", hub+zones+"other", 2) +
		assignment("elsewhere", unknown+"/resourceGroups/x", roleID(armsim.ReaderRole), principal(0)) +
		fmt.Sprintf("resource \"azscope_role_binding\" \"b\" {\n scope = %q\n role_definition_name = \"Reader\"\n principal_ids = [%q]\n}\n", hub+zones+"bound", principal(1)))
	result := w.Plan("-parallelism=4").
		ExpectWarning("5 scopes that do not exist", "Unless another provider", dns, hub+zones+"other0", hub+zones+"other1", hub+zones+"bound", unknown).
		ExpectNoWarning("zone0")
	if len(result.Warnings) != 1 || readsIn(tenant, dns) > 4 {
		t.Errorf("got %d warnings, and %d reads in the missing resource group", len(result.Warnings), readsIn(tenant, dns))
	}

	w.Write(existing)
	w.Apply()
	w.Write(strings.Replace(existing, `"`+hub+`"`, `"`+dns+`"`, 1))
	w.TryApply().ExpectWarning(address("group"), "resource group dns, which does not exist").ExpectError("ResourceGroupNotFound")
}

func TestNoWarningOfAScopeThatMayExistByTheApply(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	tenant.SetResources()
	tenant.Inject(armsim.Fault{Path: "/resourceGroups/hidden", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	w.Write(later("scope", group, 0) + assignment("unknown", "${terraform_data.scope.output}", roleID(armsim.ReaderRole), principal(0)) +
		assignment("forbidden", subscription+"/resourceGroups/hidden", roleID(armsim.ReaderRole), principal(0)) +
		assignment("new_group", armsim.GroupID("New"), roleID(armsim.ReaderRole), principal(0)) +
		`resource "azscope_management_group" "new" { name = "New" }`)
	w.Plan().ExpectNoWarning()
}

func TestAPlanChecksABoundedNumberOfScopes(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(readersAt("a", group+zones, 130))
	w.Plan("-parallelism=1")
	if reads := readsIn(tenant, group); reads != 100 {
		t.Errorf("got %d reads", reads)
	}
}
