package attribute

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

// Map holds some of a resource's or a block's values, by name.
type Map map[string]cty.Value

// KnownString reads a string attribute of a planned, prior or configured object. Null reads as "" and is known.
func KnownString(object cty.Value, name string) (s string, known bool) {
	if object.IsNull() {
		return "", true
	}
	value := object.GetAttr(name)
	if !value.IsKnown() || value.IsNull() {
		return "", value.IsKnown()
	}
	return value.AsString(), true
}

// StringOf is KnownString for callers to whom an unknown value is as good as "".
func StringOf(object cty.Value, name string) string {
	s, _ := KnownString(object, name)
	return s
}

// Known reports whether all of each attribute is known.
func Known(object cty.Value, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !object.GetAttr(name).IsWhollyKnown() })
}

// Parsed parses a string attribute. One that is unknown, null or empty gives the zero value.
func Parsed[T any](object cty.Value, name string, parse func(string) (T, error)) (value T, err error) {
	if s := StringOf(object, name); s != "" {
		if value, err = parse(s); err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
	}
	return value, err
}

// Strings reads the elements of a list or set of strings that are known so far.
func Strings(object cty.Value, name string) (all []string) {
	for _, element := range Blocks(object, name) {
		if !element.IsNull() {
			all = append(all, element.AsString())
		}
	}
	return all
}

// IsSet reports an attribute that has a value, or will have one.
func IsSet(object cty.Value, name string) bool {
	return !object.IsNull() && !object.GetAttr(name).IsNull()
}

// Elements returns those of a collection that is known and not null.
func Elements(collection cty.Value) []cty.Value {
	if collection.IsNull() || !collection.IsKnown() {
		return nil
	}
	return collection.AsValueSlice()
}

// Blocks returns the blocks of one name that are known so far.
func Blocks(object cty.Value, name string) []cty.Value {
	if object.IsNull() {
		return nil
	}
	return slices.DeleteFunc(Elements(object.GetAttr(name)), func(block cty.Value) bool { return !block.IsKnown() })
}

// Each converts every item. Its result is never nil, so Azure is sent an explicit, empty array.
func Each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// StringValue is null for "".
func StringValue(s string) cty.Value {
	if s == "" {
		return cty.NullVal(cty.String)
	}
	return cty.StringVal(s)
}

// ListValue takes the type of its elements from converting a zero item, so that an empty list has one too.
func ListValue[T any](items []T, convert func(T) cty.Value) cty.Value {
	if len(items) == 0 {
		var zero T
		return cty.ListValEmpty(convert(zero).Type())
	}
	return cty.ListVal(Each(items, convert))
}

// SetValue is ListValue for a set.
func SetValue[T any](items []T, convert func(T) cty.Value) cty.Value {
	list := ListValue(items, convert)
	if len(items) == 0 {
		return cty.SetValEmpty(list.Type().ElementType())
	}
	return cty.SetVal(list.AsValueSlice())
}

// With returns the object with some of its attributes replaced.
func With(object cty.Value, replaced Map) cty.Value {
	return cty.ObjectVal(Merged(object.AsValueMap(), replaced))
}

// Native converts a known value to the untyped form that SDKv2 writes to state.
func Native(value cty.Value) any {
	switch ty := value.Type(); {
	case ty.IsListType(), ty.IsSetType():
		return Each(Elements(value), Native)
	case value.IsNull():
		return nil
	case ty.IsObjectType(), ty.IsMapType():
		fields := map[string]any{}
		for name, field := range value.AsValueMap() {
			fields[name] = Native(field)
		}
		return fields
	case ty == cty.Bool:
		return value.True()
	case ty == cty.Number:
		return Float(value)
	default:
		return value.AsString()
	}
}
