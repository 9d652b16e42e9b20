// Package dynamic converts between JSON and the framework's values of any type.
package dynamic

import (
	"context"
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// Native converts a known value to the types that encoding/json writes. Numbers keep all their digits.
func Native(value tftypes.Value) (any, error) {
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
			if object[key], err = Native(member); err != nil {
				break
			}
		}
		return object, err
	default:
		members, err := as[[]tftypes.Value](value)
		list := make([]any, len(members))
		for i, member := range members {
			if list[i], err = Native(member); err != nil {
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

// FromJSON returns what Terraform's jsondecode would, except that null has the type string. So has a number too large
// or small to be worth writing out in full, as Terraform would.
func FromJSON(ctx context.Context, v policyjson.Value) attr.Value {
	switch v.Kind() {
	case policyjson.String:
		return types.StringValue(v.Text())
	case policyjson.Bool:
		return types.BoolValue(v.Scalar() == "true")
	case policyjson.Number:
		const precision, longest = 512, 400 // Terraform's own precision.
		if approximate, err := json.Number(v.Scalar()).Float64(); err == nil && len(v.Scalar()) < longest {
			if number, _, err := big.ParseFloat(v.Scalar(), 10, precision, big.ToNearestEven); err == nil && (approximate != 0 || number.Sign() == 0) {
				return types.NumberValue(number)
			}
		}
		return types.StringValue(v.Scalar())
	case policyjson.Array:
		items, itemTypes := make([]attr.Value, len(v.Items())), make([]attr.Type, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = FromJSON(ctx, item)
			itemTypes[i] = items[i].Type(ctx)
		}
		return types.TupleValueMust(itemTypes, items)
	case policyjson.Object:
		attributes, attributeTypes := map[string]attr.Value{}, map[string]attr.Type{}
		for _, f := range v.Fields() {
			attributes[f.Key] = FromJSON(ctx, f.Value)
			attributeTypes[f.Key] = attributes[f.Key].Type(ctx)
		}
		return types.ObjectValueMust(attributeTypes, attributes)
	default:
		return types.StringNull()
	}
}
