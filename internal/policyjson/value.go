// Package policyjson reads, compares and checks the JSON of Azure Policy.
//
// It is the one place that decides what counts as a change. A Value keeps everything that was written (key order,
// unknown keys, nulls, the digits of a number), and a Document says which differences do not matter.
package policyjson

import (
	"slices"
	"strings"
)

// Kind is the type of a JSON value.
type Kind int

// The kinds of value. Absent is the zero Value: no JSON at all.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind as a noun for messages.
func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// Value is an immutable JSON value. Asking it for a part that it lacks gives an absent Value, so look-ups chain.
type Value struct {
	kind   Kind
	text   string // A string's content, or the literal of another scalar.
	items  []Value
	fields []Field
}

// Field is one key of an object, with its value.
type Field struct {
	Key   string
	Value Value
}

// NewString returns a JSON string.
func NewString(text string) Value { return Value{kind: String, text: text} }

// NewArray returns a JSON array.
func NewArray(items ...Value) Value { return Value{kind: Array, items: items} }

// NewObject returns a JSON object of the fields that are not absent.
func NewObject(fields ...Field) Value {
	return Value{kind: Object, fields: slices.DeleteFunc(slices.Clone(fields), func(f Field) bool {
		return f.Value.kind == Absent
	})}
}

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.kind }

// Text returns a string's content, and "" for any other value.
func (v Value) Text() string {
	if v.kind != String {
		return ""
	}
	return v.text
}

// Items returns an array's elements. The caller must not change them.
func (v Value) Items() []Value { return v.items }

// Fields returns an object's fields in their written order. The caller must not change them.
func (v Value) Fields() []Field { return v.fields }

// Keys returns an object's keys in their written order.
func (v Value) Keys() []string {
	keys := make([]string, len(v.fields))
	for i, field := range v.fields {
		keys[i] = field.Key
	}
	return keys
}

// Get follows a path of keys, ignoring their case as Azure does.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		i := slices.IndexFunc(v.fields, func(f Field) bool { return strings.EqualFold(f.Key, key) })
		if i < 0 {
			return Value{}
		}
		v = v.fields[i].Value
	}
	return v
}

// Has reports whether an object has the key, in any case.
func (v Value) Has(key string) bool { return v.Get(key).kind != Absent }

// IsZero reports whether the value is absent. It lets encoding/json omit it.
func (v Value) IsZero() bool { return v.kind == Absent }

// IsEmpty reports whether the value is absent, null, or an object or array with nothing in it.
func (v Value) IsEmpty() bool {
	return v.kind <= Null || v.kind >= Array && len(v.items)+len(v.fields) == 0
}

// Without returns an object less the keys, in any case. Other values come back as they are.
func (v Value) Without(keys ...string) Value {
	v.fields = slices.DeleteFunc(slices.Clone(v.fields), func(f Field) bool { return containsFold(keys, f.Key) })
	return v
}

// mapFields returns an object with each field rewritten. A field whose value becomes absent is dropped.
func (v Value) mapFields(rewrite func(Field) Field) Value {
	if v.kind != Object {
		return v
	}
	fields := make([]Field, len(v.fields))
	for i, field := range v.fields {
		fields[i] = rewrite(field)
	}
	return NewObject(fields...)
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
