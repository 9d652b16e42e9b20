package lifecycle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Spellings say which values mean the same. Null is always the same as an empty string or collection.
type Spellings struct {
	// Strings reduce the strings, numbers or bools of an attribute, at any depth, to a form that all its spellings share.
	// Others compare exactly.
	Strings map[string]func(string) string
	// Unordered names the lists that compare as sets.
	Unordered []string
}

// ParsedSpelling is for strings that mean the same when they parse to the same key.
func ParsedSpelling[T any](parse func(string) (T, error), key func(T) string) func(string) string {
	return func(spelling string) string {
		if parsed, err := parse(spelling); err == nil {
			return key(parsed)
		}
		return spelling
	}
}

// IDSpelling is for strings that name a resource.
func IDSpelling(parse func(string) (resourceid.ID, error)) func(string) string {
	return ParsedSpelling(parse, resourceid.ID.Key)
}

// NameSpelling overlooks letter case, and space around a name.
func NameSpelling(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func (s Spellings) isUnordered(name string, value cty.Value) bool {
	return value.Type().IsSetType() || slices.Contains(s.Unordered, name)
}

// Same reports whether going from one value of an attribute to the other is certainly no change.
func (s Spellings) Same(name string, a, b cty.Value) bool {
	return a.IsWhollyKnown() && (a.RawEquals(b) || b.IsWhollyKnown() && s.key(name, a) == s.key(name, b))
}

func (s Spellings) key(name string, value cty.Value) string {
	var parts []string
	switch ty := value.Type(); {
	case value.IsNull():
		return ""
	case ty == cty.String && s.Strings[name] != nil && value.AsString() != "":
		return s.Strings[name](value.AsString())
	case ty == cty.String:
		return value.AsString()
	case ty == cty.Bool:
		return s.key(name, cty.StringVal(strconv.FormatBool(value.True())))
	case ty == cty.Number:
		return s.key(name, cty.StringVal(strconv.FormatFloat(attribute.Float(value), 'f', -1, 64)))
	case ty.IsObjectType(), ty.IsMapType():
		for field, inner := range value.AsValueMap() {
			spelledAs := field
			if ty.IsMapType() {
				spelledAs = name // Its keys are the user's.
			}
			if key := s.key(spelledAs, inner); key != "" {
				parts = append(parts, strconv.Quote(field)+key)
			}
		}
		slices.Sort(parts)
	default:
		parts = attribute.Each(attribute.Elements(value), func(element cty.Value) string { return s.key(name, element) })
		if s.isUnordered(name, value) {
			parts = slices.Compact(slices.Sorted(slices.Values(parts)))
			if ty.ElementType().IsObjectType() {
				parts = slices.DeleteFunc(parts, func(block string) bool { return block == "" })
			}
		}
	}
	return strings.Join(attribute.Each(parts, func(part string) string { return strconv.Itoa(len(part)) + ":" + part }), "")
}

// keepPriorSpelling returns the wanted value, in the spelling of the prior one wherever the two mean the same.
//
// It decides each value in an ordered list of blocks by itself. So what a plan shows beside an unknown value is still so
// when Terraform plans again during apply, even if the whole then turns out to be no change.
func (s Spellings) keepPriorSpelling(name string, prior, wanted cty.Value) cty.Value {
	ty := wanted.Type()
	switch {
	case ty.IsListType() && ty.ElementType().IsObjectType() && !s.isUnordered(name, wanted) && len(attribute.Elements(prior)) > 0 && len(attribute.Elements(wanted)) > 0:
		before, after := attribute.Elements(prior), attribute.Elements(wanted)
		for i := range min(len(before), len(after)) {
			after[i] = s.keepPriorSpelling(name, before[i], after[i])
		}
		return cty.ListVal(after)
	case ty.IsObjectType() && prior.IsKnown() && wanted.IsKnown():
		fields := wanted.AsValueMap()
		for field, value := range fields {
			fields[field] = s.keepPriorSpelling(field, prior.GetAttr(field), value)
		}
		return cty.ObjectVal(fields)
	case s.Same(name, prior, wanted):
		return prior
	case s.isUnordered(name, wanted) && !wanted.IsWhollyKnown() && len(attribute.Elements(prior)) > 0:
		return cty.UnknownVal(ty) // It may turn out equal and keep its old order, so none of it can be promised.
	}
	return wanted
}
