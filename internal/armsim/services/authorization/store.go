package authorization

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// CallerRoleAssignment names the default caller's Owner role assignment at the root group.
const CallerRoleAssignment = "ca11e400-0000-4000-8000-000000000008"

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
	// Automatic marks the Owner role assignment that Azure gives to the creator of a management group.
	Automatic bool `json:"-"`
	// PIM is set for one that Privileged Identity Management made.
	PIM PIMOrigin `json:"-"`

	scope      arm.Scope
	sentRoleID string
	audit      audit
}

// RoleAssignmentEvent is the creation or deletion of a role assignment.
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

// ID is the role assignment's resource ID.
func (a RoleAssignment) ID() string {
	return arm.ParseScope(a.Scope).Child(arm.AuthorizationPath + "/roleAssignments/" + a.Name)
}

func (a RoleAssignment) Key() string { return arm.Fold(a.Name) }

func (a RoleAssignment) At() arm.Scope { return a.scope }

func (a RoleAssignment) Indexes() []string {
	return []string{arm.AtScope(a.scope.Key), arm.InNode(a.scope.Node()), ofRole(a.RoleID), heldBy(a.PrincipalID, a.scope.Key)}
}

func ofRole(guid string) string { return "role " + arm.Fold(guid) }

func heldBy(principal, scopeKey string) string { return arm.Fold(principal) + " at " + scopeKey }

const customRoles = "custom"

func (r *Role) Key() string { return arm.Fold(r.ID) }

func (r *Role) Indexes() []string {
	indexes := append(lists.Map(r.AssignableScopes, func(s string) string { return arm.AtScope(arm.ParseScope(s).Key) }), named(r.Name))
	if !r.BuiltIn {
		indexes = append(indexes, customRoles)
	}
	return indexes
}

func named(name string) string { return "named " + arm.Fold(name) }

func (r *Role) assignableIn(lineage []string) bool {
	return slices.ContainsFunc(r.AssignableScopes, func(s string) bool { return slices.Contains(lineage, arm.ParseScope(s).Key) })
}

func (s *Access) seedRoleAssignment(a RoleAssignment) *RoleAssignment {
	a.Name, a.RoleID, a.scope = cmp.Or(a.Name, uuid.NewString()), arm.Fold(arm.LastSegment(a.RoleID)), arm.ParseScope(a.Scope)
	a.PrincipalType = cmp.Or(a.PrincipalType, s.tenant.Principals[arm.Fold(a.PrincipalID)].Type, arm.ServicePrincipal)
	a.audit = a.audit.touched(arm.OtherCallerID, time.Now())
	s.storeRoleAssignment(&a, nil)
	return &a
}

func (s *Access) storeRoleAssignment(a *RoleAssignment, writer arm.Observer) {
	if s.assignments.Get(a.Name) == nil {
		s.history = append(s.history, RoleAssignmentEvent{RoleAssignment: *a})
	}
	s.assignments.Put(a, writer)
}

func (s *Access) removeRoleAssignment(a *RoleAssignment, writer arm.Observer) {
	s.history = append(s.history, RoleAssignmentEvent{Deleted: true, RoleAssignment: *a})
	s.assignments.Remove(a.Key(), writer)
}
