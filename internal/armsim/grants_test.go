package armsim_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// grant is the body of a role assignment, with any further properties as JSON members.
func grant(role, principal string, more ...string) string {
	return `{"properties":{` + list(append(more, fmt.Sprintf(`"roleDefinitionId":"%s/%s","principalId":%q`, roles, role, principal))...) + `}}`
}

func grantAt(scope string, n int) string { return scope + grants + "/" + numbered(n) }

var readerRoleAssignment = grant(armsim.ReaderRole, armsim.PrincipalID)

func TestARoleAssignmentsLife(t *testing.T) {
	c := start(t, armsim.Instant())
	path := grantAt(resourceGroup, 1)
	created := c.put(path, readerRoleAssignment).is(201).has("id", path).has("properties.scope", resourceGroup).has("properties.principalType", "Group").
		has("properties.description", "null").has("properties.condition", "null").has("properties.createdBy", "null")
	read := c.get(strings.ToLower(path)).is(200).has("id", path).has("properties.createdBy", armsim.CallerID)
	differ(t, "createdOn in the answer and in a read", created.at("properties.createdOn"), read.at("properties.createdOn"))
	c.get(grantAt(subscription, 1)).is(404)
	c.delete(grantAt(subscription, 1)).is(204)

	c.put(path, grant(armsim.ReaderRole, armsim.PrincipalID, `"description":"why"`, `"condition":"x"`)).is(201)
	c.get(path).has("properties.description", "why").has("properties.conditionVersion", "2.0").has("properties.createdOn", read.at("properties.createdOn"))
	c.put(path, readerRoleAssignment).is(201).has("properties.condition", "null").has("properties.conditionVersion", "null")

	c.delete(path).is(200).has("id", path)
	c.delete(path).is(204)
	c.get(path).refused(404, "RoleAssignmentNotFound", "The role assignment '"+numbered(1)+"' is not found.")
}

func TestARoleIDIsSpelledForTheRequestsScope(t *testing.T) {
	c := start(t, armsim.Instant())
	const reader, roleID = roles + "/" + armsim.ReaderRole, "properties.roleDefinitionId"
	foreign := strings.Replace(readerRoleAssignment, roles, "/subscriptions/"+numbered(9)+roles, 1)
	c.put(grantAt(groupA, 1), foreign).is(201).has(roleID, reader)
	c.put(grantAt(resourceGroup, 2), foreign).is(201).has(roleID, subscription+reader)
	c.get(resourceGroup+grants).has("value.1.id", grantAt(groupA, 1)).has("value.1."+roleID, subscription+reader)
	c.alsoHolding(armsim.OwnerRole, "/").put(grantAt("", 3), foreign).is(201).has("id", grantAt("", 3)).has("properties.scope", "/").has(roleID, reader)
}

func TestRoleAssignmentsConflictByNameAndByContent(t *testing.T) {
	c := start(t, armsim.Instant())
	c.put(grantAt(resourceGroup, 1), readerRoleAssignment).is(201)
	c.put(grantAt(strings.ToUpper(resourceGroup), 2), readerRoleAssignment).refused(409, "RoleAssignmentExists",
		"The role assignment already exists. The ID of the existing role assignment is "+strings.ReplaceAll(numbered(1), "-", "")+".")
	c.put(grantAt(subscription, 1), readerRoleAssignment).refused(400, "RoleAssignmentUpdateNotPermitted")
	c.put(grantAt(resourceGroup, 1), grant(armsim.ReaderRole, armsim.OtherCallerID)).refused(400, "RoleAssignmentUpdateNotPermitted")
	c.put(grantAt(resourceGroup, 1), grant(armsim.OwnerRole, armsim.PrincipalID)).refused(400, "RoleAssignmentUpdateNotPermitted")
	equal(t, "grants made", len(c.RoleAssignmentHistory()), 1)
	c.put(grantAt(subscription, 2), readerRoleAssignment).is(201)
}

