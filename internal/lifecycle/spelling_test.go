package lifecycle

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
)

func TestKeepPriorSpelling(t *testing.T) {
	spellings := Spellings{Strings: map[string]func(string) string{"scope": strings.ToLower, "scopes": strings.ToLower}, Unordered: []string{"scopes", "permissions"}}
	list := func(values ...string) cty.Value { return attribute.ListValue(values, cty.StringVal) }
	blocks := func(scopes ...string) cty.Value {
		return attribute.ListValue(scopes, func(scope string) cty.Value { return cty.ObjectVal(attribute.Map{"scope": cty.StringVal(scope)}) })
	}
	partlyUnknown := cty.ListVal([]cty.Value{cty.StringVal("a"), cty.UnknownVal(cty.String)})
	for name, c := range map[string]struct {
		attribute           string
		prior, wanted, want cty.Value
	}{
		"another spelling":                      {"scope", cty.StringVal("A"), cty.StringVal("a"), cty.StringVal("A")},
		"a string with no rule compares as is":  {"note", cty.StringVal("A"), cty.StringVal("a"), cty.StringVal("a")},
		"null is the empty string":              {"scope", cty.NullVal(cty.String), cty.StringVal(""), cty.NullVal(cty.String)},
		"an unordered list in another order":    {"scopes", list("A", "b"), list("b", "a", "B"), list("A", "b")},
		"an ordered list in another order":      {"notes", list("a", "b"), list("b", "a"), list("b", "a")},
		"ordered blocks are decided one by one": {"rules", blocks("A", "b"), blocks("a", "c"), blocks("A", "c")},
		"an empty unordered block is no block":  {"permissions", blocks("A"), blocks("", "a"), blocks("A")},
		"a partly unknown unordered list":       {"scopes", list("b", "a"), partlyUnknown, cty.UnknownVal(cty.List(cty.String))},
	} {
		if got := spellings.keepPriorSpelling(c.attribute, c.prior, c.wanted); !got.RawEquals(c.want) {
			t.Errorf("%s: got %#v, want %#v", name, got, c.want)
		}
	}
}
