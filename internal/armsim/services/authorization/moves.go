package authorization

import "github.com/azscope/terraform-provider-azscope/internal/armsim/arm"

// guardMove applies the custom role rule.
func (s *Access) guardMove(c *arm.Call, moved arm.Scope, parent string) *arm.Reply {
	stranded := s.strandedRoleAssignment(moved, parent, !c.Behaviour.NestedRoleAssignmentsDoNotBlock)
	if stranded == nil {
		return nil
	}
	return arm.Invalid("BadRequest", "Failed to complete the move operation").Detailed(
		"Role assignment cannot be separated from its custom role's definition assigned on %s. See https://aka.ms/MGCustomRoleMove for more information. Role Definition ID: %s",
		stranded.Scope, roleIDSeenFrom(stranded.scope, stranded.RoleID))
}

// strandedRoleAssignment finds a role assignment that a move would cut off from its custom role.
func (s *Access) strandedRoleAssignment(moved arm.Scope, parent string, nested bool) *RoleAssignment {
	after := s.tenant.AfterMove(moved, parent)
	for _, node := range s.tenant.NodesIn(moved) {
		for _, assignment := range s.assignments.In(arm.InNode(node)) {
			role := s.roles.Get(assignment.RoleID)
			if role == nil || role.BuiltIn || !nested && assignment.scope.Key != node {
				continue
			}
			if role.assignableIn(arm.Lineage(assignment.scope, s.tenant.ParentOf)) && !role.assignableIn(arm.Lineage(assignment.scope, after)) {
				return assignment
			}
		}
	}
	return nil
}
