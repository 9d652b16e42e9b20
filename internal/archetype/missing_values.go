package archetype

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// missingValues is what the enforced assignments need in place of their placeholders.
type missingValues struct {
	assignments int
	byKey       map[string][]string // The assignments' names, by key of policy_default_values.
	others      map[string][]string // What no such key reaches, by the assignment's key.
}

func (r *resolver) noteMissingValues(d *draft, unresolved []string) {
	m := &r.missing
	m.assignments++
	need := func(parameter string) {
		for _, key := range r.routed[fold(d.Name)][fold(parameter)] {
			m.byKey[key] = append(m.byKey[key], d.Name)
		}
	}
	alternative, read := r.readOnceDefaultsAreGiven(d)
	for _, name := range unresolved {
		p, isParameter := d.parameters[fold(name)]
		switch {
		case isParameter && p.at.Source != "overrides" && r.routed[fold(d.Name)][p.key] != nil:
			need(name)
		case isParameter && read != nil && !read[p.key]:
			for _, other := range alternative {
				need(other)
			}
		default:
			m.others[d.holder.key(d.Name)] = append(m.others[d.holder.key(d.Name)], name)
		}
	}
}

// readOnceDefaultsAreGiven returns the parameters that a set would read if the default values filled its empty ones,
// and those among them that have no value yet. Deploy-Private-DNS-Zones takes three such values in place of its zone IDs.
func (r *resolver) readOnceDefaultsAreGiven(d *draft) (unset []string, read map[string]bool) {
	set := d.target.set
	if set == nil {
		return nil, nil
	}
	filled := maps.Clone(d.parameters)
	for name := range r.routed[fold(d.Name)] {
		if _, isGiven := d.parameters[name]; !isGiven {
			unset = append(unset, name)
			if set.declarations.Get(name, "defaultValue").String() == `""` {
				filled[name] = newParameter(name, "given", Place{})
			}
		}
	}
	read = parametersRead(set, filled)
	return slices.DeleteFunc(unset, func(name string) bool { return !read[name] }), read
}

// reportMissingValues gives one error, since one value often serves many assignments.
func (r *resolver) reportMissingValues() {
	m := r.missing
	if m.assignments == 0 {
		return
	}
	var message strings.Builder
	list := func(heading, format string, items map[string][]string) {
		if len(items) > 0 {
			message.WriteString("\n\n" + heading)
		}
		for _, key := range sortedKeys(items) {
			fmt.Fprintf(&message, "\n  - "+format, key, strings.Join(slices.Compact(slices.Sorted(slices.Values(items[key]))), ", "))
		}
	}
	list("Set these keys of policy_default_values:", "%s, for %s", m.byKey)
	list("Give these a real value in overrides or template_variables:", "%s: %s", m.others)
	subject := fmt.Sprintf("%d assignments", m.assignments)
	if m.assignments == 1 {
		subject = "An assignment"
	}
	r.problems.Errorf(Place{Source: "the libraries' placeholders"}, "%s would be enforced with a placeholder.%s\n\n"+
		"To do without an assignment, set its exclude to true, or its enforcement_mode to false, in overrides.", subject, message.String())
}
