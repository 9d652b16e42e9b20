package rbac_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const smbContributor = "Storage File Data SMB Share Contributor"

func TestSMBRolesAreAssignedWhereTheyGiveAccess(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	shares := []struct{ name, role string }{
		{"team", smbContributor}, {"shares", roleID(armsim.SMBShareReaderRole)}, {"fileshares", roleID(subscription + definitions + armsim.SMBShareElevatedContributorRole)},
	}
	config := func(even, odd string) (config string) {
		for i, share := range shares {
			config += assignment(share.name+"_a", fileService+even+share.name, share.role, principal(i)) + assignment(share.name+"_b", fileService+odd+share.name, share.role, principal(i+10))
		}
		return config
	}
	w.Write(config("/shares/", "/fileshares/"))
	w.Apply().ExpectNoWarning()
	for i, share := range shares {
		if id := fileService + "/shares/" + share.name; !tenant.HasSMBAccess(principal(i), id) || !tenant.HasSMBAccess(principal(i+10), id) {
			t.Errorf("the role assignments on %s give no access", share.name)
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
	w.Write(assignment("manage", share, "Contributor", principal(0)) + assignment("data", share, roleID(armsim.FilePrivilegedReaderRole), principal(1)) +
		role("custom", "Files", subscription, `permissions { data_actions = ["Microsoft.Storage/*"] }`) +
		assignment("custom", share, "role_definition_id = azscope_role_definition.custom.id", principal(2)) +
		assignment("switched", share, smbContributor, principal(3)))
	w.Apply().ExpectWarning("Privileged Reader", "may give no access", fileService+"/fileshares/team").ExpectWarning(`"Files" may give no access`).ExpectNoWarning(`"Contributor"`)
	if at := tenant.RoleAssignmentsAt(share); len(at) != 3 {
		t.Errorf("the share's resource ID holds %v", at)
	}

	w.Write(assignment("switched", share, "Reader", principal(3)))
	w.Apply()
	expectRoleAssignments(t, tenant, access(share, armsim.ReaderRole, principal(3)))
}

func asAlias(config string) string {
	return acctest.WithProviderLine(strings.ReplaceAll(config, "azscope_role_", "azurerm_role_"))
}

func TestAdoptedShareRoleAssignments(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	const share, working, ignore = fileService + "/shares/team", fileService + "/fileshares/team", "lifecycle { ignore_changes = [scope] }"
	var stored []adoptee
	var config string
	var want []string
	changes := map[string]string{}
	for i, c := range []struct{ name, at, configured, more, change string }{
		{"dormant", share, share, "", "update"},
		{"corrected", share, working, "", "update"},
		{"dormant_ignored", share, share, ignore, "update"},
		{"dormant_named", share, share, fmt.Sprintf("name = %q", guid(3)), "replace"},
		{"working", working, share, "", ""},
		{"ignored", working, share, ignore, ""},
		{"edited", working, fileService + "/shares/other", ignore + "\n description = \"Kept in place\"", "update"},
	} {
		added := tenant.AddRoleAssignment(armsim.RoleAssignment{Name: guid(i), Scope: c.at, RoleID: armsim.SMBShareContributorRole, PrincipalID: principal(i)})
		stored, want = append(stored, adoptedRoleAssignment(c.name, added, smbContributor)), append(want, access(working, added.RoleID, principal(i)))
		config += asAlias(assignment(c.name, c.configured, smbContributor, principal(i), c.more))
		if c.change != "" {
			changes["azurerm_role_assignment."+c.name] = c.change
		}
	}
	w.WriteFile("terraform.tfstate", stateOf(t, stored...))
	w.Write(config)
	tenant.ResetLog()

	w.Plan("-refresh=false").AllowWarning("cannot be updated").ExpectWarning("turns on SMB access", principal(0))
	result := w.Apply().AllowWarning("leaves a gap in access").ExpectChanges(changes).ExpectNoWarning(principal(4))
	for _, n := range span(0, 4) {
		result.ExpectWarning("turns on SMB access to share team", principal(n))
	}
	for _, event := range tenant.RoleAssignmentHistory() {
		if event.Deleted && event.RoleAssignment.Scope != share {
			t.Errorf("a working role assignment was deleted: %+v", event.RoleAssignment)
		}
	}
	expectRoleAssignments(t, tenant, want...)
	w.Plan().ExpectEmpty()
}
