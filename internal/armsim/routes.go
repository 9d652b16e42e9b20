package armsim

import (
	"net/http"
	"slices"
	"strings"
)

const (
	managementPath    = "/providers/Microsoft.Management"
	groupsPath        = managementPath + "/managementGroups"
	operationsPath    = managementPath + "/operationResults"
	authorizationPath = "/providers/Microsoft.Authorization"
)

// route is one method and path. In a pattern, a leading {scope} matches any number of segments and any other
// placeholder matches one.
type route struct {
	method  string
	pattern []string
	handle  func(*call) *reply

	kind           Kind // empty for Resource Manager
	api            api
	isListing      bool
	honoursNoCache bool
	counterLimit   int // of the management group service's own counter; zero if the call is not counted
	defaultTop     int // the specification's value for an omitted $top, if it gives one
}

func on(method, pattern string, handle func(*call) *reply) route {
	return route{method: method, pattern: strings.Split(strings.Trim(pattern, "/"), "/"), handle: handle}
}

func (r route) of(kind Kind) route      { r.kind = kind; return r }
func (r route) listing() route          { r.isListing = true; return r }
func (r route) noCache() route          { r.honoursNoCache = true; return r }
func (r route) top(items int) route     { r.defaultTop = items; return r }
func (r route) counted(limit int) route { r.counterLimit = limit; return r }

var routes = slices.Concat(signInRoutes(), hierarchyRoutes(), subscriptionRoutes(), roleRoutes(), policyRoutes(), lockRoutes())

func (a api) serves(routes ...route) []route {
	return mapped(routes, func(r route) route { r.api = a; return r })
}

func signInRoutes() []route {
	return []route{
		on(http.MethodGet, "/metadata/endpoints", (*call).getMetadata).of(Metadata),
		on(http.MethodPost, "/{tenant}/oauth2/v2.0/token", (*call).postToken).of(SignIn),
		on(http.MethodGet, ManagedIdentityPath, (*call).getManagedIdentityToken).of(SignIn),
		on(http.MethodGet, GitHubIDTokenPath, (*call).getGitHubIDToken).of(SignIn),
		on(http.MethodPost, DevOpsIDTokenPath, (*call).postDevOpsIDToken).of(SignIn),
	}
}

func hierarchyRoutes() []route {
	const group, placement = groupsPath + "/{group}", groupsPath + "/{group}/subscriptions/{subscription}"
	return managementAPI.serves(
		on(http.MethodGet, groupsPath, (*call).listGroups).listing().noCache(),
		on(http.MethodGet, group, (*call).getGroup).noCache().counted(60),
		on(http.MethodPut, group, (*call).putGroup).counted(60),
		on(http.MethodPatch, group, (*call).patchGroup).counted(60),
		on(http.MethodDelete, group, (*call).deleteGroup).counted(60),
		on(http.MethodGet, placement, (*call).getPlacement).noCache(),
		on(http.MethodPut, placement, (*call).putPlacement).counted(250),
		on(http.MethodDelete, placement, (*call).deletePlacement).counted(250),
		on(http.MethodGet, group+"/subscriptions", (*call).listPlacements).listing(),
		on(http.MethodGet, group+"/descendants", (*call).listDescendants).listing(),
		on(http.MethodGet, group+"/settings/default", (*call).getSettings),
		on(http.MethodPut, group+"/settings/default", (*call).putSettings),
		on(http.MethodPatch, group+"/settings/default", (*call).putSettings),
		on(http.MethodDelete, group+"/settings/default", (*call).deleteSettings),
		on(http.MethodPost, managementPath+"/getEntities", (*call).listEntities).listing().noCache(),
		on(http.MethodPost, managementPath+"/checkNameAvailability", (*call).checkName),
		on(http.MethodGet, operationsPath+"/{verb}/managementGroups/{operation}", (*call).getOperationResult),
		on(http.MethodGet, operationsPath+"/{verb}/asyncOperation/status/managementGroups/{operation}", (*call).getOperationStatus),
	)
}

func subscriptionRoutes() []route {
	return append(subscriptionAPI.serves(
		on(http.MethodGet, "/subscriptions", (*call).listSubscriptions).listing(),
		on(http.MethodGet, "/subscriptions/{subscription}", (*call).getSubscription),
	), providerAPI.serves(on(http.MethodGet, "/subscriptions/{subscription}/providers", (*call).listResourceProviders))...)
}

func roleRoutes() []route {
	const grants, roles = "{scope}" + authorizationPath + "/roleAssignments", "{scope}" + authorizationPath + "/roleDefinitions"
	return append(roleAssignmentAPI.serves(
		on(http.MethodGet, grants, (*call).listRoleAssignments).listing(),
		on(http.MethodGet, grants+"/{name}", (*call).getRoleAssignment),
		on(http.MethodPut, grants+"/{name}", (*call).putRoleAssignment),
		on(http.MethodDelete, grants+"/{name}", (*call).deleteRoleAssignment),
	), roleDefinitionAPI.serves(
		on(http.MethodGet, roles, (*call).listRoles).listing(),
		on(http.MethodGet, roles+"/{name}", (*call).getRole),
		on(http.MethodPut, roles+"/{name}", (*call).putRole),
		on(http.MethodDelete, roles+"/{name}", (*call).deleteRole),
	)...)
}

func policyRoutes() []route {
	var table []route
	for _, kind := range policyKinds {
		all := "{scope}" + authorizationPath + "/" + kind.segment
		one := all + "/{name}"
		own := []route{on(http.MethodGet, all, kind.list).listing().top(500), on(http.MethodGet, one, kind.get), on(http.MethodDelete, one, kind.delete)}
		if kind == assignmentKind {
			own = append(own, on(http.MethodPut, one, (*call).putAssignment), on(http.MethodPatch, one, (*call).patchAssignment))
			table = append(table, policyAPI(kind.segment, assignmentVersions).serves(own...)...)
			continue
		}
		table = append(table, policyAPI(kind.segment, definitionVersions).serves(append(own, on(http.MethodPut, one, kind.putDefinition))...)...)
		table = append(table, policyAPI(kind.segment+"/versions", versionedVersions).serves(
			on(http.MethodGet, one+"/versions", kind.listVersions),
			on(http.MethodGet, one+"/versions/{version}", kind.getVersion),
			on(http.MethodPut, one+"/versions/{version}", kind.putVersion),
			on(http.MethodDelete, one+"/versions/{version}", kind.deleteVersion),
		)...)
	}
	return table
}

// match finds the request's route and binds its placeholders.
func (c *call) match(table []route) *route {
	for i := range table {
		if table[i].method == c.Method && c.bind(table[i].pattern) {
			return &table[i]
		}
	}
	return nil
}

func (c *call) bind(pattern []string) bool {
	scoped := pattern[0] == "{scope}"
	if scoped {
		pattern = pattern[1:]
	}
	start := len(c.segments) - len(pattern)
	if start < 0 || start > 0 && !scoped {
		return false
	}
	names := map[string]string{}
	for i, want := range pattern {
		got := c.segments[start+i]
		if strings.HasPrefix(want, "{") && got != "" {
			names[strings.Trim(want, "{}")] = got
		} else if !strings.EqualFold(want, got) {
			return false
		}
	}
	c.names, c.scope = names, parseScope(strings.Join(c.segments[:start], "/"))
	return true
}
