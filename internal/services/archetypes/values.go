package archetypes

import (
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// terraformType is the type that a Go value's JSON has in Terraform, so that the resolver's structs are the schema.
func terraformType(t reflect.Type) attr.Type {
	switch t.Kind() {
	case reflect.Bool:
		return types.BoolType
	case reflect.Int:
		return types.Int64Type
	case reflect.Slice:
		return types.ListType{ElemType: terraformType(t.Elem())}
	case reflect.Map:
		return types.MapType{ElemType: terraformType(t.Elem())}
	case reflect.Struct:
		attributes := map[string]attr.Type{}
		for name, field := range fieldsOf(t) {
			attributes[name] = terraformType(field.Type)
		}
		return types.ObjectType{AttrTypes: attributes}
	default:
		return types.StringType
	}
}

// field is a struct's field as an attribute.
type field struct {
	reflect.StructField
	attribute   string
	nullIfEmpty bool
}

// fieldsOf returns a struct's fields by their JSON names.
func fieldsOf(t reflect.Type) map[string]field {
	fields := map[string]field{}
	for _, f := range reflect.VisibleFields(t) {
		if name, option, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
			fields[name] = field{f, name, option == "omitempty"}
		}
	}
	return fields
}
