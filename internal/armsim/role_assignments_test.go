package armsim_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// roleAssignment is the body of a role assignment, with any further properties as JSON members.
func roleAssignment(role, principal string, more ...string) string {
	return `{"properties":{` + list(append(more, fmt.Sprintf(`"roleDefinitionId":"%s/%s","principalId":%q`, roles, role, principal))...) + `}}`
}

func roleAssignmentAt(scope string, n int) string { return scope + roleAssignments + "/" + numbered(n) }

var readerRoleAssignment = roleAssignment(armsim.ReaderRole, armsim.PrincipalID)

func TestARoleAssignmentsLife(t *testing.T) {
	c := start(t, armsim.Instant())
	path := roleAssignmentAt(resourceGroup, 1)
	created := c.put(path, readerRoleAssignment).is(201).has("id", path).has("properties.scope", resourceGroup).has("properties.principalType", "Group").
		has("properties.description", "null").has("properties.condition", "null").has("properties.createdBy", "null")
	read := c.get(strings.ToLower(path)).is(200).has("id", path).has("properties.createdBy", armsim.CallerID)
	differ(t, "createdOn in the answer and in a read", created.at("properties.createdOn"), read.at("properties.createdOn"))
	c.get(roleAssignmentAt(subscription, 1)).is(404)
	c.delete(roleAssignmentAt(subscription, 1)).is(204)

	c.put(path, roleAssignment(armsim.ReaderRole, armsim.PrincipalID, `"description":"why"`, `"condition":"x"`)).is(201)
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
	c.put(roleAssignmentAt(groupA, 1), foreign).is(201).has(roleID, reader)
	c.put(roleAssignmentAt(resourceGroup, 2), foreign).is(201).has(roleID, subscription+reader)
	c.get(resourceGroup+roleAssignments).has("value.1.id", roleAssignmentAt(groupA, 1)).has("value.1."+roleID, subscription+reader)
	c.alsoHolding(armsim.OwnerRole, "/").put(roleAssignmentAt("", 3), foreign).is(201).has("id", roleAssignmentAt("", 3)).has("properties.scope", "/").has(roleID, reader)
}

func TestRoleAssignmentsConflictByNameAndByContent(t *testing.T) {
	c := start(t, armsim.Instant())
	c.put(roleAssignmentAt(resourceGroup, 1), readerRoleAssignment).is(201)
	c.put(roleAssignmentAt(strings.ToUpper(resourceGroup), 2), readerRoleAssignment).refused(409, "RoleAssignmentExists",
		"The role assignment already exists. The ID of the existing role assignment is "+strings.ReplaceAll(numbered(1), "-", "")+".")
	c.put(roleAssignmentAt(subscription, 1), readerRoleAssignment).refused(400, "RoleAssignmentUpdateNotPermitted")
	c.put(roleAssignmentAt(resourceGroup, 1), roleAssignment(armsim.ReaderRole, armsim.OtherCallerID)).refused(400, "RoleAssignmentUpdateNotPermitted")
	c.put(roleAssignmentAt(resourceGroup, 1), roleAssignment(armsim.OwnerRole, armsim.PrincipalID)).refused(400, "RoleAssignmentUpdateNotPermitted")
	equal(t, "role assignments made", len(c.RoleAssignmentHistory()), 1)
	c.put(roleAssignmentAt(subscription, 2), readerRoleAssignment).is(201)
}

func TestRefusedRoleAssignments(t *testing.T) {
	c := start(t, armsim.Instant())
	path := roleAssignmentAt(root, 1)
	data := c.AddRole(armsim.Role{Name: "data", Permissions: []armsim.Permission{{DataActions: []string{"Microsoft.Storage/*"}}}})
	c.put(path, roleAssignment(armsim.ReaderRole, numbered(9))).refused(400, "PrincipalNotFound", "does not exist in the directory "+armsim.TenantID)
	c.put(path, roleAssignment(armsim.ReaderRole, armsim.PrincipalID, `"principalType":"User"`)).refused(400, "UnmatchedPrincipalType", "PrinciaplType")
	c.put(path, roleAssignment(numbered(9), armsim.PrincipalID)).refused(400, "RoleDefinitionDoesNotExist")
	c.put(path, roleAssignment(armsim.FoundingRole, armsim.PrincipalID)).refused(400, "RoleAssignmentScopeNotAssignableToRoleDefinition", armsim.FoundingRoleName)
	c.put(path, roleAssignment(data.ID, armsim.PrincipalID)).refused(400, "RoleAssignmentScopeNotAssignableToRoleDefinition")
	c.put(path, roleAssignment(armsim.ReaderRole, "someone")).refused(400, "InvalidPrincipalId")
	c.put(path, roleAssignment("Reader", armsim.PrincipalID)).refused(400, "InvalidRoleDefinitionId")
	c.put(path, roleAssignment(armsim.ReaderRole, armsim.PrincipalID, `"description":"`+strings.Repeat("x", 2049)+`"`)).is(400)
	c.put(root+roleAssignments+"/name", readerRoleAssignment).refused(400, "InvalidRoleAssignmentId")
	equal(t, "role assignments made", len(c.RoleAssignmentHistory()), 0)
	c.put(roleAssignmentAt(subscription, 1), roleAssignment(data.ID, armsim.PrincipalID)).is(201)
	c.holding(armsim.ContributorRole, root).put(path, readerRoleAssignment).refused(403, "AuthorizationFailed", "or an ABAC condition not fulfilled")
}

