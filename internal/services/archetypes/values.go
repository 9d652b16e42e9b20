package archetypes

import (
	"encoding/json"
	"maps"
	"math/big"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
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

// native converts a known value to the types that encoding/json writes. Numbers keep all their digits.
func native(value tftypes.Value) (any, error) {
	switch typ := value.Type(); {
	case value.IsNull():
		return nil, nil
	case typ.Is(tftypes.String):
		return as[string](value)
	case typ.Is(tftypes.Bool):
		return as[bool](value)
	case typ.Is(tftypes.Number):
		number, err := as[big.Float](value)
		return json.Number(number.Text('f', -1)), err
	case typ.Is(tftypes.Object{}), typ.Is(tftypes.Map{}):
		members, err := as[map[string]tftypes.Value](value)
		object := make(map[string]any, len(members))
		for key, member := range members {
			if object[key], err = native(member); err != nil {
				break
			}
		}
		return object, err
	default:
		members, err := as[[]tftypes.Value](value)
		list := make([]any, len(members))
		for i, member := range members {
			if list[i], err = native(member); err != nil {
				break
			}
		}
		return list, err
	}
}

func as[T any](value tftypes.Value) (converted T, err error) {
	err = value.As(&converted)
	return converted, err
}
