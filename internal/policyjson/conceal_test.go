package policyjson_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func TestConceal(t *testing.T) {
	values := mustParse(t, `{"a":{"value":"pass"},"b":{"value":["pass word",{"host":4711}]},"c":{"value":"x\"y"},"d":{"value":""},"e":{"value":"a"}}`)
	declarations := mustParse(t, `{"p":{"type":"String","defaultValue":"geheimnis-é"}}`)
	for message, want := range map[string]string{
		"The value 'pass' is not allowed.":   "The value '#' is not allowed.",
		`["pass word", {"host": 4711}]`:      `["#", {"#": #}]`,
		`'x"y' or "x\"y"`:                    `'#' or "#"`,
		"The String 'geheimnis-é' is wrong.": "The String '#' is wrong.",
		"It passes 47110 parameters.":        "It passes 47110 parameters.",
	} {
		if got := strings.ReplaceAll(policyjson.Conceal(message, values, declarations), "(value hidden)", "#"); got != want {
			t.Errorf("%s became %s, want %s", message, got, want)
		}
	}
}
