package authorization

import (
	"errors"
	"fmt"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// listedRole is a role as the Azure CLI prints it: Azure's own, with its properties brought up a level.
type listedRole struct {
	Name, RoleName, RoleType, Description string
	AssignableScopes                      []string
	Permissions                           []Permission
}

// SeedRoleList adds the roles that `az role definition list` printed, unchecked. Each replaces the one with its GUID.
func (s *Access) SeedRoleList(content []byte) error {
	var listed []listedRole
	if err := rawjson.DecodeFile(content, &listed); err != nil {
		return fmt.Errorf("reading the output of az role definition list --output json: %w", err)
	}
	if len(listed) == 0 {
		return errors.New("it lists no role")
	}
	for i, role := range listed {
		if !arm.IsGUID(role.Name) || role.RoleName == "" || role.RoleType != "BuiltInRole" && role.RoleType != "CustomRole" {
			return fmt.Errorf("role %d: it needs a GUID as its name, a roleName, and BuiltInRole or CustomRole as its roleType", i+1)
		}
	}
	for _, role := range listed {
		s.AddRole(Role{
			ID: role.Name, Name: role.RoleName, Description: role.Description, BuiltIn: role.RoleType == "BuiltInRole",
			AssignableScopes: role.AssignableScopes, Permissions: role.Permissions,
		})
	}
	return nil
}
