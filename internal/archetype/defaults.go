package archetype

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// defaultValue is a name in an ALZ default values file, with the parameters that its value goes to.
type defaultValue struct {
	named
	routes []route
}

type route struct {
	assignment string
	parameters []string
	at         Place
}

func decodeDefaults(n document.Node, _ *library.File) []*defaultValue {
	return document.Each(n.Fields("defaults")("defaults"), func(item document.Node) *defaultValue {
		field := item.Fields("default_name", "description", "policy_assignments")
		return &defaultValue{named: named{name: field("default_name").RequiredString()}, routes: document.Each(field("policy_assignments"), decodeRoute)}
	})
}

func decodeRoute(n document.Node) route {
	field := n.Fields("policy_assignment_name", "parameter_names")
	if len(field("parameter_names").Items()) == 0 {
		field("parameter_names").Errorf("Name at least one parameter.")
	}
	return route{assignment: field("policy_assignment_name").RequiredString(), parameters: field("parameter_names").Strings(), at: n.At}
}

// routeDefaults hands each given value to the parameters that the libraries route it to, and returns those routes.
func (r *resolver) routeDefaults(given document.Node) []route {
	defaults := library.NewIndex(r.libraries, decodeDefaults, library.KindDefaults)
	routes := r.readRoutes()
	r.defaults = map[string][]parameter{}
	var used []route
	for _, entry := range given.Entries() {
		e := defaults.Find(entry.Key, entry.At)
		if e == nil || !entry.IsSet() {
			continue
		}
		if len(routes[fold(entry.Key)]) == 0 {
			entry.Warnf("This has no effect: %s sends it to no assignment.", e.File.Path)
		}
		value := bareValue(entry)
		for _, to := range routes[fold(entry.Key)] {
			used = append(used, route{assignment: to.assignment, at: entry.At})
			for _, name := range to.parameters {
				r.addDefault(to.assignment, newParameter(name, value, entry.At))
			}
		}
	}
	return used
}

// readRoutes returns each default value's routes by its lower-case name. A library that defines a name again adds to them.
func (r *resolver) readRoutes() map[string][]route {
	routes, assignments := map[string][]route{}, r.catalog.assignments
	r.routed = map[string]map[string][]string{}
	for _, f := range r.libraries.Files(library.KindDefaults) {
		entries, _ := library.Load(r.libraries, f, decodeDefaults)
		for _, e := range entries {
			name := e.Value.name
			routes[fold(name)] = append(routes[fold(name)], e.Value.routes...)
			for _, to := range e.Value.routes {
				if r.routed[fold(to.assignment)] == nil {
					r.routed[fold(to.assignment)] = map[string][]string{}
				}
				for _, parameter := range to.parameters {
					keys := r.routed[fold(to.assignment)]
					keys[fold(parameter)] = append(keys[fold(parameter)], name)
				}
				if assignments.Get(to.assignment) == nil && !assignments.Incomplete {
					r.problems.Warnf(to.at, "The default %q goes to the assignment %q, which no library has.%s", name, to.assignment, suggest.HintOrChoices(to.assignment, assignments.Names()))
				}
			}
		}
	}
	return routes
}

func (r *resolver) addDefault(assignment string, p parameter) {
	for _, other := range r.defaults[fold(assignment)] {
		if strings.EqualFold(other.name, p.name) && other.json != p.json {
			r.problems.Errorf(p.at, "This and %q give different values to the parameter %q of %q.", other.at.Path, p.name, assignment)
		}
	}
	r.defaults[fold(assignment)] = append(r.defaults[fold(assignment)], p)
}

// checkRoutesUsed warns of a given value that goes to an assignment which no group holds.
func (r *resolver) checkRoutesUsed(routes []route) {
	placed := map[string]bool{}
	for _, g := range r.groups.ordered {
		if g.incomplete {
			return
		}
		for _, name := range g.assignments {
			placed[fold(name)] = true
		}
	}
	unplaced := map[Place][]string{}
	for _, to := range routes {
		if !placed[fold(to.assignment)] && r.groups.isComplete() && !slices.Contains(unplaced[to.at], to.assignment) {
			unplaced[to.at] = append(unplaced[to.at], to.assignment)
		}
	}
	for at, names := range unplaced {
		r.problems.Warnf(at, "The value has no effect on %s, which no group holds.", strings.Join(names, ", "))
	}
}
