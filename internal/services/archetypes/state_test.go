package archetypes

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

// fill gives every collection down to a depth one element, and every scalar there a value. The rest stay empty or nil.
func fill(v reflect.Value, depth int, nilBelow bool) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), depth, nilBelow)
		}
	case kind == reflect.Slice && depth > 0:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), depth-1, nilBelow)
	case kind == reflect.Slice && !nilBelow:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	case kind == reflect.Map && depth > 0:
		element := reflect.New(v.Type().Elem()).Elem()
		fill(element, depth-1, nilBelow)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), element)
	case kind == reflect.Map && !nilBelow:
		v.Set(reflect.MakeMap(v.Type()))
	case depth == 0:
	case kind == reflect.String:
		v.SetString("é")
	case kind == reflect.Int:
		v.SetInt(300)
	case kind == reflect.Bool:
		v.SetBool(true)
	}
}

func TestStateHoldsWhatTheResultsJSONHolds(t *testing.T) {
	var response datasource.SchemaResponse
	resolverSource{}.Schema(t.Context(), datasource.SchemaRequest{}, &response)
	stateType := response.Schema.Type().TerraformType(t.Context())
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(document string) tftypes.Value {
		value, err := tftypes.ValueFromJSONWithOpts([]byte(document), stateType, tftypes.ValueFromJSONOpts{})
		check(err)
		return value
	}
	const argument = `{"libraries":["lib"]`
	given, err := tfprotov5.NewDynamicValue(stateType, read(argument+"}"))
	check(err)

	for depth := range 6 {
		for _, nilBelow := range []bool{false, true} {
			var result archetype.Result
			fill(reflect.ValueOf(&result).Elem(), depth, nilBelow)
			document, err := json.Marshal(result)
			check(err)
			encoded, err := withResult(given.MsgPack, reflect.ValueOf(result))
			check(err)
			got, err := tfprotov5.DynamicValue{MsgPack: encoded}.Unmarshal(stateType)
			check(err)
			if want := read(argument + "," + string(document[1:])); !got.Equal(want) {
				t.Errorf("state is\n%s\nwant\n%s", got, want)
			}
		}
	}
}
