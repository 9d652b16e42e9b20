package authorization

import (
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

// PIMOrigin says how Privileged Identity Management made a role assignment. It is empty for a plain one.
type PIMOrigin string

// What PIM makes a role assignment for.
const (
	PIMActivation PIMOrigin = "activation"
	PIMTimeBound  PIMOrigin = "time-bound"
	PIMPermanent  PIMOrigin = "permanent"
)

const instanceType = "Microsoft.Authorization/roleAssignmentScheduleInstances"

type instanceProperties struct {
	Scope            string `json:"scope"`
	RoleDefinitionID string `json:"roleDefinitionId"`
	PrincipalID      string `json:"principalId"`
	PrincipalType    string `json:"principalType"`
	ScheduleID       string `json:"roleAssignmentScheduleId"`
	OriginID         string `json:"originRoleAssignmentId"`
	Status           string `json:"status"`
	AssignmentType   string `json:"assignmentType"`
	MemberType       string `json:"memberType"`
	Start            string `json:"startDateTime"`
	End              string `json:"endDateTime,omitempty"`
}

// listScheduleInstances lists plain role assignments too, as Azure does.
func (c *call) listScheduleInstances() *arm.Reply {
	if refusal := c.Require(instanceType+"/read", c.Scope); refusal != nil {
		return refusal
	}
	if c.Behaviour.NoPIMLicence {
		return arm.Invalid("AadPremiumLicenseRequired", "The tenant needs an AAD Premium 2 license.")
	}
	assignments := arm.AtAndAbove(c.Call, c.assignments)
	switch filter := c.Query.Get("$filter"); {
	case filter == "":
		assignments = append(assignments, arm.Beneath(c.Call, c.assignments)...)
	case !strings.EqualFold(filter, "atScope()"):
		return c.FilterNotModelled()
	}
	return arm.Paged(c.Call, assignments, c.renderScheduleInstance)
}

func (c *call) renderScheduleInstance(a *RoleAssignment) arm.Resource[instanceProperties] {
	schedule := a.Name
	if a.PIM != "" {
		schedule = uuid.NewSHA1(uuid.Nil, []byte(a.Name)).String()
	}
	under := a.scope.Child(arm.AuthorizationPath)
	if a.scope.Subscription != "" {
		under = "/providers/Microsoft.Subscription" + under
	}
	properties := instanceProperties{
		Scope: a.scope.Text, RoleDefinitionID: roleIDSeenFrom(c.Scope, a.RoleID), PrincipalID: a.PrincipalID, PrincipalType: a.PrincipalType,
		ScheduleID: under + "/roleAssignmentSchedules/" + schedule, OriginID: a.ID(),
		Status: "Provisioned", AssignmentType: "Assigned", MemberType: "Direct", Start: arm.Timestamp(a.audit.created),
	}
	if a.PIM == PIMActivation {
		properties.AssignmentType = "Activated"
	}
	if a.PIM == PIMActivation || a.PIM == PIMTimeBound {
		properties.End = arm.Timestamp(a.audit.created.Add(8 * time.Hour))
	}
	if a.scope.Key != c.Scope.Key && !c.Scope.Contains(a.scope) {
		properties.MemberType = "Inherited"
	}
	return arm.Resource[instanceProperties]{ID: under + "/roleAssignmentScheduleInstances/" + a.Name, Type: instanceType, Name: a.Name, Properties: properties}
}