func TestRefusedRoleAssignments(t *testing.T) {
	c := start(t, armsim.Instant())
	path := grantAt(root, 1)
	data := c.AddRole(armsim.Role{Name: "data", Permissions: []armsim.Permission{{DataActions: []string{"Microsoft.Storage/*"}}}})
	c.put(path, grant(armsim.ReaderRole, numbered(9))).refused(400, "PrincipalNotFound", "does not exist in the directory "+armsim.TenantID)
	c.put(path, grant(armsim.ReaderRole, armsim.PrincipalID, `"principalType":"User"`)).refused(400, "UnmatchedPrincipalType", "PrinciaplType")
	c.put(path, grant(numbered(9), armsim.PrincipalID)).refused(400, "RoleDefinitionDoesNotExist")
	c.put(path, grant(armsim.FoundingRole, armsim.PrincipalID)).refused(400, "RoleAssignmentScopeNotAssignableToRoleDefinition", armsim.FoundingRoleName)
	c.put(path, grant(data.ID, armsim.PrincipalID)).refused(400, "RoleAssignmentScopeNotAssignableToRoleDefinition")
	c.put(path, grant(armsim.ReaderRole, "someone")).refused(400, "InvalidPrincipalId")
	c.put(path, grant("Reader", armsim.PrincipalID)).refused(400, "InvalidRoleDefinitionId")
	c.put(path, grant(armsim.ReaderRole, armsim.PrincipalID, `"description":"`+strings.Repeat("x", 2049)+`"`)).is(400)
	c.put(root+grants+"/name", readerRoleAssignment).refused(400, "InvalidRoleAssignmentId")
	equal(t, "grants made", len(c.RoleAssignmentHistory()), 0)
	c.put(grantAt(subscription, 1), grant(data.ID, armsim.PrincipalID)).is(201)
	c.holding(armsim.ContributorRole, root).put(path, readerRoleAssignment).refused(403, "AuthorizationFailed", "or an ABAC condition not fulfilled")
}

func TestATypeGetsANewPrincipalPastReplication(t *testing.T) {
	c := start(t, armsim.Instant())
	c.HidePrincipal(armsim.OtherCallerID, time.Hour)
	c.put(grantAt(groupA, 1), grant(armsim.ReaderRole, armsim.OtherCallerID, `"principalType":"User"`)).is(201)
	c.put(grantAt(groupA1, 2), grant(armsim.ReaderRole, armsim.OtherCallerID)).refused(400, "PrincipalNotFound")
	c.Settle()
	c.put(grantAt(groupA1, 2), grant(armsim.ReaderRole, armsim.OtherCallerID)).is(201)
	c.RemovePrincipal(armsim.OtherCallerID)
	c.get(grantAt(groupA1, 2)).is(200)
	c.put(grantAt(groupA2, 3), grant(armsim.ReaderRole, armsim.OtherCallerID)).refused(400, "PrincipalNotFound")
}

func TestListingRoleAssignments(t *testing.T) {
	c := start(t, armsim.Instant())
	const scopes, user = "value.*.properties.scope", armsim.OtherCallerID
	c.AddPrincipal(armsim.Principal{ID: user, Type: armsim.UserPrincipal, MemberOf: []string{numbered(9)}})
	c.AddPrincipal(armsim.Principal{ID: numbered(9), Type: armsim.GroupPrincipal, MemberOf: []string{armsim.PrincipalID}})
	c.put(grantAt(resourceGroup, 1), grant(armsim.ReaderRole, user)).is(201)
	c.put(grantAt(groupA2, 2), grant(armsim.ReaderRole, user)).is(201)

	c.get(subscription+grants).has(scopes, list(root, subscription, resourceGroup))
	c.get(subscription+grants+"?$filter=atScope()").has(scopes, list(root, subscription))
	c.get(subscription+grants+"?$filter=principalId eq '"+user+"'").has(scopes, resourceGroup)
	c.get(subscription+grants+"?$filter=assignedTo('"+user+"')").has(scopes, list(subscription, resourceGroup))
	c.get(subscription+grants+"?$filter=atScope() and assignedTo('"+user+"')").has(scopes, subscription)
	c.get(resourceGroup+"2"+grants).has(scopes, list(root, subscription))
}

