package policyroles

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// markedParameters returns the declarations that are marked assignPermissions.
func markedParameters(policy *Policy) policyjson.Value {
	return policyjson.NewObject(slices.DeleteFunc(slices.Clone(policy.Declarations.Fields()), func(declaration policyjson.Field) bool {
		mark := declaration.Value.Get("metadata", "assignPermissions")
		return mark.String() != "true" && !strings.EqualFold(mark.Text(), "true")
	})...)
}

// markedScopes returns the resources that are passed to a definition's marked parameters.
func (e *evaluation) markedScopes(definition *Policy, lookup policyrule.Lookup) (scopes []string) {
	for _, name := range markedParameters(definition).Keys() {
		value, err := lookup(name)
		scopes = append(scopes, e.scopesIn(name, value, err)...)
	}
	return scopes
}

// scopesMarkedBySet returns the resources that a reference makes of its set's marked parameters, and passes to parameters
// that the definition does not mark itself.
func (e *evaluation) scopesMarkedBySet(marked policyjson.Value, set policyrule.Lookup, reference policyjson.Reference, definition *Policy) (scopes []string) {
	for _, passed := range reference.ParameterValues.Fields() {
		usage := policyrule.ReferenceUsage([]policyjson.Reference{{ParameterValues: passed.Value}})
		if len(usage.Unused(marked)) == len(marked.Keys()) || markedParameters(definition).Has(passed.Key) {
			continue
		}
		var sources []policyjson.Value // The marked values that the expression reads.
		value, err := policyrule.Expand(passed.Value.Get("value"), func(name string) (policyjson.Value, error) {
			value, err := set(name)
			if marked.Has(name) {
				sources = append(sources, itemsOf(value)...)
			}
			return value, err
		})
		if err == nil && len(sources) == 0 {
			continue // An optional resource is left out, whatever the expression puts around it.
		}
		_, unchanged := policyrule.SoleParameter(passed.Value.Get("value"))
		for _, scope := range e.scopesIn(passed.Key, value, err) {
			if unchanged || slices.ContainsFunc(sources, func(source policyjson.Value) bool { return isBuiltFrom(scope, source.Text()) }) {
				scopes = append(scopes, scope)
			} else {
				e.report("The set passes the parameter %q a scope that does not hold the whole of a value marked assignPermissions, so no role is assigned on it.", passed.Key)
			}
		}
	}
	return scopes
}

// isBuiltFrom is false for a scope that is cut out of the marked value, such as its subscription: a role there would reach
// further than the mark asks for.
func isBuiltFrom(scope, marked string) bool {
	return marked != "" && strings.Contains(strings.ToLower(scope), strings.ToLower(strings.Trim(marked, "/")))
}

// itemsOf returns a value, or the items of a list, without the empty strings that stand for optional resources left out.
func itemsOf(value policyjson.Value) (items []policyjson.Value) {
	switch {
	case value.Kind() == policyjson.Array:
		for _, item := range value.Items() {
			items = append(items, itemsOf(item)...)
		}
	case value.Kind() != policyjson.String || value.Text() != "":
		items = append(items, value)
	}
	return items
}

// scopesIn reads a parameter's one resource ID or list of them.
func (e *evaluation) scopesIn(parameter string, value policyjson.Value, unknown error) (scopes []string) {
	if unknown != nil {
		e.report("The scope in the parameter %q is unknown: %v.", parameter, unknown)
		return nil
	}
	for _, item := range itemsOf(value) {
		given := item.Text()
		switch id, err := resourceid.Parse(given); {
		case archetype.IsPlaceholder(given):
			e.report("The parameter %q holds a placeholder, so no role is assigned on it.", parameter)
		case archetype.IsLate(given):
			scopes = append(scopes, given)
		case err != nil || id.Kind() == resourceid.KindTenant:
			e.report("The parameter %q does not hold a resource ID, so no role is assigned on it.", parameter)
		default:
			scopes = append(scopes, id.String())
		}
	}
	return scopes
}
