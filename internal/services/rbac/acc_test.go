package rbac_test

import (
	"fmt"
	"testing"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestAccRoleDefinition(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	describe := func(typeName string, scope resourceid.ID) acctest.Resource {
		version := func(guid, name, description, action string) acctest.Version {
			return acctest.Version{
				Arguments: fmt.Sprintf("role_definition_id = %q\nname = %q\nscope = %q\ndescription = %q\npermissions { actions = [%q] }",
					guid, name, scope, description, action),
				ID:         scope.String() + acctest.Authorization + "roleDefinitions/" + guid,
				Properties: acctest.Properties{"roleName": name, "description": description, "permissions.0.actions.0": action},
			}
		}
		guid, name := uuid.NewString(), site.Name(typeName)
		updated := version(guid, name, "Second", "Microsoft.Compute/*/read")
		return acctest.Resource{
			Type:     typeName,
			Created:  version(guid, name, "First", "*/read"),
			Updated:  updated,
			Replaced: version(uuid.NewString(), name+"2", "Second", "Microsoft.Compute/*/read"),
			Drift:    func() { site.Edit(updated.ID, "description", "Drifted") },
		}
	}
	site.TestStandardSteps(describe("azscope_role_definition", site.AddGroup("roles").ID()), describe("azurerm_role_definition", site.Subscription.ID()))
}

func TestAccRoleAssignment(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	principal := site.Caller()
	describe := func(typeName string, scope resourceid.ID) acctest.Resource {
		// The sweeper finds a role assignment by its description.
		version := func(name, description string) acctest.Version {
			return acctest.Version{
				Arguments: fmt.Sprintf("name = %q\nscope = %q\nprincipal_id = %q\nrole_definition_name = \"Reader\"\ndescription = %q",
					name, scope, principal, site.Name(description)),
				ID:         scope.String() + acctest.Authorization + "roleAssignments/" + name,
				Properties: acctest.Properties{"principalId": principal, "description": site.Name(description)},
			}
		}
		name := uuid.NewString()
		updated := version(name, "second")
		return acctest.Resource{
			Type:     typeName,
			Created:  version(name, "first"),
			Updated:  updated,
			Replaced: version(uuid.NewString(), "second"),
			Drift:    func() { site.Edit(updated.ID, "description", site.Name("drifted")) },
			Warnings: givingUp,
		}
	}
	site.TestStandardSteps(describe("azscope_role_assignment", site.AddGroup("roles").ID()), describe("azurerm_role_assignment", site.Subscription.ID()))
}
