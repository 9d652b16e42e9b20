package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// spellings reduce the strings of an attribute, at any depth, to a form that all its spellings share. Other strings
// compare exactly. Null is always the same as an empty string or collection.
type spellings map[string]func(string) string

func spellingsFor(parameters policyjson.Document, scope scopeArgument) spellings {
	return spellings{
		scope.name:             idSpelling(scope.parse),
		"not_scopes":           idSpelling(policies.ParseScope),
		"policy_definition_id": resourceid.Key,
		"identity_ids":         resourceid.Key,
		"mode":                 strings.ToLower,
		"policy_type":          strings.ToLower,
		"enforcement_mode":     strings.ToLower,
		"location":             regionName,
		"policy_rule":          jsonSpelling(policyjson.Rule),
		"metadata":             jsonSpelling(policyjson.Metadata),
		"parameters":           jsonSpelling(parameters),
		"parameter_values":     jsonSpelling(policyjson.Arguments),
	}
}

func idSpelling(parse func(string) (resourceid.ID, error)) func(string) string {
	return func(text string) string {
		if id, err := parse(text); err == nil {
			return id.Key()
		}
		return text
	}
}

func jsonSpelling(document policyjson.Document) func(string) string {
	return func(text string) string {
		if value, err := policyjson.Stored(text); err == nil {
			return document.Key(value)
		}
		return text
	}
}

// regionName turns "West Europe" into "westeurope".
func regionName(location string) string {
	return strings.ToLower(strings.ReplaceAll(location, " ", ""))
}

// isUnordered includes two lists: not_scopes is one in azurerm, and a set in each of hundreds of members would double
// the time that Terraform takes to plan.
func isUnordered(name string, value cty.Value) bool {
	return value.Type().IsSetType() || name == "not_scopes" || name == "policy_group_names"
}

// same reports whether going from one value of an attribute to the other is certainly no change.
func (s spellings) same(name string, a, b cty.Value) bool {
	return a.IsWhollyKnown() && (a.RawEquals(b) || b.IsWhollyKnown() && s.key(name, a) == s.key(name, b))
}

func (s spellings) key(name string, value cty.Value) string {
	var parts []string
	switch ty := value.Type(); {
	case value.IsNull():
		return ""
	case ty == cty.String && s[name] != nil:
		return s[name](value.AsString())
	case ty == cty.String:
		return value.AsString()
	case ty == cty.Bool:
		return strconv.FormatBool(value.True())
	case ty.IsObjectType():
		for field, inner := range value.AsValueMap() {
			parts = append(parts, field+"="+s.key(field, inner))
		}
		slices.Sort(parts)
	default:
		parts = each(elements(value), func(element cty.Value) string { return s.key(name, element) })
		if isUnordered(name, value) {
			parts = slices.Compact(slices.Sorted(slices.Values(parts)))
		}
	}
	return strings.Join(each(parts, func(part string) string { return strconv.Itoa(len(part)) + ":" + part }), "")
}

// settle returns the wanted value, in the spelling of the held one wherever the two mean the same.
//
// It decides each value in a list of blocks by itself. So what a plan shows beside an unknown value is still so when
// Terraform plans again during apply, even if the whole then turns out to be no change.
func (s spellings) settle(name string, held, wanted cty.Value) cty.Value {
	ty := wanted.Type()
	switch {
	case ty.IsListType() && ty.ElementType().IsObjectType() && len(elements(held)) > 0 && len(elements(wanted)) > 0:
		before, after := elements(held), elements(wanted)
		for i := range min(len(before), len(after)) {
			after[i] = s.settle(name, before[i], after[i])
		}
		return cty.ListVal(after)
	case ty.IsObjectType() && held.IsKnown() && wanted.IsKnown():
		fields := wanted.AsValueMap()
		for field, value := range fields {
			fields[field] = s.settle(field, held.GetAttr(field), value)
		}
		return cty.ObjectVal(fields)
	case s.same(name, held, wanted):
		return held
	case isUnordered(name, wanted) && !wanted.IsWhollyKnown() && len(elements(held)) > 0:
		return cty.UnknownVal(ty)
	}
	return wanted
}
