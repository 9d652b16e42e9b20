package authorization

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// AddRole adds or replaces a role with no checks, and returns it. An empty ID is generated. Without assignable scopes,
// a custom role is assignable at the root group.
func (s *Access) AddRole(role Role) Role {
	defer s.tenant.Lock()()
	role = role.clone()
	role.ID = cmp.Or(arm.Fold(arm.LastSegment(role.ID)), uuid.NewString())
	if role.BuiltIn {
		role.AssignableScopes = []string{"/"}
	} else if len(role.AssignableScopes) == 0 {
		role.AssignableScopes = []string{arm.GroupID(arm.TenantID)}
	}
	role.audit = role.audit.touched(arm.OtherCallerID, time.Now())
	s.roles.Put(&role, nil)
	return role.clone()
}

// AddBuiltInRoles makes built-in roles assignable, by GUID or ID. Those that the simulator does not know get a made-up
// name and no permissions.
func (s *Access) AddBuiltInRoles(ids ...string) {
	defer s.tenant.Lock()()
	for _, id := range ids {
		if guid := arm.Fold(arm.LastSegment(id)); s.roles.Get(guid) == nil {
			s.roles.Put(builtInRole(guid, "Built-in role "+guid, Permission{}), nil)
		}
	}
}

// RemoveRole deletes a role, given by GUID or ID, with no checks.
func (s *Access) RemoveRole(id string) {
	defer s.tenant.Lock()()
	s.roles.Remove(arm.Fold(arm.LastSegment(id)), nil)
}

// Role finds a role by GUID, ID or name.
func (s *Access) Role(idOrName string) (Role, bool) {
	defer s.tenant.Lock()()
	found := cmp.Or(append(s.roles.In(named(idOrName)), s.roles.Get(arm.LastSegment(idOrName)))...)
	if found == nil {
		return Role{}, false
	}
	return found.clone(), true
}

// CustomRoles lists the roles that are not built in, by GUID.
func (s *Access) CustomRoles() []Role {
	defer s.tenant.Lock()()
	return lists.Map(s.roles.In(customRoles), (*Role).clone)
}

// clone shares no list with r, and has no nil ones.
func (r *Role) clone() Role {
	own := func(list []string) []string { return append([]string{}, list...) }
	copied := *r
	copied.AssignableScopes = own(r.AssignableScopes)
	copied.Permissions = lists.Map(r.Permissions, func(p Permission) Permission {
		p.Actions, p.NotActions, p.DataActions, p.NotDataActions = own(p.Actions), own(p.NotActions), own(p.DataActions), own(p.NotDataActions)
		return p
	})
	return copied
}

// AddRoleAssignment adds or replaces a role assignment with no checks, and returns it. An empty name is generated, and
// an empty principal type comes from the directory.
func (s *Access) AddRoleAssignment(assignment RoleAssignment) RoleAssignment {
	defer s.tenant.Lock()()
	return *s.seedRoleAssignment(assignment)
}

// RemoveRoleAssignment deletes a role assignment, given by name or ID, with no checks.
func (s *Access) RemoveRoleAssignment(name string) {
	defer s.tenant.Lock()()
	if assignment := s.assignments.Get(arm.LastSegment(name)); assignment != nil {
		s.removeRoleAssignment(assignment, nil)
	}
}

// RoleAssignment finds a role assignment by name or ID.
func (s *Access) RoleAssignment(name string) (RoleAssignment, bool) {
	defer s.tenant.Lock()()
	found := s.assignments.Get(arm.LastSegment(name))
	return *cmp.Or(found, &RoleAssignment{}), found != nil
}

// RoleAssignments lists the role assignments by name, without CallerRoleAssignment and the automatic ones.
func (s *Access) RoleAssignments() []RoleAssignment {
	defer s.tenant.Lock()()
	return assignmentValues(lists.Filter(s.assignments.All(), func(a *RoleAssignment) bool { return !a.Automatic && a.Name != CallerRoleAssignment }))
}

// RoleAssignmentsAt lists every role assignment at exactly that scope, by name.
func (s *Access) RoleAssignmentsAt(scope string) []RoleAssignment {
	defer s.tenant.Lock()()
	return assignmentValues(s.assignments.In(arm.AtScope(arm.ParseScope(scope).Key)))
}

func assignmentValues(assignments []*RoleAssignment) []RoleAssignment {
	return lists.Map(assignments, func(a *RoleAssignment) RoleAssignment { return *a })
}

// RoleAssignmentHistory lists the role assignments created and deleted since ResetLog, in order, without the automatic
// ones.
func (s *Access) RoleAssignmentHistory() []RoleAssignmentEvent {
	defer s.tenant.Lock()()
	return lists.Filter(s.history, func(e RoleAssignmentEvent) bool { return !e.RoleAssignment.Automatic })
}

// HasSMBAccess reports whether a principal can really read a file share over SMB. The share's ID may end in
// shares/<name> or fileshares/<name>, but only a role assignment at the latter, or above it, gives access.
func (s *Access) HasSMBAccess(principal, share string) bool {
	defer s.tenant.Lock()()
	parts := strings.Split(arm.ParseScope(share).Key, "/")
	if n := len(parts); n > 4 && slices.Equal(parts[n-4:n-1], []string{"fileservices", "default", "shares"}) {
		parts[n-2] = "fileshares"
	}
	above := arm.Lineage(arm.ParseScope(strings.Join(parts, "/")), s.tenant.ParentOf)
	return s.holds(principal, above, func(r *Role) bool { return r.allowsData(fileActions + "read") })
}
