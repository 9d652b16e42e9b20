package archetypes

import (
	"maps"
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
		for name, field := range fieldTypes(t) {
			attributes[name] = terraformType(field)
		}
		return types.ObjectType{AttrTypes: attributes}
	default:
		return types.StringType
	}
}

// fieldTypes returns a struct's fields by their JSON names.
func fieldTypes(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		if field.Anonymous {
			maps.Copy(fields, fieldTypes(field.Type))
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields[name] = field.Type
	}
	return fields
}
