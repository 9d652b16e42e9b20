package rbac

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	fileServiceType = "Microsoft.Storage/storageAccounts/fileServices"
	// shareType is the type of a share's resource ID. A role assignment there is accepted, but gives no SMB access.
	shareType = fileServiceType + "/shares"
	// accessType is where Azure Files looks for role assignments.
	accessType = fileServiceType + "/fileshares"
)

// smbRoles are the built-in SMB share roles, by GUID. No other role can take one of their names.
var smbRoles = map[string]string{
	"aba4ae5f-2193-4029-9191-0cb91df5e314": "Storage File Data SMB Share Reader",
	"0c867c2a-1d8c-454a-a3db-ab2ea1bdc8bb": "Storage File Data SMB Share Contributor",
	"a7264617-510b-434b-a828-9731dc254ea7": "Storage File Data SMB Share Elevated Contributor",
}

// smbRoleNamed returns the GUID of an SMB share role, or "".
func smbRoleNamed(name string) string {
	for guid, smbName := range smbRoles {
		if sameName(name, smbName) {
			return guid
		}
	}
	return ""
}

// effectiveScope is where a role has to be assigned to give access at the scope.
func effectiveScope(scope resourceid.ID, role string) resourceid.ID {
	if smbRoles[role] == "" {
		return scope
	}
	return accessScope(scope)
}

// accessScope turns a share's resource ID into its scope for data access, and leaves any other ID alone.
func accessScope(scope resourceid.ID) resourceid.ID {
	if !scope.HasType(shareType) {
		return scope
	}
	access, err := resourceid.Build(scope.Parent(), accessType, scope.Name())
	if err != nil {
		return scope // Only an ID within four bytes of the length limit gets here, and Azure refuses that.
	}
	return access
}

// hasFileDataActions reports whether any data action of the role can reach a file share.
func hasFileDataActions(role roles.Definition) bool {
	files := strings.ToLower(fileServiceType) + "/"
	return slices.ContainsFunc(role.Permissions, func(permission roles.Permission) bool {
		return slices.ContainsFunc(permission.DataActions, func(action string) bool {
			prefix, _, wildcard := strings.Cut(strings.ToLower(action), "*")
			return strings.HasPrefix(prefix, files) || wildcard && strings.HasPrefix(files, prefix)
		})
	})
}

func fileDataWarning(role roles.Definition, scope resourceid.ID) (summary, detail string) {
	return "Role \"" + role.Name + "\" may give no access to the files of share " + scope.Name(),
		"The role has file data actions, and scope is the share's resource ID, which ends in shares/" + scope.Name() +
			". Azure accepts a role assignment there, but SMB access follows only those on fileshares/" + scope.Name() +
			". Only the built-in SMB share roles are moved there for you. For access to the files, set scope to:\n\n  " +
			accessScope(scope).String()
}
