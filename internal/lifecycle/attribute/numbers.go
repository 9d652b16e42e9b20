package attribute

import "github.com/hashicorp/go-cty/cty"

// NumberOf reads a number attribute. One that is unknown or null reads as 0.
func NumberOf(object cty.Value, name string) float64 {
	if !IsSet(object, name) || !Known(object, name) {
		return 0
	}
	return Float(object.GetAttr(name))
}

// Float rounds a known number as SDKv2 does on its way to state.
func Float(number cty.Value) float64 {
	rounded, _ := number.AsBigFloat().Float64()
	return rounded
}

// NumberValue is null for 0.
func NumberValue(number float64) cty.Value {
	if number == 0 {
		return cty.NullVal(cty.Number)
	}
	return cty.NumberFloatVal(number)
}
