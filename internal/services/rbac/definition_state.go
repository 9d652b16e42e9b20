package rbac

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// actionAttributes are in the order of actionLists.
var actionAttributes = []string{"actions", "not_actions", "data_actions", "not_data_actions"}

func actionLists(p *roles.Permission) []*[]string {
	return []*[]string{&p.Actions, &p.NotActions, &p.DataActions, &p.NotDataActions}
}

// id is, for the alias, azurerm's: it reads scope back from the second half, and replaces the role if that is respelt.
func (r definitionResource) id(scope, guid string) string {
	parsed := scopeIn(scope)
	if r.typeName != definitionAlias {
		return roles.ScopedDefinitionID(parsed, guid)
	}
	if !strings.HasPrefix(scope, "/") {
		scope = parsed.String()
	}
	return roles.DefinitionID(parsed, guid) + "|" + scope
}

// parseDefinitionID reads the ID of either type name.
func parseDefinitionID(value string) (scope, guid string, err error) {
	path, scope, composite := strings.Cut(strings.TrimSpace(value), "|")
	guid, roleErr := resourceid.ParseRole(path)
	if !composite {
		scope = scopeIn(path).Scope().String()
	}
	if _, scopeErr := parseRoleScope(scope); roleErr != nil || scopeErr != nil {
		return "", "", errors.Join(fmt.Errorf("%q does not name a role and its scope: expected {scope}/providers/Microsoft.Authorization/roleDefinitions/{guid}, or {role ID}|{scope}", value), roleErr)
	}
	return scope, guid, nil
}

// convert also reads azurerm's version 0, whose ID lacks the scope.
func (r definitionResource) convert(state *protocol.StoredState) error {
	id := state.String("id")
	if state.TypeName == definitionAlias && !strings.Contains(id, "|") {
		id += "|" + state.String("scope")
	}
	scope, guid, err := parseDefinitionID(id)
	if err != nil {
		return err
	}
	if state.TypeName != r.typeName {
		id = r.id(scope, guid)
	}
	state.SetString("id", id)
	for name, value := range map[string]string{"role_definition_id": guid, "role_definition_resource_id": roles.DefinitionID(scopeIn(scope), guid)} {
		if state.String(name) == "" {
			state.SetString(name, value)
		}
	}
	return nil
}

// definitionOf reads the known parts of a configuration, plan or state.
func definitionOf(object cty.Value) roles.Definition {
	role := roles.Definition{
		GUID: guidIn(attribute.TextOf(object, "role_definition_id")), Name: strings.TrimSpace(attribute.TextOf(object, "name")), Description: attribute.TextOf(object, "description"),
	}
	scopes, _ := attribute.Texts(object, "assignable_scopes")
	seen := map[string]bool{}
	for _, scope := range parseScopes(scopes) {
		if !seen[scope.Key()] {
			seen[scope.Key()] = true
			role.AssignableScopes = append(role.AssignableScopes, scope.String())
		}
	}
	if object.IsNull() || !isSet(object, "permissions") || !object.GetAttr("permissions").IsKnown() {
		return role
	}
	for _, block := range object.GetAttr("permissions").AsValueSlice() {
		var permission roles.Permission
		for i, list := range actionLists(&permission) {
			if block.IsKnown() {
				*list, _ = attribute.Texts(block, actionAttributes[i])
			}
			for j, action := range *list {
				(*list)[j] = strings.TrimSpace(action)
			}
		}
		role.Permissions = append(role.Permissions, permission)
	}
	return role
}

func flattenPermission(permission roles.Permission) map[string]any {
	block := attribute.Values{}
	for i, list := range actionLists(&permission) {
		block[actionAttributes[i]] = *list
	}
	return block
}

// saveIdentity records which role the resource is.
func (r definitionResource) saveIdentity(d *schema.ResourceData, scope, guid string) error {
	d.SetId(r.id(scope, guid))
	recorded := attribute.String(d, "role_definition_id")
	respell(&recorded, guid, sameGUID)
	return attribute.Set(d, attribute.Values{"scope": scope, "role_definition_id": recorded, "role_definition_resource_id": roles.DefinitionID(scopeIn(scope), guid)})
}

// saveContent writes what differs from the recorded role, so that state keeps its spelling and order.
func saveContent(d *schema.ResourceData, recorded, actual roles.Definition) error {
	changed := attribute.Values{}
	if recorded.Name != actual.Name {
		changed["name"] = actual.Name
	}
	if recorded.Description != actual.Description {
		changed["description"] = actual.Description
	}
	if !sameScopes(recorded.AssignableScopes, actual.AssignableScopes) {
		changed["assignable_scopes"] = actual.AssignableScopes
	}
	if !samePermissions(recorded.Permissions, actual.Permissions) {
		blocks := make([]map[string]any, len(actual.Permissions))
		for i, permission := range actual.Permissions {
			blocks[i] = flattenPermission(permission)
		}
		changed["permissions"] = blocks
	}
	return attribute.Set(d, changed)
}
