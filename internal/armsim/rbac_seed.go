package armsim

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// AddPrincipal adds or replaces an object in the directory.
func (t *Tenant) AddPrincipal(principal Principal) {
	defer t.lock()()
	principal.Type = cmp.Or(principal.Type, ServicePrincipal)
	t.store.principals[fold(principal.ID)] = principal
}

// HidePrincipal makes role assignments to a principal get PrincipalNotFound for that long, as just after its creation.
// One that gives the type of a user or service principal passes all the same.
func (t *Tenant) HidePrincipal(id string, duration time.Duration) {
	defer t.lock()()
	t.store.denials[fold(id)] = time.Now().Add(duration)
}

// RemovePrincipal deletes an object from the directory. Its grants stay, as in Azure.
func (t *Tenant) RemovePrincipal(id string) {
	defer t.lock()()
	delete(t.store.principals, fold(id))
}

// AddRole adds or replaces a role with no checks, and returns it. An empty ID is generated. Without assignable scopes,
// a custom role is assignable at the root group.
func (t *Tenant) AddRole(role Role) Role {
	defer t.lock()()
	role = role.clone()
	role.ID = cmp.Or(fold(lastSegment(role.ID)), uuid.NewString())
	if role.BuiltIn {
		role.AssignableScopes = []string{"/"}
	} else if len(role.AssignableScopes) == 0 {
		role.AssignableScopes = []string{GroupID(TenantID)}
	}
	role.audit = role.audit.touched(OtherCallerID, time.Now())
	t.store.roles.put(&role, nil)
	return role.clone()
}

// AddBuiltInRoles makes built-in roles assignable, by GUID or ID. Those that the simulator does not know get a made-up
// name and no permissions.
func (t *Tenant) AddBuiltInRoles(ids ...string) {
	defer t.lock()()
	t.store.addBuiltInRoles(ids)
}

func (s *store) addBuiltInRoles(ids []string) {
	for _, id := range ids {
		if guid := fold(lastSegment(id)); s.roles.get(guid) == nil {
			s.roles.put(builtInRole(guid, "Built-in role "+guid, Permission{}), nil)
		}
	}
}

// RemoveRole deletes a role, given by GUID or ID, with no checks.
func (t *Tenant) RemoveRole(id string) {
	defer t.lock()()
	t.store.roles.remove(fold(lastSegment(id)), nil)
}

// Role finds a role by GUID, ID or name.
func (t *Tenant) Role(idOrName string) (Role, bool) {
	defer t.lock()()
	found := cmp.Or(append(t.store.roles.in(named(idOrName)), t.store.roles.get(lastSegment(idOrName)))...)
	if found == nil {
		return Role{}, false
	}
	return found.clone(), true
}

// CustomRoles lists the roles that are not built in, by GUID.
func (t *Tenant) CustomRoles() []Role {
	defer t.lock()()
	return mapped(t.store.roles.in(customRoles), (*Role).clone)
}

// clone shares no list with r, and has no nil ones.
func (r *Role) clone() Role {
	own := func(list []string) []string { return append([]string{}, list...) }
	copied := *r
	copied.AssignableScopes = own(r.AssignableScopes)
	copied.Permissions = mapped(r.Permissions, func(p Permission) Permission {
		p.Actions, p.NotActions, p.DataActions, p.NotDataActions = own(p.Actions), own(p.NotActions), own(p.DataActions), own(p.NotDataActions)
		return p
	})
	return copied
}

// AddRoleAssignment adds or replaces a grant with no checks, and returns it. An empty name is generated, and an empty principal
// type comes from the directory.
func (t *Tenant) AddRoleAssignment(grant RoleAssignment) RoleAssignment {
	defer t.lock()()
	return *t.store.seedRoleAssignment(grant)
}

// RemoveRoleAssignment deletes a grant, given by name or ID, with no checks.
func (t *Tenant) RemoveRoleAssignment(name string) {
	defer t.lock()()
	if grant := t.store.grants.get(lastSegment(name)); grant != nil {
		t.store.removeRoleAssignment(grant, nil)
	}
}

// RoleAssignment finds a grant by name or ID.
func (t *Tenant) RoleAssignment(name string) (RoleAssignment, bool) {
	defer t.lock()()
	found := t.store.grants.get(lastSegment(name))
	return *cmp.Or(found, &RoleAssignment{}), found != nil
}

// RoleAssignments lists the grants by name, without CallerRoleAssignment and the automatic ones.
func (t *Tenant) RoleAssignments() []RoleAssignment {
	defer t.lock()()
	return grantValues(filter(t.store.grants.all(), func(g *RoleAssignment) bool { return !g.Automatic && g.Name != CallerRoleAssignment }))
}

// RoleAssignmentsAt lists every grant at exactly that scope, by name.
func (t *Tenant) RoleAssignmentsAt(scope string) []RoleAssignment {
	defer t.lock()()
	return grantValues(t.store.grants.in(atScope(parseScope(scope).key)))
}

func grantValues(grants []*RoleAssignment) []RoleAssignment {
	return mapped(grants, func(g *RoleAssignment) RoleAssignment { return *g })
}

// RoleAssignmentHistory lists the grants created and deleted since ResetLog, in order, without the automatic ones.
func (t *Tenant) RoleAssignmentHistory() []RoleAssignmentEvent {
	defer t.lock()()
	return filter(t.store.grantHistory, func(e RoleAssignmentEvent) bool { return !e.RoleAssignment.Automatic })
}

// HasSMBAccess reports whether a principal can really read a file share over SMB. The share's ID may end in
// shares/<name> or fileshares/<name>, but only a grant at the latter, or above it, gives access.
func (t *Tenant) HasSMBAccess(principal, share string) bool {
	defer t.lock()()
	parts := strings.Split(parseScope(share).key, "/")
	if n := len(parts); n > 4 && slices.Equal(parts[n-4:n-1], []string{"fileservices", "default", "shares"}) {
		parts[n-2] = "fileshares"
	}
	above := lineage(parseScope(strings.Join(parts, "/")), t.store.parentOf)
	return t.store.holds(principal, above, func(r *Role) bool { return r.allowsData(fileActions + "read") })
}
