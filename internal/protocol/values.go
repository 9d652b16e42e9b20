package protocol

import (
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

func decode(value *tfprotov5.DynamicValue, stateType cty.Type) (cty.Value, error) {
	if value == nil {
		return cty.NullVal(stateType), nil
	}
	return msgpack.Unmarshal(value.MsgPack, stateType)
}

func encode(value cty.Value, stateType cty.Type) (*tfprotov5.DynamicValue, error) {
	encoded, err := msgpack.Marshal(value, stateType)
	return &tfprotov5.DynamicValue{MsgPack: encoded}, err
}

// contains reports whether the value, or any inside it, matches.
func contains(value cty.Value, matches func(cty.Value) bool) bool {
	if matches(value) {
		return true
	}
	return value.IsKnown() && !value.IsNull() && value.CanIterateElements() &&
		slices.ContainsFunc(value.AsValueSlice(), func(inner cty.Value) bool { return contains(inner, matches) })
}

func hasNullElement(value cty.Value) bool {
	return (value.Type().IsListType() || value.Type().IsSetType()) && value.IsKnown() && !value.IsNull() && slices.ContainsFunc(value.AsValueSlice(), cty.Value.IsNull)
}
