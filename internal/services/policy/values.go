package policy

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// attributes are some of a resource's or a block's values, by name.
type attributes map[string]cty.Value

var unknownText = cty.UnknownVal(cty.String)

// textsOf reads the known members of a list or set of strings.
func textsOf(object cty.Value, name string) []string {
	texts, _ := attribute.Texts(object, name)
	return texts
}

// jsonOf reads a JSON attribute that has passed validation. Null and unknown read as absent.
func jsonOf(object cty.Value, name string) policyjson.Value {
	value, _ := policyjson.Stored(attribute.TextOf(object, name))
	if value.IsEmpty() {
		return policyjson.Value{}
	}
	return value
}

// elements returns those of a collection that is known and not null.
func elements(collection cty.Value) []cty.Value {
	if collection.IsNull() || !collection.IsKnown() {
		return nil
	}
	return collection.AsValueSlice()
}

// blocksOf returns the blocks of one name that are known so far.
func blocksOf(object cty.Value, name string) []cty.Value {
	if object.IsNull() {
		return nil
	}
	var blocks []cty.Value
	for _, block := range elements(object.GetAttr(name)) {
		if block.IsKnown() {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// each converts every item. Its result is never nil, so Azure is sent an explicit, empty array.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// textValue is null for "".
func textValue(text string) cty.Value {
	if text == "" {
		return cty.NullVal(cty.String)
	}
	return cty.StringVal(text)
}

// jsonValue is null for an empty document.
func jsonValue(document policyjson.Value) cty.Value {
	if document.IsEmpty() {
		return cty.NullVal(cty.String)
	}
	return jsonText(document.String())
}

// jsonText escapes all but ASCII where Terraform, which composes the accents in every string, would alter the JSON.
func jsonText(text string) cty.Value {
	if cty.NormalizeString(text) == text {
		return cty.StringVal(text)
	}
	var escaped []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return cty.StringVal(string(escaped))
}

// listValue takes the type of its elements from converting a zero item, so that an empty list has one too.
func listValue[T any](items []T, convert func(T) cty.Value) cty.Value {
	if len(items) == 0 {
		var zero T
		return cty.ListValEmpty(convert(zero).Type())
	}
	return cty.ListVal(each(items, convert))
}

func setValue[T any](items []T, convert func(T) cty.Value) cty.Value {
	list := listValue(items, convert)
	if len(items) == 0 {
		return cty.SetValEmpty(list.Type().ElementType())
	}
	return cty.SetVal(list.AsValueSlice())
}

// with returns the object with some of its attributes replaced.
func with(object cty.Value, replaced attributes) cty.Value {
	all := object.AsValueMap()
	for name, value := range replaced {
		all[name] = value
	}
	return cty.ObjectVal(all)
}

// native converts a known value to the untyped form that SDKv2 writes to state.
func native(value cty.Value) any {
	switch ty := value.Type(); {
	case ty.IsCollectionType():
		return each(elements(value), native)
	case value.IsNull():
		return nil
	case ty.IsObjectType():
		fields := map[string]any{}
		for name, field := range value.AsValueMap() {
			fields[name] = native(field)
		}
		return fields
	case ty == cty.Bool:
		return value.True()
	default:
		return value.AsString()
	}
}
