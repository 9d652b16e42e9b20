// Package authorization simulates role definitions and role assignments, and so decides what each caller may do.
package authorization

import (
	"net/http"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

// Access holds the tenant's roles and role assignments, and changes and inspects them out of band.
type Access struct {
	tenant      *arm.Tenant
	roles       *arm.Table[*Role]
	assignments *arm.Table[*RoleAssignment]
	history     []RoleAssignmentEvent
}

type call struct {
	*arm.Call
	*Access
}

// Register adds the service to a tenant, with the built-in roles, and makes the default caller Owner at the root group.
func Register(tenant *arm.Tenant) *Access {
	s := &Access{tenant: tenant, roles: arm.NewTable[*Role](tenant), assignments: arm.NewTable[*RoleAssignment](tenant)}
	for _, role := range builtInRoles {
		s.roles.Put(role, nil)
	}
	s.seedRoleAssignment(RoleAssignment{Name: CallerRoleAssignment, Scope: arm.GroupID(arm.TenantID), RoleID: OwnerRole, PrincipalID: arm.CallerID})
	tenant.Register(arm.Service{
		Routes:       s.routes(),
		Allows:       s.allows,
		GuardMove:    s.guardMove,
		GroupCreated: s.makeCreatorOwner,
		ClearScope:   s.clearScope,
		ResetLog:     func() { s.history = nil },
		SeedState:    s.seedState,
	})
	return s
}

func (s *Access) routes() []arm.Route {
	const assignments, roles = "{scope}" + arm.AuthorizationPath + "/roleAssignments", "{scope}" + arm.AuthorizationPath + "/roleDefinitions"
	on := arm.Router(func(c *arm.Call) *call { return &call{c, s} })
	return slices.Concat(
		arm.InEveryCloud("Microsoft.Authorization", "roleAssignments", "2018-01-01-preview", "2020-04-01-preview", "2022-04-01").Serves(
			on(http.MethodGet, assignments, (*call).listRoleAssignments).Listing(),
			on(http.MethodGet, assignments+"/{name}", (*call).getRoleAssignment),
			on(http.MethodPut, assignments+"/{name}", (*call).putRoleAssignment),
			on(http.MethodDelete, assignments+"/{name}", (*call).deleteRoleAssignment),
		),
		arm.InEveryCloud("Microsoft.Authorization", "roleAssignmentScheduleInstances", "2020-10-01-preview", "2020-10-01").Serves(
			on(http.MethodGet, "{scope}/providers/"+instanceType, (*call).listScheduleInstances).Listing(),
		),
		arm.InEveryCloud("Microsoft.Authorization", "roleDefinitions", "2018-01-01-preview", "2022-04-01", "2022-05-01-preview").Serves(
			on(http.MethodGet, roles, (*call).listRoles).Listing(),
			on(http.MethodGet, roles+"/{name}", (*call).getRole),
			on(http.MethodPut, roles+"/{name}", (*call).putRole),
			on(http.MethodDelete, roles+"/{name}", (*call).deleteRole),
		),
	)
}

func (s *Access) makeCreatorOwner(c *arm.Call, group arm.Scope) {
	s.seedRoleAssignment(RoleAssignment{Scope: group.Text, RoleID: OwnerRole, PrincipalID: c.Caller, Automatic: true})
}

func (s *Access) clearScope(gone arm.Scope) {
	for _, assignment := range s.assignments.In(arm.InNode(gone.Node())) {
		if gone.Contains(assignment.scope) {
			s.removeRoleAssignment(assignment, nil)
		}
	}
}
