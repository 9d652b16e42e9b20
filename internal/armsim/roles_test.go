package armsim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func role(name string, scopes ...string) string {
	return fmt.Sprintf(`{"properties":{"roleName":%q,"assignableScopes":["%s"],"permissions":[{"actions":["b/read","a/*"]}]}}`, name, strings.Join(scopes, `","`))
}

func roleAt(scope string) string { return scope + roles + "/" + numbered(1) }

func TestARolesLife(t *testing.T) {
	c := start(t, armsim.Instant())
	c.put(roleAt(groupA1), role("First", groupA1)).is(201).has("id", roleAt("")).has("properties.type", "CustomRole").
		has("properties.permissions.0.actions.*", "b/read,a/*").has("properties.permissions.0.notActions", "[]")
	createdOn := c.get(roleAt(subscription)).is(200).has("id", roleAt(subscription)).at("properties.createdOn")

	updated := c.put(roleAt(groupA1), role("Second", groupA1)).is(201).has("properties.createdBy", "null")
	updated.has("properties.createdOn", updated.at("properties.updatedOn"))
	read := c.get(roleAt(groupA1)).has("properties.roleName", "Second").has("properties.createdOn", createdOn).has("properties.createdBy", armsim.CallerID)
	differ(t, "updatedOn in the answer and in a read", updated.at("properties.updatedOn"), read.at("properties.updatedOn"))

	c.delete(roleAt(groupA1)).is(200)
	c.delete(roleAt(groupA1)).is(204)
	c.get(roleAt(groupA1)).refused(404, "RoleDefinitionDoesNotExist", "The specified role definition with ID '"+numbered(1)+"' does not exist.")
}

func TestARoleIsFoundOnlyWhereItIsAssignable(t *testing.T) {
	c := start(t, armsim.Instant())
	const names = "value.*.properties.roleName"
	c.put(roleAt(groupA1), role("Bob's", groupA1, subscription)).is(201)
	c.get(roleAt(groupA)).is(404)
	c.get(roleAt(groupA2)).is(404)
	c.get(roleAt("")).is(200)
	c.holding(armsim.ReaderRole, groupA2).get(roleAt("")).is(404)
	c.get(resourceGroup+roles+"?$filter=type eq 'CustomRole'").has(names, list(armsim.FoundingRoleName, "Bob's"))
	c.get(groupA1+roles+"?$filter=roleName eq 'BOB''S'").has(names, "Bob's")
	c.get(groupA2+roles+"?$filter=roleName eq 'Bob''s'").is(200).has("value", "[]")
	c.get(groupA2+roles+"?$filter=roleName eq 'reader'").has("value.*.name", "acdd72a7-3385-48ef-bd42-f606fba81ae7").
		has("value.0.properties.type", "BuiltInRole").has("value.0.properties.assignableScopes", `["/"]`)
}

func TestRefusedRoles(t *testing.T) {
	c := start(t, armsim.Instant())
	path := roleAt(groupA1)
	c.put(path, role(strings.ToUpper(armsim.FoundingRoleName), groupA1)).refused(409, "RoleDefinitionWithSameNameExists")
	c.put(path, role("r", groupA1, groupA2)).refused(400, "InvalidAssignableScope", "only one management group")
	c.put(path, role("r", "/")).refused(400, "InvalidAssignableScope")
	c.put(path, role("r", "/subscriptions/*")).refused(400, "InvalidAssignableScope")
	c.put(path, role(strings.Repeat("r", 513), groupA1)).refused(400, "InvalidRoleDefinitionName")
	c.put(path, strings.Replace(role("r", groupA1), "a/*", "*/*", 1)).refused(400, "InvalidActionOrNotAction", "multiple wildcards")
	c.put(groupA1+roles+"/"+armsim.ReaderRole, role("r", groupA1)).refused(400, "BuiltInRoleCannotBeChanged")
	c.holding(armsim.OwnerRole, groupA1).put(path, role("r", groupA1, armsim.SubscriptionID(armsim.SubscriptionGUID(1)))).
		refused(403, "LinkedAuthorizationFailed", "linked scope(s)")
	equal(t, "custom roles", len(c.CustomRoles()), 1)
	c.put(path, role("r", groups+"/not-checked")).is(201)
}

func TestAnAssignedRoleKeepsItsScopeAndStays(t *testing.T) {
	c := start(t, armsim.Instant())
	const path = groupA + roles + "/" + armsim.FoundingRole
	c.put(path, role("r", groupA2)).refused(409, "RoleScopeBeingRemovedContainsAssignments", "under scope '"+groupA+"'")
	c.delete(path).refused(409, "RoleDefinitionHasAssignments")
	c.get(path).has("properties.assignableScopes.*", groupA)
}

func TestPermissionsComeFromActionsLessNotActions(t *testing.T) {
	c := start(t, armsim.Instant())
	custom := c.AddRole(armsim.Role{Name: "r", Permissions: []armsim.Permission{{
		Actions: []string{"MICROSOFT.AUTHORIZATION/*"}, NotActions: []string{"*/policyDefinitions/delete"},
	}}})
	c = c.holding(custom.ID, groupA1)
	c.put(subscription+definitions+"/d", definition("")).is(201)
	c.delete(subscription+definitions+"/d").refused(403, "AuthorizationFailed", "'Microsoft.Authorization/policyDefinitions/delete'")
	c.put(groupA+definitions+"/d", definition("")).is(403)
	c.get(groupA1).is(403)
	c.alsoHolding(armsim.OwnerRole, subscription).delete(subscription + definitions + "/d").is(200)
}
