// Package policyroles works out the roles that policy assignments' managed identities need, and where.
package policyroles

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Reference names a definition or set, and optionally pins its version.
type Reference struct {
	ID      string
	Version string
}

// Policy is a definition, which has a rule, or a set, which has members.
type Policy struct {
	Declarations policyjson.Value
	Rule         policyjson.Value
	Members      []policyjson.Reference
}

// Assignment is what decides an identity's roles.
type Assignment struct {
	Policy    Reference
	Scope     string
	Arguments policyjson.Value
}

// Grant is a role, by GUID, that an assignment's identity needs at a scope.
type Grant struct {
	Assignment string
	Role       string
	Scope      string
}

// Key identifies the grant, however its scope is spelt.
func (g Grant) Key() string {
	return g.Assignment + "/" + g.Role + "/" + strings.Trim(strings.ToLower(g.Scope), "/")
}

// Gap is something that could not be evaluated, so that an assignment's grants may be incomplete.
type Gap struct {
	Assignment string
	Reason     string
}

// Needs returns the grants and the gaps, both sorted. Load has put into the catalog all that can be found.
func (c Catalog) Needs(assignments map[string]Assignment) ([]Grant, []Gap) {
	var grants []Grant
	var gaps []Gap
	for _, key := range slices.Sorted(maps.Keys(assignments)) {
		e := &evaluation{catalog: c, key: key, scope: assignments[key].Scope, grants: map[string]Grant{}}
		e.assignment(assignments[key])
		grants = append(grants, slices.SortedFunc(maps.Values(e.grants), func(a, b Grant) int { return cmp.Compare(a.Key(), b.Key()) })...)
		for _, reason := range slices.Compact(slices.Sorted(slices.Values(e.reasons))) {
			gaps = append(gaps, Gap{key, reason})
		}
	}
	return grants, gaps
}

// evaluation collects the needs of one assignment.
type evaluation struct {
	catalog Catalog
	key     string
	scope   string
	grants  map[string]Grant
	reasons []string
}

func (e *evaluation) gap(format string, args ...any) {
	e.reasons = append(e.reasons, fmt.Sprintf(format, args...))
}

func (e *evaluation) find(ref Reference) *Policy {
	policy := e.catalog.find(ref)
	if policy == nil {
		e.gap("%s is neither among the given definitions nor in Azure.", strings.TrimSpace(ref.ID+" "+ref.Version))
	}
	return policy
}

func (e *evaluation) assignment(a Assignment) {
	policy := e.find(a.Policy)
	if policy == nil {
		return
	}
	assigned := values(policy.Declarations, a.Arguments, nil)
	e.definition(policy, assigned, policyjson.Value{}, nil)
	for _, member := range policy.Members {
		if definition := e.find(Reference{member.DefinitionID, member.Version}); definition != nil {
			e.definition(definition, values(definition.Declarations, member.ParameterValues, assigned), member.ParameterValues, markedParameters(policy))
		}
	}
}

// values looks a parameter up among the arguments, then the defaults. A member's arguments are expressions over
// its set's values.
func values(declarations, arguments policyjson.Value, set policyrule.Lookup) policyrule.Lookup {
	return func(name string) (policyjson.Value, error) {
		if argument := arguments.Get(name, "value"); !argument.IsZero() {
			if set == nil {
				return argument, nil
			}
			return policyrule.Expand(argument, set)
		}
		if fallback := declarations.Get(name, "defaultValue"); !fallback.IsZero() {
			return fallback, nil
		}
		return policyjson.Value{}, fmt.Errorf("the parameter %q has no value", name)
	}
}

// definition grants a definition's roles at the assignment's scope, and at each resource that is passed to a
// parameter marked assignPermissions, by the definition or by the set that passes it on.
func (e *evaluation) definition(definition *Policy, value policyrule.Lookup, arguments policyjson.Value, markedBySet []string) {
	var roles []string
	for _, id := range policyjson.RoleDefinitionIDs(definition.Rule) {
		if role, err := resourceid.ParseRole(id); err == nil {
			roles = append(roles, role)
		} else {
			e.gap("%q in roleDefinitionIds is not a role's ID.", id)
		}
	}
	if len(roles) == 0 {
		return
	}
	marked := markedParameters(definition)
	for _, argument := range arguments.Fields() {
		name, passedOn := policyrule.SoleParameter(argument.Value.Get("value"))
		if passedOn && slices.ContainsFunc(markedBySet, func(other string) bool { return strings.EqualFold(other, name) }) {
			marked = append(marked, argument.Key)
		}
	}
	scopes := []string{e.scope}
	for _, name := range marked {
		resource, err := value(name)
		if err != nil {
			e.gap("The scope in the parameter %q is unknown: %v.", name, err)
			continue
		}
		scopes = append(scopes, e.scopes(name, resource)...)
	}
	for _, scope := range scopes {
		for _, role := range roles {
			grant := Grant{e.key, role, scope}
			e.grants[grant.Key()] = grant
		}
	}
}

func markedParameters(policy *Policy) []string {
	var names []string
	for _, declaration := range policy.Declarations.Fields() {
		if mark := declaration.Value.Get("metadata", "assignPermissions"); mark.String() == "true" || strings.EqualFold(mark.Text(), "true") {
			names = append(names, declaration.Key)
		}
	}
	return names
}

// scopes reads one resource ID or a list of them. Empty text is an optional resource left out.
func (e *evaluation) scopes(parameter string, value policyjson.Value) []string {
	if value.Kind() == policyjson.Array {
		var scopes []string
		for _, item := range value.Items() {
			scopes = append(scopes, e.scopes(parameter, item)...)
		}
		return scopes
	}
	text := value.Text()
	id, err := resourceid.Parse(text)
	switch {
	case text == "" && value.Kind() == policyjson.String:
	case archetype.IsPlaceholder(text):
		e.gap("The parameter %q holds a placeholder, so no role is granted on it.", parameter)
	case archetype.IsLate(text):
		return []string{text}
	case err != nil || id.Kind() == resourceid.KindTenant:
		e.gap("The parameter %q does not hold a resource ID, so no role is granted on it.", parameter)
	default:
		return []string{id.String()}
	}
	return nil
}
