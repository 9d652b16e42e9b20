package roles

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/authorization/2022-05-01-preview/roledefinitions"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const customRole = "CustomRole"

// Definition is a role. Its GUID is in lower case.
type Definition struct {
	GUID, Name, Type, Description string
	AssignableScopes              []resourceid.ID
	Permissions                   []Permission
	// Scope is the one that its resource gives a custom role, which Azure does not keep. ScopeSpelling is set in an
	// import, since azurerm replaces a role whose scope is respelt.
	Scope         resourceid.ID
	ScopeSpelling string
}

// Permission is one block of what a role allows.
type Permission struct {
	Actions, NotActions, DataActions, NotDataActions []string
	Condition, ConditionVersion                      string
}

// ID has no scope, since a role is the same under all. It is the zero ID for a role that has no GUID yet.
func (d Definition) ID() resourceid.ID {
	id, _ := resourceid.Build(resourceid.ID{}, definitionType, d.GUID)
	return id
}

// NameKey is the key of the role that has a name, which is unique in the tenant.
func NameKey(name string) string { return "named " + strings.ToLower(strings.TrimSpace(name)) }

func (d Definition) keys() []string {
	if d.GUID == "" {
		return []string{NameKey(d.Name)}
	}
	return []string{d.ID().Key(), NameKey(d.Name)}
}

// Owner is the GUID of the built-in Owner role.
const Owner = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"

// IsCustom reports a role that is not built in.
func (d Definition) IsCustom() bool { return strings.EqualFold(d.Type, customRole) }

// AsCustom marks a role that a resource describes, which Azure has not typed yet.
func (d Definition) AsCustom() Definition {
	d.Type = customRole
	return d
}

// HasDataActions reports a role that allows anything on data.
func (d Definition) HasDataActions() bool {
	return slices.ContainsFunc(d.Permissions, func(p Permission) bool { return len(p.DataActions) > 0 })
}

// ActionKey is equal for two spellings of one action.
func ActionKey(action string) string { return strings.ToLower(strings.TrimSpace(action)) }

// setKey is equal for two lists that hold the same keys, in any order and however often.
func setKey[T any](items []T, key func(T) string) string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = key(item)
	}
	slices.Sort(keys)
	return strings.TrimSpace(strings.Join(slices.Compact(keys), "\n"))
}

// key leaves out the condition, which the provider does not manage. It is "" for an empty block.
func (p Permission) key() string {
	lists := []string{setKey(p.Actions, ActionKey), setKey(p.NotActions, ActionKey), setKey(p.DataActions, ActionKey), setKey(p.NotDataActions, ActionKey)}
	return strings.TrimRight(strings.Join(lists, "|"), "|")
}

func samePermissions(a, b []Permission) bool {
	return setKey(a, Permission.key) == setKey(b, Permission.key)
}

// shows goes by content, because Azure's timestamps are not stable.
func (d Definition) shows(written Definition) bool {
	return d.Name == written.Name && d.Description == written.Description && samePermissions(d.Permissions, written.Permissions) &&
		setKey(d.AssignableScopes, resourceid.ID.Key) == setKey(written.AssignableScopes, resourceid.ID.Key)
}

// withConditions carries over the conditions that existing blocks were given elsewhere, since a PUT without them would
// widen the role.
func withConditions(wanted, existing []Permission) ([]Permission, error) {
	switch {
	case !slices.ContainsFunc(existing, func(p Permission) bool { return p.Condition != "" }):
		return wanted, nil
	case samePermissions(wanted, existing):
		return existing, nil
	case len(wanted) != 1 || len(existing) != 1:
		return nil, errors.New("its permissions carry a condition that was set outside Terraform, and with several blocks it is not clear " +
			"which should keep it. Nothing was changed: edit the permissions where the condition was set")
	}
	block := wanted[0]
	block.Condition, block.ConditionVersion = existing[0].Condition, existing[0].ConditionVersion
	return []Permission{block}, nil
}

func definitionOf(model roledefinitions.RoleDefinition) Definition {
	properties := pointer.From(model.Properties)
	role := Definition{
		GUID: normalGUID(pointer.From(model.Name)), Name: pointer.From(properties.RoleName),
		Type: pointer.From(properties.Type), Description: pointer.From(properties.Description),
	}
	for _, spelling := range pointer.From(properties.AssignableScopes) {
		if scope, err := resourceid.Parse(spelling); err == nil {
			role.AssignableScopes = append(role.AssignableScopes, scope)
		}
	}
	for _, p := range pointer.From(properties.Permissions) {
		role.Permissions = append(role.Permissions, Permission{
			Actions: pointer.From(p.Actions), NotActions: pointer.From(p.NotActions),
			DataActions: pointer.From(p.DataActions), NotDataActions: pointer.From(p.NotDataActions),
			Condition: pointer.From(p.Condition), ConditionVersion: pointer.From(p.ConditionVersion),
		})
	}
	return role
}

// model always has actions, which Azure documents as required even for a role with data actions alone.
func (d Definition) model() roledefinitions.RoleDefinition {
	list := func(actions []string) *[]string { return new(append([]string{}, actions...)) }
	scopes, permissions := []string{}, []roledefinitions.Permission{}
	for _, scope := range d.AssignableScopes {
		scopes = append(scopes, scope.String())
	}
	for _, p := range d.Permissions {
		permissions = append(permissions, roledefinitions.Permission{
			Actions: list(p.Actions), NotActions: list(p.NotActions), DataActions: list(p.DataActions), NotDataActions: list(p.NotDataActions),
			Condition: optional(p.Condition), ConditionVersion: optional(p.ConditionVersion),
		})
	}
	return roledefinitions.RoleDefinition{Properties: &roledefinitions.RoleDefinitionProperties{
		RoleName: &d.Name, Type: new(customRole), Description: &d.Description, AssignableScopes: &scopes, Permissions: &permissions,
	}}
}
