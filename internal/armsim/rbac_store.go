package armsim

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"
)

// CallerRoleAssignment names the default caller's Owner grant at the root group.
const CallerRoleAssignment = "ca11e400-0000-4000-8000-000000000008"

// The usual principal types.
const (
	UserPrincipal    = "User"
	GroupPrincipal   = "Group"
	ServicePrincipal = "ServicePrincipal"
)

// Principal is an object in the directory.
type Principal struct {
	ID   string `json:"id"`
	Type string `json:"type"` // ServicePrincipal if empty
	// MemberOf lists the directory groups whose grants it shares.
	MemberOf []string `json:"memberOf"`
	// GlobalAdministrator may delete a subscription's last administrator.
	GlobalAdministrator bool `json:"globalAdministrator"`
}

// Role is a role definition.
type Role struct {
	ID               string       `json:"id"` // a GUID
	Name             string       `json:"name"`
	Description      string       `json:"description"`
	BuiltIn          bool         `json:"builtIn"`
	AssignableScopes []string     `json:"assignableScopes"`
	Permissions      []Permission `json:"permissions"`

	audit audit
}

// Permission is one block of a role's actions.
type Permission struct {
	Actions          []string `json:"actions"`
	NotActions       []string `json:"notActions"`
	DataActions      []string `json:"dataActions"`
	NotDataActions   []string `json:"notDataActions"`
	Condition        string   `json:"condition,omitempty"`
	ConditionVersion string   `json:"conditionVersion,omitempty"`
}

// RoleAssignment is a role assignment.
type RoleAssignment struct {
	Name                               string `json:"name"` // a GUID
	Scope                              string `json:"scope"`
	RoleID                             string `json:"roleId"` // a GUID
	PrincipalID                        string `json:"principalId"`
	PrincipalType                      string `json:"principalType"`
	Description                        string `json:"description"`
	Condition                          string `json:"condition"`
	ConditionVersion                   string `json:"conditionVersion"`
	DelegatedManagedIdentityResourceID string `json:"delegatedManagedIdentityResourceId"`
	// Automatic marks the Owner grant that Azure gives to the creator of a management group.
	Automatic bool `json:"-"`

	scope      scope
	sentRoleID string
	audit      audit
}

// RoleAssignmentEvent is the creation or deletion of a grant.
type RoleAssignmentEvent struct {
	Deleted        bool
	RoleAssignment RoleAssignment
}

type audit struct {
	created, updated     time.Time
	createdBy, updatedBy string
}

// touched is the audit after a write, which is the creation if there was none before.
func (a audit) touched(by string, at time.Time) audit {
	if a.created.IsZero() {
		a.created, a.createdBy = at, by
	}
	a.updated, a.updatedBy = at, by
	return a
}

// ID is the grant's resource ID.
func (g RoleAssignment) ID() string {
	return parseScope(g.Scope).child(authorizationPath + "/roleAssignments/" + g.Name)
}

func (g RoleAssignment) key() string { return fold(g.Name) }

func (g RoleAssignment) at() scope { return g.scope }

func (g RoleAssignment) indexes() []string {
	return []string{atScope(g.scope.key), inNode(g.scope.node()), ofRole(g.RoleID), heldBy(g.PrincipalID, g.scope.key)}
}

func ofRole(guid string) string                { return "role " + fold(guid) }
func heldBy(principal, scopeKey string) string { return fold(principal) + " at " + scopeKey }

const customRoles = "custom"

func (r *Role) key() string { return fold(r.ID) }

func (r *Role) indexes() []string {
	indexes := append(mapped(r.AssignableScopes, func(s string) string { return atScope(parseScope(s).key) }), named(r.Name))
	if !r.BuiltIn {
		indexes = append(indexes, customRoles)
	}
	return indexes
}

func named(name string) string { return "named " + fold(name) }

func (r *Role) assignableIn(lineage []string) bool {
	return slices.ContainsFunc(r.AssignableScopes, func(s string) bool { return slices.Contains(lineage, parseScope(s).key) })
}

func (s *store) seedRoleAssignment(g RoleAssignment) *RoleAssignment {
	g.Name, g.RoleID, g.scope = cmp.Or(g.Name, uuid.NewString()), fold(lastSegment(g.RoleID)), parseScope(g.Scope)
	g.PrincipalType = cmp.Or(g.PrincipalType, s.principals[fold(g.PrincipalID)].Type, ServicePrincipal)
	g.audit = g.audit.touched(OtherCallerID, time.Now())
	s.storeRoleAssignment(&g, nil)
	return &g
}

func (s *store) storeRoleAssignment(g *RoleAssignment, writer observer) {
	if s.grants.get(g.Name) == nil {
		s.grantHistory = append(s.grantHistory, RoleAssignmentEvent{RoleAssignment: *g})
	}
	s.grants.put(g, writer)
}

func (s *store) removeRoleAssignment(g *RoleAssignment, writer observer) {
	s.grantHistory = append(s.grantHistory, RoleAssignmentEvent{Deleted: true, RoleAssignment: *g})
	s.grants.remove(g.key(), writer)
}

// identities lists a principal and the groups that it belongs to, directly or not.
func (s *store) identities(principal string) []string {
	found := []string{fold(principal)}
	for i := 0; i < len(found); i++ {
		for _, parent := range s.principals[found[i]].MemberOf {
			if !slices.Contains(found, fold(parent)) {
				found = append(found, fold(parent))
			}
		}
	}
	return found
}

// holds reports whether a principal has a suitable role at any of the scopes.
func (s *store) holds(principal string, lineage []string, suitable func(*Role) bool) bool {
	for _, identity := range s.identities(principal) {
		for _, key := range lineage {
			for _, grant := range s.grants.index[heldBy(identity, key)] {
				if role := s.roles.get(grant.RoleID); role != nil && suitable(role) {
					return true
				}
			}
		}
	}
	return false
}

// strandedRoleAssignment finds a grant that a move would cut off from its custom role.
func (s *store) strandedRoleAssignment(moved scope, parent string, nested bool) *RoleAssignment {
	after := s.afterMove(moved, parent)
	for _, node := range s.nodesIn(moved) {
		for _, grant := range s.grants.in(inNode(node)) {
			role := s.roles.get(grant.RoleID)
			if role == nil || role.BuiltIn || !nested && grant.scope.key != node {
				continue
			}
			if role.assignableIn(lineage(grant.scope, s.parentOf)) && !role.assignableIn(lineage(grant.scope, after)) {
				return grant
			}
		}
	}
	return nil
}
