package archetype

import "strings"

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

// routedParameter is a parameter that some default value goes to, in lower case.
type routedParameter struct{ assignment, name string }

func decodeDefaults(n node, _ *file) []*defaultValue {
	return each(n.fields("defaults")("defaults"), func(item node) *defaultValue {
		field := item.fields("default_name", "description", "policy_assignments")
		return &defaultValue{named: named{name: field("default_name").requiredText()}, routes: each(field("policy_assignments"), decodeRoute)}
	})
}

func decodeRoute(n node) route {
	field := n.fields("policy_assignment_name", "parameter_names")
	if len(field("parameter_names").items()) == 0 {
		field("parameter_names").errorf("Name at least one parameter.")
	}
	return route{assignment: field("policy_assignment_name").requiredText(), parameters: field("parameter_names").texts(), at: n.at}
}

// routeDefaults hands each given value to the parameters that the libraries route it to, and returns those routes.
func (r *resolver) routeDefaults(given node) []route {
	defaults := buildIndex(r, decodeDefaults, kindDefaults)
	assignments := r.catalog.assignments
	r.routed = map[routedParameter]bool{}
	for _, e := range defaults.entries {
		for _, to := range e.value.routes {
			for _, name := range to.parameters {
				r.routed[routedParameter{fold(to.assignment), fold(name)}] = true
			}
			if assignments.entries[fold(to.assignment)] == nil && !assignments.incomplete {
				r.problems.warnf(to.at, "The default %q goes to the assignment %q, which no library has.%s", e.value.name, to.assignment, nearest(to.assignment, assignments.names()))
			}
		}
	}

	r.defaults = map[string][]parameter{}
	var used []route
	for _, entry := range given.entries() {
		e := defaults.find(entry.key, entry.at, r.problems)
		if e == nil || !entry.isSet() {
			continue
		}
		if len(e.value.routes) == 0 {
			entry.warnf("This has no effect: %s sends it to no assignment.", e.file.path)
		}
		value := bareValue(entry)
		for _, to := range e.value.routes {
			used = append(used, route{assignment: to.assignment, at: entry.at})
			for _, name := range to.parameters {
				r.addDefault(to.assignment, newParameter(name, value, entry.at))
			}
		}
	}
	return used
}

func (r *resolver) addDefault(assignment string, p parameter) {
	for _, other := range r.defaults[fold(assignment)] {
		if strings.EqualFold(other.name, p.name) && other.json != p.json {
			r.problems.errorf(p.at, "This and %q give different values to the parameter %q of %q.", other.at.Path, p.name, assignment)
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
		if !placed[fold(to.assignment)] && r.groups.isComplete() {
			unplaced[to.at] = append(unplaced[to.at], to.assignment)
		}
	}
	for at, names := range unplaced {
		r.problems.warnf(at, "The value has no effect on %s, which no group holds.", strings.Join(names, ", "))
	}
}
