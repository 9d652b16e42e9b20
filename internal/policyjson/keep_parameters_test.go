package policyjson_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func TestAKeptParameterGetsADefaultThatFits(t *testing.T) {
	for deployed, want := range map[string]string{
		`{"type":"String","defaultValue":"x"}`:               `{"type":"String","defaultValue":"x"}`,
		`{"type":"string","defaultValue":null}`:              `{"type":"string","defaultValue":""}`,
		`{"type":"String","allowedValues":["Audit","Deny"]}`: `{"type":"String","allowedValues":["Audit","Deny"],"defaultValue":"Audit"}`,
		`{"type":"Array","allowedValues":["a"]}`:             `{"type":"Array","allowedValues":["a"],"defaultValue":[]}`,
		`{"type":"Array","allowedValues":[["a"]]}`:           `{"type":"Array","allowedValues":[["a"]],"defaultValue":["a"]}`,
		`{"type":"Object","schema":{"required":["a"]}}`:      `{"type":"Object","defaultValue":{}}`,
		`{"type":"Boolean"}`:                                 `{"type":"Boolean","defaultValue":false}`,
		`{"type":"Float"}`:                                   `{"type":"Float","defaultValue":0}`,
	} {
		declarations, err := policyjson.Parse(`{"p":` + deployed + `}`)
		if err != nil {
			t.Fatal(err)
		}
		if got := policyjson.KeepParameters(declarations, policyjson.Value{}).Get("p").String(); got != want {
			t.Errorf("%s is kept as %s, want %s", deployed, got, want)
		}
	}
}
