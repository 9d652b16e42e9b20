package armsim_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestQuotasRefuseOneMoreButNoUpdate(t *testing.T) {
	c := start(t, armsim.Behaviour{Limits: armsim.Limits{
		Groups: 5, GroupResponseBytes: 100, RoleAssignmentsPerSubscription: 2, RoleAssignmentsPerGroup: 1, CustomRoles: 2,
		DefinitionsPerScope: 1, SetsPerScope: 1, SetsPerTenant: 2, AssignmentsPerScope: 1,
	}})
	c.put(groups+"/fifth", "{}").is(202)
	c.put(groups+"/sixth", "{}").refused(400, "BadRequest", "limit of 5")
	c.get(groupA+"?$expand=children").refused(400, "BadRequest", "The response of the message was too large.")

	c.creating(roleAssignmentAt(resourceGroup, 1), readerRoleAssignment).put(roleAssignmentAt(subscription, 2), readerRoleAssignment).refused(400, "RoleAssignmentLimitExceeded")
	c.creating(roleAssignmentAt(groupA, 3), readerRoleAssignment).put(roleAssignmentAt(groupA, 4), roleAssignment(armsim.OwnerRole, armsim.PrincipalID)).refused(400, "RoleAssignmentLimitExceeded")
	c.creating(roleAt(groupA), role("second", groupA)).put(groupA+roles+"/"+numbered(2), role("third", groupA)).refused(400, "RoleDefinitionLimitExceeded")

	aSet, anAssignment := set(reference(armsim.VersionedPolicy, ""), ""), assignment(armsim.BaselineSet, "")
	c.creating(someDefinition, definition("")).put(someDefinition+"2", definition("")).refused(409, "PolicyDefinitionQuotaExceeded",
		"Creating policy definition 'd2' would exceed the quota at current scope. Existing policy definitions: '1', the quota is: '1'.")
	c.creating(someSet, aSet).put(someSet+"2", aSet).refused(409, "PolicySetDefinitionQuotaExceeded", "current scope")
	c.creating(groupA1+sets+"/s", aSet).put(groupA2+sets+"/s", aSet).refused(409, "PolicySetDefinitionQuotaExceeded", "the tenant")
	c.creating(someAssignment, anAssignment).put(someAssignment+"2", anAssignment).refused(409, "PolicyAssignmentQuotaExceeded")

	c.put(roleAssignmentAt(groupA, 3), readerRoleAssignment).is(201)
	c.put(roleAt(groupA), role("renamed", groupA)).is(201)
	c.put(someDefinition, definition("")).is(201)
}
