package arm

import "strings"

// The paths under which two services keep their objects.
const (
	GroupsPath        = "/providers/Microsoft.Management/managementGroups"
	AuthorizationPath = "/providers/Microsoft.Authorization"
)

// Route is one method and path. In a pattern, a leading {scope} matches any number of segments and any other
// placeholder matches one.
type Route struct {
	method  string
	pattern []string
	handle  func(*Call) *Reply

	kind           Kind // empty for Resource Manager
	api            API
	isListing      bool
	honoursNoCache bool
	counterLimit   int
	defaultTop     int
}

func on(method, pattern string, handle func(*Call) *Reply) Route {
	return Route{method: method, pattern: strings.Split(strings.Trim(pattern, "/"), "/"), handle: handle}
}

// Router gives the function that makes routes for a service, whose handlers take a call with the service's own state.
func Router[C any](wrap func(*Call) C) func(method, pattern string, handle func(C) *Reply) Route {
	return func(method, pattern string, handle func(C) *Reply) Route {
		return on(method, pattern, func(c *Call) *Reply { return handle(wrap(c)) })
	}
}

// Of marks a route that is not Resource Manager's, and needs no token or API version.
func (r Route) Of(kind Kind) Route { r.kind = kind; return r }

// Listing marks a route to which Behaviour.ListingCacheTime applies.
func (r Route) Listing() Route { r.isListing = true; return r }

// NoCache marks a route on which Cache-Control: no-cache ends Behaviour.ReadLag too.
func (r Route) NoCache() Route { r.honoursNoCache = true; return r }

// Top gives the specification's value for an omitted $top.
func (r Route) Top(items int) Route { r.defaultTop = items; return r }

// Counted gives the route's limit on the management group service's own counter.
func (r Route) Counted(limit int) Route { r.counterLimit = limit; return r }

// match finds the request's route and binds its placeholders.
func (c *Call) match(table []Route) *Route {
	for i := range table {
		if table[i].method == c.Method && c.bind(table[i].pattern) {
			return &table[i]
		}
	}
	return nil
}

func (c *Call) bind(pattern []string) bool {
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
	c.Names, c.Scope = names, ParseScope(strings.Join(c.segments[:start], "/"))
	return true
}
