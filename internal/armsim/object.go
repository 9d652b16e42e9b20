package armsim

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// object is a JSON object that keeps the order of its keys and the text of its values. Like Azure, it finds a key in
// any case. Its methods that change it return a copy.
type object []field

type field struct {
	name  string
	value json.RawMessage
}

func (o *object) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	opening, err := decoder.Token()
	if err != nil || opening == nil {
		return err
	}
	if opening != json.Delim('{') {
		return errors.New("expected a JSON object")
	}
	*o = object{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		f := field{}
		f.name, _ = key.(string) // A key is always a string.
		if err := decoder.Decode(&f.value); err != nil {
			return err
		}
		*o = append(*o, f)
	}
	return nil
}

func (o object) MarshalJSON() ([]byte, error) {
	fields := mapped(o, func(f field) []byte { return slices.Concat(encode(f.name), []byte(":"), f.value) })
	return slices.Concat([]byte("{"), bytes.Join(fields, []byte(",")), []byte("}")), nil
}

func (o object) find(name string) int {
	return slices.IndexFunc(o, func(f field) bool { return strings.EqualFold(f.name, name) })
}

// get is nil for a key that is absent or null.
func (o object) get(name string) json.RawMessage {
	if i := o.find(name); i >= 0 && string(o[i].value) != "null" {
		return o[i].value
	}
	return nil
}

func (o object) has(name string) bool { return o.get(name) != nil }

func (o object) text(name string) string { return decoded[string](o.get(name)) }

func (o object) texts(name string) []string { return decoded[[]string](o.get(name)) }

func (o object) child(name string) object { return decoded[object](o.get(name)) }

func (o object) children(name string) []object { return decoded[[]object](o.get(name)) }

func (o object) names() []string { return mapped(o, func(f field) string { return f.name }) }

func (o object) with(name string, value any) object {
	changed, i := slices.Clone(o), o.find(name)
	if i < 0 {
		return append(changed, field{name, encode(value)})
	}
	changed[i].value = encode(value)
	return changed
}

func (o object) withDefault(name string, value any) object {
	if o.has(name) {
		return o
	}
	return o.with(name, value)
}

func (o object) without(names ...string) object {
	return slices.DeleteFunc(slices.Clone(o), func(f field) bool { return containsFold(names, f.name) })
}

// arranged puts the known keys first, in the given order and without the null ones, as Azure's serialiser does.
func (o object) arranged(known ...string) object {
	ordered := object{}
	for _, name := range known {
		if o.has(name) {
			ordered = append(ordered, o[o.find(name)])
		}
	}
	return append(ordered, o.without(known...)...)
}

// decoded gives the zero value for JSON that is absent or of another type. A request's types are checked beforehand.
func decoded[T any](raw json.RawMessage) T {
	var value T
	_ = json.Unmarshal(raw, &value)
	return value
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// missingFrom lists the names that others lacks, ignoring case.
func missingFrom(others, names []string) []string {
	return filter(names, func(name string) bool { return !containsFold(others, name) })
}
