package policyjson

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// NewNull returns JSON's null.
func NewNull() Value { return Value{kind: Null, text: "null"} }

// NewBool returns a JSON boolean.
func NewBool(b bool) Value { return Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewInteger returns a whole JSON number.
func NewInteger(n int64) Value { return Value{kind: Number, text: strconv.FormatInt(n, 10)} }

// NewNumber returns a JSON number with the given digits.
func NewNumber(n json.Number) Value { return Value{kind: Number, text: n.String()} }

// Scalar returns a string's content, or a number or boolean as it was written. It is "" for any other value.
func (v Value) Scalar() string {
	if v.kind == Null {
		return ""
	}
	return v.text
}

// FromNative is the inverse of Native. Keys are sorted, and a type that JSON lacks gives the absent Value.
func FromNative(native any) Value {
	switch native := native.(type) {
	case nil:
		return NewNull()
	case bool:
		return NewBool(native)
	case json.Number:
		return NewNumber(native)
	case string:
		return NewString(native)
	case []any:
		items := make([]Value, len(native))
		for i, item := range native {
			items[i] = FromNative(item)
		}
		return NewArray(items...)
	case map[string]any:
		fields := make([]Field, 0, len(native))
		for _, key := range slices.Sorted(maps.Keys(native)) {
			fields = append(fields, Field{key, FromNative(native[key])})
		}
		return Value{kind: Object, fields: fields}
	}
	return Value{}
}
