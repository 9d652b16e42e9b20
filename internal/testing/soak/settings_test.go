package soak

import (
	"fmt"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// The hierarchy settings are there before Terraform, which imports them. No edit changes the default group, and no destroy
// includes them, since a release in the same apply could then end in either group.

const settingsAddress = "azscope_hierarchy_settings.this"

func (s *sequence) letPipelineWriteSettings() {
	role := s.tenant.AddRole(armsim.Role{
		Name: "Hierarchy Settings Administrator", BuiltIn: true,
		Permissions: []armsim.Permission{{Actions: []string{"Microsoft.Management/managementGroups/settings/*"}}},
	})
	s.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: scopeID(armsim.TenantID), RoleID: role.ID, PrincipalID: pipeline})
}

func (e *estate) settingsBlocks() string {
	text := &strings.Builder{}
	typeName, name, _ := strings.Cut(settingsAddress, ".")
	writeBlock(text, typeName, name, fmt.Sprintf("default_management_group_id = %q\nrequire_authorization_for_group_creation = %t", landing, e.restrictGroupCreation))
	fmt.Fprintf(text, "import {\n  to = %s\n  id = %q\n}\n", settingsAddress, armsim.TenantID)
	return text.String()
}

func (s *sequence) forgetSettings() { s.workspace.Run("state", "rm", settingsAddress).ExpectSuccess() }

func (s *sequence) flipSettingsOutside() {
	_, restricted := s.tenant.HierarchySettings()
	s.putOutside(scopeID(armsim.TenantID)+"/settings/default", fmt.Sprintf(`{"defaultManagementGroup":%q,"requireAuthorizationForGroupCreation":%t}`, scopeID(landing), !restricted))
}

func (s *sequence) checkSettings() {
	group, restricted := s.tenant.HierarchySettings()
	if expect(s, "the default group", group, landing); s.converged {
		expect(s, "whether creating a group is restricted", restricted, s.restrictGroupCreation)
	}
}
