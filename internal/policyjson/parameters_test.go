package policyjson_test

import (
	"slices"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func TestRefusedUpdates(t *testing.T) {
	before := mustParse(t, `{"a":{"type":"String"}}`)
	for after, want := range map[string][]string{
		`{"A":{"type":"String"},"b":{"type":"String","defaultValue":""}}`: nil,
		``: {`the parameter "a" is removed or renamed`},
		`{"b":{"type":"String","defaultValue":"x"}}`:    {`the parameter "a" is removed or renamed`},
		`{"a":{"type":"String"},"b":{"type":"String"}}`: {`the new parameter "b" has no default value`},
	} {
		if got := policyjson.RefusedUpdates(before, mustParse(t, after)); !slices.Equal(got, want) {
			t.Errorf("to %s: got %q, want %q", after, got, want)
		}
	}
}