func TestASubscriptionKeepsItsLastAdministrator(t *testing.T) {
	c := start(t, armsim.Instant())
	c.AddRoleAssignment(armsim.RoleAssignment{Name: numbered(1), Scope: subscription, RoleID: armsim.OwnerRole, PrincipalID: armsim.PrincipalID})
	c.AddRoleAssignment(armsim.RoleAssignment{Name: numbered(2), Scope: subscription, RoleID: armsim.UserAccessAdministratorRole, PrincipalID: armsim.PrincipalID})
	c = c.holding(armsim.RBACAdministratorRole, root)
	c.RemoveRoleAssignment(armsim.CallerRoleAssignment)
	c.delete(grantAt(subscription, 1)).is(200)
	c.delete(grantAt(subscription, 2)).refused(412, "CannotDeleteLastRbacAdminAssignment")
	c.AddPrincipal(armsim.Principal{ID: c.caller.ObjectID, GlobalAdministrator: true})
	c.delete(grantAt(subscription, 2)).is(200)
}

func TestALockStopsDeletesAtAndBelowItsScope(t *testing.T) {
	c := start(t, armsim.Instant())
	const vault = resourceGroup + "/providers/Microsoft.KeyVault/vaults/v"
	c.Lock(resourceGroup)
	for n, scope := range []string{resourceGroup, vault, resourceGroup + "2", subscription} {
		c.put(grantAt(scope, n), readerRoleAssignment).is(201)
	}
	c.put(vault+assignments+"/a", assignment(armsim.BaselineSet, "")).is(201)
	c.get(subscription+authorization+"/locks").has("value.*.id", resourceGroup+authorization+"/locks/"+armsim.LockName).has("value.0.properties.level", "CanNotDelete")

	c.delete(grantAt(resourceGroup, 0)).refused(409, "ScopeLocked", resourceGroup)
	c.delete(grantAt(vault, 1)).refused(409, "ScopeLocked")
	c.delete(vault+assignments+"/a").refused(409, "ScopeLocked")
	c.delete(grantAt(resourceGroup+"2", 2)).is(200)
	c.delete(grantAt(subscription, 3)).is(200)
	c.Unlock(resourceGroup)
	c.delete(grantAt(vault, 1)).is(200)
}

func TestARemovedScopeTakesItsRoleAssignmentsWithIt(t *testing.T) {
	c := start(t, armsim.Instant())
	c.put(grantAt(resourceGroup, 1), readerRoleAssignment).is(201)
	c.RemoveScope(resourceGroup)
	c.get(grantAt(resourceGroup, 1)).refused(404, "ResourceGroupNotFound", "'Apps'")
	equal(t, "grants at the subscription", len(c.RoleAssignmentsAt(subscription)), 1)
	c.RestoreScope(resourceGroup)
	c.get(grantAt(resourceGroup, 1)).refused(404, "RoleAssignmentNotFound")
}

func TestOnlyFilesharesGivesSMBAccess(t *testing.T) {
	const account = resourceGroup + "/providers/Microsoft.Storage/storageAccounts/files"
	const share, fileShare = account + "/fileServices/default/shares/team", account + "/fileServices/default/fileshares/team"
	for name, test := range map[string]struct {
		scope, role string
		access      bool
	}{
		"at shares":        {share, armsim.SMBShareContributorRole, false},
		"at fileshares":    {fileShare, armsim.SMBShareReaderRole, true},
		"at the account":   {account, armsim.SMBShareElevatedContributorRole, true},
		"at a group above": {groupA, armsim.SMBShareReaderRole, true},
		"at another share": {fileShare + "2", armsim.SMBShareReaderRole, false},
		"as Owner":         {fileShare, armsim.OwnerRole, false},
		"with a blob role": {account, armsim.BlobDataContributorRole, false},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, armsim.Instant())
			c.put(grantAt(test.scope, 1), grant(test.role, armsim.PrincipalID)).is(201)
			c.get(grantAt(test.scope, 1)).is(200).has("properties.scope", test.scope)
			equal(t, "access by the share's ID", c.HasSMBAccess(armsim.PrincipalID, share), test.access)
			equal(t, "access by its scope", c.HasSMBAccess(armsim.PrincipalID, fileShare), test.access)
			equal(t, "another principal's access", c.HasSMBAccess(armsim.OtherCallerID, share), false)
		})
	}
}
