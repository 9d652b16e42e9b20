package policyjson

import (
	"fmt"
	"strings"
)

// Document is a kind of JSON object in Azure Policy. Each kind has its own spellings that mean the same.
type Document int

const (
	// Rule is a definition's policy rule. Every key, value and null in it counts.
	Rule Document = iota
	// Declarations are the parameters that a definition or set declares.
	Declarations
	// ParameterValues are the parameter values that an assignment or a set's reference passes.
	ParameterValues
	// Metadata is the free-form metadata of a definition, set or assignment.
	Metadata
)

// Parse reads a document and checks its shape. Blank text and null are the absent Value.
func (d Document) Parse(text string) (Value, error) {
	value, err := Parse(text)
	if err != nil || value.kind <= Null {
		return Value{}, err
	}
	return value, d.checkShape(value)
}

func (d Document) checkShape(value Value) error {
	if value.kind > Null && value.kind != Object {
		return fmt.Errorf("expected a JSON object, but this is %s", value.kind)
	}
	if d != Declarations && d != ParameterValues {
		return nil
	}
	seen := map[string]string{}
	for _, parameter := range value.fields {
		name := parameter.Key
		if earlier, repeated := seen[strings.ToLower(name)]; repeated {
			return fmt.Errorf("the parameter %q is repeated as %q: Azure ignores the case of their names", earlier, name)
		}
		seen[strings.ToLower(name)] = name
		switch {
		case d == Declarations && parameter.Value.kind != Object:
			return fmt.Errorf(`the parameter %q is %s, but Azure expects an object, as in {%[1]q: {"type": "String"}}`, name, parameter.Value.kind)
		case d == ParameterValues && parameter.Value.kind != Object:
			return fmt.Errorf(`the parameter %q is %s, but Azure expects its value wrapped, as in {%[1]q: {"value": ...}}`, name, parameter.Value.kind)
		}
	}
	return nil
}

// Key returns a text that two documents share exactly when going from one to the other is no change.
func (d Document) Key(value Value) string {
	switch d {
	case Declarations:
		value = value.mapFields(func(f Field) Field { return Field{f.Key, f.Value.mapFields(normalDeclarationField)} })
	case ParameterValues:
		value = value.mapFields(func(f Field) Field { return Field{f.Key, f.Value.mapFields(lowerKey)} })
	case Metadata:
		value = WithoutServerMetadata(value)
	case Rule:
	}
	if value.IsEmpty() {
		return ""
	}
	return value.canonical()
}

// Equal reports whether going from one document to the other is no change.
func (d Document) Equal(a, b Value) bool { return d.Key(a) == d.Key(b) }

// lowerKey is for the names of Azure's own fields, which it reads in any case and returns in one.
func lowerKey(f Field) Field { return Field{strings.ToLower(f.Key), f.Value} }

func normalDeclarationField(f Field) Field {
	f = lowerKey(f)
	switch {
	case f.Key == "type":
		f.Value.text = strings.ToLower(f.Value.text)
	case f.Key == "metadata" && f.Value.IsEmpty(),
		(f.Key == "allowedvalues" || f.Key == "schema") && f.Value.kind == Null:
		f.Value = Value{}
	}
	return f
}
