// Package management simulates Microsoft.Management: management groups, their subscriptions and the hierarchy settings.
package management

import (
	"net/http"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

const (
	managementPath = "/providers/Microsoft.Management"
	operationsPath = managementPath + "/operationResults"
)

// Hierarchy changes and inspects management groups and subscriptions out of band.
type Hierarchy struct {
	tenant     *arm.Tenant
	operations *operations
}

type call struct {
	*arm.Call
	operations *operations
}

// Register adds the service to a tenant.
func Register(tenant *arm.Tenant) *Hierarchy {
	s := &Hierarchy{tenant, &operations{byPath: map[string]*operation{}}}
	tenant.Register(arm.Service{Routes: s.routes(), Advance: s.finishOperations, SeedState: s.seedState})
	return s
}

func (s *Hierarchy) routes() []arm.Route {
	const group, association = arm.GroupsPath + "/{group}", arm.GroupsPath + "/{group}/subscriptions/{subscription}"
	on := arm.Router(func(c *arm.Call) *call { return &call{c, s.operations} })
	return arm.InEveryCloud("Microsoft.Management", "managementGroups", "2018-03-01-preview", "2020-05-01", "2020-10-01", "2021-04-01", "2023-04-01").Serves(
		on(http.MethodGet, arm.GroupsPath, (*call).listGroups).Listing().NoCache(),
		on(http.MethodGet, group, (*call).getGroup).NoCache().Counted(60),
		on(http.MethodPut, group, (*call).putGroup).Counted(60),
		on(http.MethodPatch, group, (*call).patchGroup).Counted(60),
		on(http.MethodDelete, group, (*call).deleteGroup).Counted(60),
		on(http.MethodGet, association, (*call).getAssociation).NoCache(),
		on(http.MethodPut, association, (*call).putAssociation).Counted(250),
		on(http.MethodDelete, association, (*call).deleteAssociation).Counted(250),
		on(http.MethodGet, group+"/subscriptions", (*call).listAssociations).Listing(),
		on(http.MethodGet, group+"/descendants", (*call).listDescendants).Listing(),
		on(http.MethodGet, group+"/settings/default", (*call).getSettings),
		on(http.MethodPut, group+"/settings/default", (*call).putSettings),
		on(http.MethodPatch, group+"/settings/default", (*call).putSettings),
		on(http.MethodDelete, group+"/settings/default", (*call).deleteSettings),
		on(http.MethodPost, managementPath+"/getEntities", (*call).listEntities).Listing().NoCache(),
		on(http.MethodPost, managementPath+"/checkNameAvailability", (*call).checkName),
		on(http.MethodGet, operationsPath+"/{verb}/managementGroups/{operation}", (*call).getOperationResult),
		on(http.MethodGet, operationsPath+"/{verb}/asyncOperation/status/managementGroups/{operation}", (*call).getOperationStatus),
	)
}
