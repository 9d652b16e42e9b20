// Package rawjson reads and writes JSON as Azure does, without losing the order of keys or the text of values.
package rawjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// Object is a JSON object that keeps the order of its keys and the text of its values. Like Azure, it finds a key in
// any case. Its methods that change it return a copy.
type Object []Field

type Field struct {
	Name  string
	Value json.RawMessage
}

func (o *Object) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	opening, err := decoder.Token()
	if err != nil || opening == nil {
		return err
	}
	if opening != json.Delim('{') {
		return errors.New("expected a JSON object")
	}
	*o = Object{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		f := Field{}
		f.Name, _ = key.(string) // A key is always a string.
		if err := decoder.Decode(&f.Value); err != nil {
			return err
		}
		*o = append(*o, f)
	}
	return nil
}

func (o Object) MarshalJSON() ([]byte, error) {
	fields := lists.Map(o, func(f Field) []byte { return slices.Concat(Encode(f.Name), []byte(":"), f.Value) })
	return slices.Concat([]byte("{"), bytes.Join(fields, []byte(",")), []byte("}")), nil
}

func (o Object) find(name string) int {
	return slices.IndexFunc(o, func(f Field) bool { return strings.EqualFold(f.Name, name) })
}

// Get is nil for a key that is absent or null.
func (o Object) Get(name string) json.RawMessage {
	if i := o.find(name); i >= 0 && string(o[i].Value) != "null" {
		return o[i].Value
	}
	return nil
}

func (o Object) Has(name string) bool { return o.Get(name) != nil }

func (o Object) Text(name string) string { return Decoded[string](o.Get(name)) }

func (o Object) Texts(name string) []string { return Decoded[[]string](o.Get(name)) }

func (o Object) Child(name string) Object { return Decoded[Object](o.Get(name)) }

func (o Object) Children(name string) []Object { return Decoded[[]Object](o.Get(name)) }

func (o Object) Names() []string { return lists.Map(o, func(f Field) string { return f.Name }) }

func (o Object) With(name string, value any) Object {
	changed, i := slices.Clone(o), o.find(name)
	if i < 0 {
		return append(changed, Field{name, Encode(value)})
	}
	changed[i].Value = Encode(value)
	return changed
}

func (o Object) WithDefault(name string, value any) Object {
	if o.Has(name) {
		return o
	}
	return o.With(name, value)
}

func (o Object) Without(names ...string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(f Field) bool { return lists.ContainsFold(names, f.Name) })
}

// Arranged puts the known keys first, in the given order and without the null ones, as Azure's serialiser does.
func (o Object) Arranged(known ...string) Object {
	ordered := Object{}
	for _, name := range known {
		if o.Has(name) {
			ordered = append(ordered, o[o.find(name)])
		}
	}
	return append(ordered, o.Without(known...)...)
}

// Decoded gives the zero value for JSON that is absent or of another type. A request's types are checked beforehand.
func Decoded[T any](raw json.RawMessage) T {
	var value T
	_ = json.Unmarshal(raw, &value)
	return value
}

// Encode leaves <, > and & alone, as Azure does.
func Encode(value any) json.RawMessage {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("armsim: encoding %T: %v", value, err))
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