func TestATypeGetsANewPrincipalPastReplication(t *testing.T) {
	c := start(t, armsim.Instant())
	c.HidePrincipal(armsim.OtherCallerID, time.Hour)
	c.put(roleAssignmentAt(groupA, 1), roleAssignment(armsim.ReaderRole, armsim.OtherCallerID, `"principalType":"User"`)).is(201)
	c.put(roleAssignmentAt(groupA1, 2), roleAssignment(armsim.ReaderRole, armsim.OtherCallerID)).refused(400, "PrincipalNotFound")
	c.Settle()
	c.put(roleAssignmentAt(groupA1, 2), roleAssignment(armsim.ReaderRole, armsim.OtherCallerID)).is(201)
	c.RemovePrincipal(armsim.OtherCallerID)
	c.get(roleAssignmentAt(groupA1, 2)).is(200)
	c.put(roleAssignmentAt(groupA2, 3), roleAssignment(armsim.ReaderRole, armsim.OtherCallerID)).refused(400, "PrincipalNotFound")
}

func TestListingRoleAssignments(t *testing.T) {
	c := start(t, armsim.Instant())
	const scopes, user = "value.*.properties.scope", armsim.OtherCallerID
	c.AddPrincipal(armsim.Principal{ID: user, Type: armsim.UserPrincipal, MemberOf: []string{numbered(9)}})
	c.AddPrincipal(armsim.Principal{ID: numbered(9), Type: armsim.GroupPrincipal, MemberOf: []string{armsim.PrincipalID}})
	c.put(roleAssignmentAt(resourceGroup, 1), roleAssignment(armsim.ReaderRole, user)).is(201)
	c.put(roleAssignmentAt(groupA2, 2), roleAssignment(armsim.ReaderRole, user)).is(201)

	c.get(subscription+roleAssignments).has(scopes, list(root, subscription, resourceGroup))
	c.get(subscription+roleAssignments+"?$filter=atScope()").has(scopes, list(root, subscription))
	c.get(subscription+roleAssignments+"?$filter=principalId eq '"+user+"'").has(scopes, resourceGroup)
	c.get(subscription+roleAssignments+"?$filter=assignedTo('"+user+"')").has(scopes, list(subscription, resourceGroup))
	c.get(subscription+roleAssignments+"?$filter=atScope() and assignedTo('"+user+"')").has(scopes, subscription)
	c.get(resourceGroup+"2"+roleAssignments).has(scopes, list(root, subscription))
}

func TestASubscriptionKeepsItsLastAdministrator(t *testing.T) {
	c := start(t, armsim.Instant())
	c.AddRoleAssignment(armsim.RoleAssignment{Name: numbered(1), Scope: subscription, RoleID: armsim.OwnerRole, PrincipalID: armsim.PrincipalID})
	c.AddRoleAssignment(armsim.RoleAssignment{Name: numbered(2), Scope: subscription, RoleID: armsim.UserAccessAdministratorRole, PrincipalID: armsim.PrincipalID})
	c = c.holding(armsim.RBACAdministratorRole, root)
	c.RemoveRoleAssignment(armsim.CallerRoleAssignment)
	c.delete(roleAssignmentAt(subscription, 1)).is(200)
	c.delete(roleAssignmentAt(subscription, 2)).refused(412, "CannotDeleteLastRbacAdminAssignment")
	c.AddPrincipal(armsim.Principal{ID: c.caller.ObjectID, GlobalAdministrator: true})
	c.delete(roleAssignmentAt(subscription, 2)).is(200)
}

func TestACallerThatDeletesItsOwnRoleAssignmentIsLockedOut(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadLag: time.Hour})
	c.delete(root + roleAssignments + "/" + armsim.CallerRoleAssignment).is(200)
	c.put(roleAssignmentAt(root, 1), roleAssignment(armsim.OwnerRole, armsim.CallerID)).refused(403, "AuthorizationFailed")
	c.withNewToken().get(groupA).refused(403, "AuthorizationFailed")
}

func TestARemovedScopeTakesItsRoleAssignmentsWithIt(t *testing.T) {
	c := start(t, armsim.Instant())
	c.put(roleAssignmentAt(resourceGroup, 1), readerRoleAssignment).is(201)
	c.RemoveScope(resourceGroup)
	c.get(roleAssignmentAt(resourceGroup, 1)).refused(404, "ResourceGroupNotFound", "'Apps'")
	equal(t, "role assignments at the subscription", len(c.RoleAssignmentsAt(subscription)), 1)
	c.RestoreScope(resourceGroup)
	c.get(roleAssignmentAt(resourceGroup, 1)).refused(404, "RoleAssignmentNotFound")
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
			c.put(roleAssignmentAt(test.scope, 1), roleAssignment(test.role, armsim.PrincipalID)).is(201)
			c.get(roleAssignmentAt(test.scope, 1)).is(200).has("properties.scope", test.scope)
			equal(t, "access by the share's ID", c.HasSMBAccess(armsim.PrincipalID, share), test.access)
			equal(t, "access by its scope", c.HasSMBAccess(armsim.PrincipalID, fileShare), test.access)
			equal(t, "another principal's access", c.HasSMBAccess(armsim.OtherCallerID, share), false)
		})
	}
}
