package armsim_test

import (
	"path"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const scheduleInstances = authorization + "/roleAssignmentScheduleInstances?api-version=2020-10-01"

func TestPIMListsPlainRoleAssignmentsBesideItsOwn(t *testing.T) {
	c := start(t, armsim.Instant())
	c.RemoveRoleAssignment(armsim.FoundingRoleAssignment)
	plain := c.AddRoleAssignment(armsim.RoleAssignment{Scope: subscription, RoleID: armsim.ReaderRole, PrincipalID: armsim.PrincipalID})
	active := c.AddRoleAssignment(armsim.RoleAssignment{Scope: resourceGroup, RoleID: armsim.OwnerRole, PrincipalID: armsim.PrincipalID, PIM: armsim.PIMActivation})

	listed := c.get(subscription+scheduleInstances).is(200).
		has("value.1.properties.originRoleAssignmentId", plain.ID()).has("value.1.properties.assignmentType", "Assigned").has("value.1.properties.endDateTime", absent).
		has("value.2.properties.originRoleAssignmentId", active.ID()).has("value.2.properties.assignmentType", "Activated")
	equal(t, "a plain assignment's schedule", path.Base(listed.at("value.1.properties.roleAssignmentScheduleId")), plain.Name)
	differ(t, "an activation's schedule", path.Base(listed.at("value.2.properties.roleAssignmentScheduleId")), active.Name)
	c.get(subscription+scheduleInstances+"&$filter=atScope()").has("value.2", absent)

	c.Adjust(func(b *armsim.Behaviour) { b.NoPIMLicence = true })
	c.get(subscription+scheduleInstances).is(400).has("error.code", "AadPremiumLicenseRequired")
}
