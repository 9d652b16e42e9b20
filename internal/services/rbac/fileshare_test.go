package rbac_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/acctest"
	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const smbContributor = "Storage File Data SMB Share Contributor"

func TestSMBRolesAreGrantedWhereTheyGiveAccess(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	shares := []struct{ name, role string }{
		{"team", smbContributor}, {"shares", roleID(armsim.SMBShareReaderRole)}, {"fileshares", roleID(subscription + definitions + armsim.SMBShareElevatedContributorRole)},
	}
	config := func(even, odd string) (config string) {
		for i, share := range shares {
			config += grant(share.name+"_a", fileService+even+share.name, share.role, principal(i)) + grant(share.name+"_b", fileService+odd+share.name, share.role, principal(i+10))
		}
		return config
	}
	w.Write(config("/shares/", "/fileshares/"))
	w.Apply().ExpectNoWarning()
	for i, share := range shares {
		if id := fileService + "/shares/" + share.name; !tenant.HasSMBAccess(principal(i), id) || !tenant.HasSMBAccess(principal(i+10), id) {
			t.Errorf("the grants on %s give no access", share.name)
		}
		w.ExpectAttributes(address(share.name+"_a"), map[string]string{
			"scope": fileService + "/shares/" + share.name, "effective_scope": fileService + "/fileshares/" + share.name,
		})
	}
	w.Plan().ExpectEmpty()
	w.Write(config("/fileshares/", "/Shares/"))
	w.Plan().ExpectEmpty()
}

func TestOtherRolesAreSentAsWritten(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	const share = fileService + "/shares/team"
	w.Write(grant("manage", share, "Contributor", principal(0)) + grant("data", share, roleID(armsim.FilePrivilegedReaderRole), principal(1)) +
		role("custom", "Files", subscription, `permissions { data_actions = ["Microsoft.Storage/*"] }`) +
		grant("custom", share, "role_definition_id = azscope_role_definition.custom.id", principal(2)) +
		grant("switched", share, smbContributor, principal(3)))
	w.Apply().ExpectWarning("Privileged Reader", "may give no access", fileService+"/fileshares/team").ExpectWarning(`"Files" may give no access`).ExpectNoWarning(`"Contributor"`)
	if at := tenant.GrantsAt(share); len(at) != 3 {
		t.Errorf("the share's resource ID holds %v", at)
	}

	w.Write(grant("switched", share, "Reader", principal(3)))
	w.Apply()
	expectGrants(t, tenant, access(share, armsim.ReaderRole, principal(3)))
}

// storedGrant is azurerm's state for one assignment of the SMB contributor role, already handed to azscope.
func storedGrant(name string, g armsim.Grant) string {
	return fmt.Sprintf(`{"mode":"managed","type":"azurerm_role_assignment","name":%q,"provider":"provider[\"terraform.local/azscope/azscope\"]",
"instances":[{"schema_version":0,"attributes":{"id":%q,"name":%q,"scope":%q,"principal_id":%q,"principal_type":"User","role_definition_id":%q,"role_definition_name":%q,
"condition":"","condition_version":"","description":"","delegated_managed_identity_resource_id":"","skip_service_principal_aad_check":null,"timeouts":null}}]}`,
		name, g.ID(), g.Name, g.Scope, g.PrincipalID, subscription+definitions+g.RoleID, smbContributor)
}

func asAlias(config string) string {
	return acctest.WithProviderLine(strings.ReplaceAll(config, "azscope_role_", "azurerm_role_"))
}

func TestAdoptedShareGrants(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	var stored []string
	for i, c := range []struct{ name, at string }{{"dormant", "/shares/team"}, {"working", "/fileshares/team"}, {"ignored", "/fileshares/team"}} {
		stored = append(stored, storedGrant(c.name, tenant.AddGrant(armsim.Grant{Scope: fileService + c.at, RoleID: armsim.SMBShareContributorRole, PrincipalID: principal(i)})))
	}
	w.WriteFile("terraform.tfstate", `{"version":4,"serial":1,"lineage":"test","resources":[`+strings.Join(stored, ",")+`]}`)
	const share = fileService + "/shares/team"
	w.Write(asAlias(grant("dormant", share, smbContributor, principal(0)) + grant("working", share, smbContributor, principal(1)) +
		grant("ignored", fileService+"/shares/other", smbContributor, principal(2), `description = "Kept in place"`, "lifecycle { ignore_changes = [scope] }")))
	changes := map[string]string{"azurerm_role_assignment.dormant": "update", "azurerm_role_assignment.ignored": "update"}
	tenant.ResetLog()

	w.Plan("-refresh=false").ExpectChanges(changes)
	w.Apply().ExpectChanges(changes).ExpectWarning("turns on SMB access to share team", principal(0)).ExpectNoWarning(principal(1))
	expectHistory(t, tenant, "+"+access(fileService+"/fileshares/team", armsim.SMBShareContributorRole, principal(0)), "-"+access(share, armsim.SMBShareContributorRole, principal(0)))
	w.Plan().ExpectEmpty()
}
