package authorization

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

// allows goes by the role assignments as they are now, so a caller that deletes its own loses access at once.
func (s *Access) allows(principal, action string, lineage []string) bool {
	return s.holds(principal, lineage, func(r *Role) bool { return r.allows(action) })
}

func (r *Role) allows(action string) bool {
	return slices.ContainsFunc(r.Permissions, func(p Permission) bool { return covers(p.Actions, action) && !covers(p.NotActions, action) })
}

func (r *Role) allowsData(action string) bool {
	return slices.ContainsFunc(r.Permissions, func(p Permission) bool {
		return covers(p.DataActions, action) && !covers(p.NotDataActions, action)
	})
}

// covers matches an action against patterns that hold at most one wildcard each.
func covers(patterns []string, action string) bool {
	action = arm.Fold(action)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, suffix, wild := strings.Cut(arm.Fold(pattern), "*")
		rest, starts := strings.CutPrefix(action, prefix)
		return starts && (rest == "" && !wild || wild && strings.HasSuffix(rest, suffix))
	})
}

// holds reports whether a principal has a suitable role at any of the scopes.
func (s *Access) holds(principal string, lineage []string, suitable func(*Role) bool) bool {
	for _, identity := range s.tenant.Identities(principal) {
		for _, key := range lineage {
			for assignment := range s.assignments.Unsorted(heldBy(identity, key)) {
				if role := s.roles.Get(assignment.RoleID); role != nil && suitable(role) {
					return true
				}
			}
		}
	}
	return false
}

// mustStatePrincipalType reports a caller that may assign roles at the request's scope only under conditions on principal
// types. What such a condition allows is not evaluated.
func (c *call) mustStatePrincipalType() (conditional bool) {
	for _, identity := range c.Identities(c.Caller) {
		for _, key := range arm.Lineage(c.Scope, c.CachedParent) {
			for assignment := range c.assignments.Unsorted(heldBy(identity, key)) {
				if role := c.roles.Get(assignment.RoleID); role == nil || !role.allows(arm.RoleAssignmentActions+"/write") {
					continue
				}
				if conditional = strings.Contains(arm.Fold(assignment.Condition), "roleassignments:principaltype"); !conditional {
					return false
				}
			}
		}
	}
	return conditional
}
