// Package policyroles works out the roles that policy assignments' managed identities need, and where.
package policyroles

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Reference names a definition or set, and optionally its version.
type Reference struct {
	ID      string
	Version string
}

// Policy is a definition, which has a rule, or a set, which has policy definition references.
type Policy struct {
	Declarations policyjson.Value
	Rule         policyjson.Value
	References   []policyjson.Reference
}

// Assignment is what decides an identity's roles.
type Assignment struct {
	Policy          Reference
	Scope           string
	ParameterValues policyjson.Value
}

// RoleAssignment is a role, by GUID, that a policy assignment's identity needs at a scope.
type RoleAssignment struct {
	Assignment string
	Role       string
	Scope      string
}

// Key identifies the role assignment, however its scope is spelt.
func (r RoleAssignment) Key() string {
	return r.Assignment + "/" + r.Role + "/" + strings.Trim(strings.ToLower(r.Scope), "/")
}

// Unevaluated is a reason why a policy assignment's role assignments may be incomplete.
type Unevaluated struct {
	Assignment string
	Reason     string
}

// Needs returns the role assignments and what could not be evaluated, both sorted. Load has put into the catalog all
// that can be found.
func (c Catalog) Needs(assignments map[string]Assignment) (needed []RoleAssignment, unevaluated []Unevaluated) {
	for _, key := range slices.Sorted(maps.Keys(assignments)) {
		e := &evaluation{catalog: c, key: key, scope: assignments[key].Scope, needed: map[string]RoleAssignment{}}
		e.assignment(assignments[key])
		needed = append(needed, slices.SortedFunc(maps.Values(e.needed), func(a, b RoleAssignment) int { return cmp.Compare(a.Key(), b.Key()) })...)
		for _, reason := range slices.Compact(slices.Sorted(slices.Values(e.reasons))) {
			unevaluated = append(unevaluated, Unevaluated{key, reason})
		}
	}
	return needed, unevaluated
}

// evaluation collects the needs of one policy assignment.
type evaluation struct {
	catalog Catalog
	key     string
	scope   string
	needed  map[string]RoleAssignment
	reasons []string
}

func (e *evaluation) report(format string, args ...any) {
	e.reasons = append(e.reasons, fmt.Sprintf(format, args...))
}

func (e *evaluation) find(ref Reference) *Policy {
	policy := e.catalog.find(ref)
	if policy == nil {
		e.report("%s is neither among the given definitions nor in Azure.", strings.TrimSpace(ref.ID+" "+ref.Version))
	}
	return policy
}

func (e *evaluation) assignment(a Assignment) {
	policy := e.find(a.Policy)
	if policy == nil {
		return
	}
	assigned := lookupIn(policy.Declarations, a.ParameterValues, nil)
	if roles := e.roles(policy); len(roles) > 0 {
		e.need(roles, e.markedScopes(policy, assigned))
	}
	markedBySet := markedParameters(policy)
	for _, reference := range policy.References {
		definition := e.find(Reference{reference.DefinitionID, reference.Version})
		if definition == nil {
			continue
		}
		if roles := e.roles(definition); len(roles) > 0 {
			e.need(roles, e.markedScopes(definition, lookupIn(definition.Declarations, reference.ParameterValues, assigned)))
			e.need(roles, e.scopesMarkedBySet(markedBySet, assigned, reference, definition))
		}
	}
}

// lookupIn looks a parameter up among the values, then the defaults. A reference's values are expressions over its set's.
func lookupIn(declarations, values policyjson.Value, set policyrule.Lookup) policyrule.Lookup {
	return func(name string) (policyjson.Value, error) {
		if given := values.Get(name, "value"); !given.IsZero() {
			if set == nil {
				return given, nil
			}
			return policyrule.Expand(given, set)
		}
		if fallback := declarations.Get(name, "defaultValue"); !fallback.IsZero() {
			return fallback, nil
		}
		return policyjson.Value{}, fmt.Errorf("the parameter %q has no value", name)
	}
}

func (e *evaluation) roles(definition *Policy) (roles []string) {
	for _, id := range policyjson.RoleDefinitionIDs(definition.Rule) {
		if role, err := resourceid.ParseRole(id); err == nil {
			roles = append(roles, role)
		} else {
			e.report("%q in roleDefinitionIds is not a role's ID.", id)
		}
	}
	return roles
}

// need adds the roles at the policy assignment's scope, and at the others.
func (e *evaluation) need(roles, otherScopes []string) {
	for _, scope := range append([]string{e.scope}, otherScopes...) {
		for _, role := range roles {
			needed := RoleAssignment{e.key, role, scope}
			e.needed[needed.Key()] = needed
		}
	}
}
