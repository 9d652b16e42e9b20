package template

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"
)

// fromJSON converts a document's value as Terraform's jsondecode would. cty's own decoder copies the JSON once for
// each level that it nests.
func fromJSON(value any) cty.Value {
	switch value := value.(type) {
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case json.Number:
		return cty.MustParseNumberVal(value.String()) // A document's numbers are valid and short.
	case []any:
		items := make([]cty.Value, len(value))
		for i, item := range value {
			items[i] = fromJSON(item)
		}
		return cty.TupleVal(items)
	case map[string]any:
		attributes := make(map[string]cty.Value, len(value))
		for key, attribute := range value {
			attributes[key] = fromJSON(attribute)
		}
		return cty.ObjectVal(attributes)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
