// Package policy simulates policy definitions, sets, assignments, exemptions and remediation tasks. It stores and checks
// them, and evaluates nothing.
package policy

import (
	"net/http"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// Store holds the tenant's policy objects, and changes and inspects them out of band.
type Store struct {
	tenant          *arm.Tenant
	policies        map[policyKind]*arm.Table[*policy]
	addBuiltInRoles func(ids ...string)
}

type call struct {
	*arm.Call
	*Store
}

// Register adds the service to a tenant, with a few built-in policies. The function makes the roles that a built-in
// policy names assignable.
func Register(tenant *arm.Tenant, addBuiltInRoles func(ids ...string)) *Store {
	s := &Store{tenant, map[policyKind]*arm.Table[*policy]{}, addBuiltInRoles}
	for _, kind := range policyKinds {
		s.policies[kind] = arm.NewTable[*policy](tenant)
	}
	s.addCatalogue(defaultCatalogue())
	tenant.Register(arm.Service{Routes: s.routes(), ClearScope: s.clearScope, SeedState: s.seedState})
	return s
}

func (s *Store) routes() []arm.Route {
	on := arm.Router(func(c *arm.Call) *call { return &call{c, s} })
	routes := s.exemptionRoutes()
	for _, kind := range []policyKind{definitionKind, setKind, assignmentKind} {
		all := "{scope}" + arm.AuthorizationPath + "/" + kind.segment
		one := all + "/{name}"
		own := []arm.Route{on(http.MethodGet, all, kind.list).Listing().Top(500), on(http.MethodGet, one, kind.get), on(http.MethodDelete, one, kind.delete)}
		if kind == assignmentKind {
			own = append(own, on(http.MethodPut, one, (*call).putAssignment), on(http.MethodPatch, one, (*call).patchAssignment))
			routes = append(routes, api(kind.segment, assignmentAPIVersions).Serves(own...)...)
			continue
		}
		own = append(own, on(http.MethodPut, one, kind.putDefinition))
		routes = slices.Concat(routes, api(kind.segment, definitionAPIVersions).Serves(own...), api(kind.segment+"/versions", versionAPIVersions).Serves(
			on(http.MethodGet, one+"/versions", kind.listVersions),
			on(http.MethodGet, one+"/versions/{version}", kind.getVersion),
			on(http.MethodPut, one+"/versions/{version}", kind.putVersion),
			on(http.MethodDelete, one+"/versions/{version}", kind.deleteVersion),
		))
	}
	return routes
}

// The public cloud's API versions.
var (
	versionAPIVersions    = []string{"2023-04-01", "2024-05-01", "2025-01-01", "2025-03-01"}
	definitionAPIVersions = slices.Concat([]string{"2019-06-01", "2019-09-01", "2020-09-01", "2021-06-01"}, versionAPIVersions)
	assignmentAPIVersions = []string{
		"2019-06-01", "2019-09-01", "2020-09-01", "2021-06-01", "2022-06-01", "2023-04-01", "2024-04-01", "2024-05-01", "2025-01-01", "2025-03-01",
	}
)

// api gives the sovereign clouds only the older of the public cloud's versions.
func api(resourceType string, public []string) arm.API {
	return arm.API{Namespace: "Microsoft.Authorization", ResourceType: resourceType, Versions: func(b arm.Behaviour) []string {
		newest := "2023-04-01"
		switch {
		case b.Cloud == arm.Public:
			return public
		case b.Cloud == arm.China && b.ChinaHasOldPolicyVersions:
			newest = "2022-06-01"
		}
		return lists.Filter(public, func(version string) bool { return version <= newest })
	}}
}

func (s *Store) clearScope(gone arm.Scope) {
	for _, stored := range s.policies {
		for _, p := range stored.In(arm.InNode(gone.Node())) {
			if gone.Contains(p.scope) {
				s.removePolicy(p, nil)
			}
		}
	}
}
