package rbac

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// definition is a custom role under one of its two type names, which differ in their ID.
type definition struct{ lifecycle.Name }

func definitionResource(name lifecycle.Name) lifecycle.Resource[roles.Definition] {
	d, scope := definition{name}, lifecycle.IDSpelling(resourceid.ParseScope)
	return lifecycle.Resource[roles.Definition]{
		Description: definitionDescription,
		Fields:      definitionSchema(),
		Spellings: lifecycle.Spellings{
			Strings: map[string]func(string) string{
				"name": strings.TrimSpace, "role_definition_id": guidIn, "role_definition_resource_id": resourceid.Key, "scope": scope, "assignable_scopes": scope,
				"actions": roles.ActionKey, "not_actions": roles.ActionKey, "data_actions": roles.ActionKey, "not_data_actions": roles.ActionKey,
			},
			Unordered: []string{"assignable_scopes", "permissions", "actions", "not_actions"},
		},
		Identity:               []string{"role_definition_id", "name"},
		ForceNew:               []string{"role_definition_id"},
		KeptThroughReplacement: true,

		Store:    func(client *azure.Client) *azure.Store[roles.Definition] { return roles.For(client).Definitions },
		Expand:   expandDefinition,
		Flatten:  d.flatten,
		ParseID:  parseDefinitionID,
		Import:   importDefinition,
		Convert:  d.convert,
		Describe: describeRole,
		Advice:   d.advice,
		InUse: func(ctx context.Context, client *azure.Client, role roles.Definition) string {
			return listAssignments(assignmentsOf(ctx, client, role))
		},
		Want: wantAssignableScopes,
		Plan: d.plan,
		List: definitionList,
	}
}

func describeRole(role roles.Definition) string { return fmt.Sprintf("role %q", role.Name) }

func expandDefinition(values cty.Value) roles.Definition {
	role := roles.Definition{
		GUID: guidIn(attribute.StringOf(values, "role_definition_id")), Scope: scopeIn(attribute.StringOf(values, "scope")),
		Name: strings.TrimSpace(attribute.StringOf(values, "name")), Description: attribute.StringOf(values, "description"),
	}
	seen := map[string]bool{}
	role.AssignableScopes = slices.DeleteFunc(attribute.Each(attribute.Strings(values, "assignable_scopes"), scopeIn), func(scope resourceid.ID) bool {
		repeated := seen[scope.Key()]
		seen[scope.Key()] = true
		return repeated
	})
	role.Permissions = attribute.Each(attribute.Blocks(values, "permissions"), func(block cty.Value) roles.Permission {
		actions := func(name string) []string { return attribute.Each(attribute.Strings(block, name), strings.TrimSpace) }
		return roles.Permission{Actions: actions("actions"), NotActions: actions("not_actions"), DataActions: actions("data_actions"), NotDataActions: actions("not_data_actions")}
	})
	return role
}

// flatten takes the scope from what is held, since Azure does not keep it. While that stays, so do the IDs.
func (d definition) flatten(role roles.Definition, held cty.Value) attribute.Map {
	values := attribute.Map{
		"name":               cty.StringVal(role.Name),
		"description":        attribute.StringValue(role.Description),
		"role_definition_id": cty.StringVal(role.GUID),
		"assignable_scopes":  attribute.ListValue(attribute.Each(role.AssignableScopes, resourceid.ID.String), cty.StringVal),
		"permissions":        attribute.ListValue(role.Permissions, flattenPermission),
	}
	if attribute.StringOf(held, "id") == "" {
		scope := cmp.Or(attribute.StringOf(held, "scope"), role.ScopeSpelling, role.Scope.String())
		values["scope"] = cty.StringVal(scope)
		attribute.Merged(values, d.ids(scope, role.GUID))
	} else {
		values["id"] = held.GetAttr("id")
	}
	return values
}

func flattenPermission(p roles.Permission) cty.Value {
	return cty.ObjectVal(attribute.Map{
		"actions": attribute.ListValue(p.Actions, cty.StringVal), "not_actions": attribute.ListValue(p.NotActions, cty.StringVal),
		"data_actions": attribute.SetValue(p.DataActions, cty.StringVal), "not_data_actions": attribute.SetValue(p.NotDataActions, cty.StringVal),
	})
}

