package policy

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

var unknownString = cty.UnknownVal(cty.String)

// jsonOf reads a JSON attribute that has passed validation. Null and unknown read as absent.
func jsonOf(object cty.Value, name string) policyjson.Value {
	value, _ := policyjson.Stored(attribute.StringOf(object, name))
	if value.IsEmpty() {
		return policyjson.Value{}
	}
	return value
}

// jsonValue is null for an empty document.
func jsonValue(document policyjson.Value) cty.Value {
	if document.IsEmpty() {
		return cty.NullVal(cty.String)
	}
	return jsonString(document.String())
}

// jsonString escapes all but ASCII where Terraform, which composes the accents in every string, would alter the JSON.
func jsonString(value string) cty.Value {
	if cty.NormalizeString(value) == value {
		return cty.StringVal(value)
	}
	var escaped []byte
	for _, unit := range utf16.Encode([]rune(value)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return cty.StringVal(string(escaped))
}