// ids gives the alias azurerm's id: it reads scope back from the second half, and replaces the role if that is respelt.
func (d definition) ids(scope, guid string) attribute.Map {
	parsed := scopeIn(scope)
	id, resourceID := roles.ScopedDefinitionID(parsed, guid), roles.DefinitionID(parsed, guid)
	if !strings.HasPrefix(scope, "/") {
		scope = parsed.String()
	}
	if d.IsAlias() {
		id = resourceID + "|" + scope
	}
	return attribute.Map{"id": cty.StringVal(id), "role_definition_resource_id": cty.StringVal(resourceID)}
}

// parseDefinitionID reads the ID of either type name.
func parseDefinitionID(value string) (roles.Definition, error) {
	path, scope, composite := strings.Cut(value, "|")
	guid, roleErr := resourceid.ParseRole(path)
	if !composite {
		at := scopeIn(path).Scope()
		if roleErr == nil && at.Kind() == resourceid.KindTenant {
			return roles.Definition{GUID: guid}, nil
		}
		scope = at.String()
	}
	parsed, scopeErr := parseRoleScope(scope)
	if roleErr != nil || scopeErr != nil {
		return roles.Definition{}, errors.Join(fmt.Errorf("%q does not name a role and its scope: expected {scope}/providers/Microsoft.Authorization/roleDefinitions/{guid}, or {role ID}|{scope}", value), roleErr)
	}
	return roles.Definition{GUID: guid, Scope: parsed, ScopeSpelling: scope}, nil
}

// importDefinition gives a role whose ID has no scope the widest of those at which it is assignable.
func importDefinition(ctx context.Context, client *azure.Client, at roles.Definition) (roles.Definition, error) {
	role, err := roles.For(client).Definitions.Read(ctx, at)
	if err == nil && at.Scope.Kind() == resourceid.KindTenant && len(role.AssignableScopes) > 0 {
		group := slices.IndexFunc(role.AssignableScopes, func(scope resourceid.ID) bool { return scope.Kind() == resourceid.KindManagementGroup })
		role.Scope = role.AssignableScopes[max(group, 0)]
	}
	return role, err
}

// convert also reads azurerm's version 0, whose ID lacks the scope.
func (d definition) convert(state *protocol.StoredState) error {
	id := state.String("id")
	if state.TypeName == definitionAlias && !strings.Contains(id, "|") {
		id += "|" + state.String("scope")
	}
	role, err := parseDefinitionID(id)
	if err != nil {
		return err
	}
	ids := d.ids(role.ScopeSpelling, role.GUID)
	if state.TypeName != d.Type {
		id = ids["id"].AsString()
	}
	state.SetString("id", id)
	for name, value := range map[string]string{"role_definition_id": role.GUID, "role_definition_resource_id": ids["role_definition_resource_id"].AsString()} {
		if state.String(name) == "" {
			state.SetString(name, value)
		}
	}
	return nil
}

func (d definition) advice(ctx context.Context, client *azure.Client, role roles.Definition, err error) []string {
	const uniqueName = "A role's name is unique in the whole tenant, even where the other role cannot be seen. Under create_before_destroy, a replacement needs a new name."
	switch other, nameTaken := errors.AsType[*azure.ExistsError[roles.Definition]](err); {
	case nameTaken:
		return []string{uniqueName, "To manage the existing role here, import it, using this resource's own address:",
			report.ImportBlock(d.Type, d.ids(role.Scope.String(), other.Existing.GUID)["id"].AsString())}
	case azure.HasCode(err, roles.NameTakenCode):
		return []string{uniqueName}
	case azure.HasCode(err, roles.StillAssignedCode):
		rbac := roles.For(client)
		return []string{listAssignments(rbac.AssignmentsOf(ctx, role, rbac.AllAssignments)), stillAssignedAdvice}
	case azure.HasCode(err, roles.ScopeInUseCode):
		return []string{"Remove the role's assignments under that scope in one apply, and the scope in the next."}
	case azure.IsForbidden(err):
		return []string{"The signed-in identity needs Microsoft.Authorization/roleDefinitions/write on every assignable scope, old and new."}
	case azure.HasCode(err, "ReadOnlyDisabledSubscription"):
		return []string{"A disabled subscription among the assignable scopes blocks every change to the role."}
	}
	return nil
}
