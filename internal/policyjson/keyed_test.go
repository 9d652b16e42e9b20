package policyjson_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func TestParseKeyedReferences(t *testing.T) {
	const text = "\uFEFF\r\n" + `{"b":{"policyDefinitionId":"/d","comment":"why"},"a":{"policyDefinitionId":"/d","policyDefinitionReferenceId":"a"}}`
	const want = `[{"policyDefinitionId":"/d","policyDefinitionReferenceId":"b"},{"policyDefinitionId":"/d","policyDefinitionReferenceId":"a"}]`
	parsed, err := policyjson.ParseReferences(text)
	if got := policyjson.FormatReferences(parsed); err != nil || got != want || !policyjson.IsKeyed(text) || policyjson.IsKeyed(want) {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
	for text, want := range map[string]string{
		`{"policyDefinitionId":"/d"}`:                                         `reference "policyDefinitionId": expected an object`,
		`{"":{"policyDefinitionId":"/d"}}`:                                    "cannot be empty",
		`{"a":{"policyDefinitionId":"/d","policyDefinitionReferenceId":"b"}}`: `reference "a": its key is its reference ID, but`,
		`{"a":{"policyDefinitionId":"/d"},"a":{"policyDefinitionId":"/e"}}`:   `the key "a" is repeated`,
	} {
		_, err := policyjson.ParseReferences(text)
		expectError(t, err, want)
	}
}

func TestRefreshKeyedRewritesOnlyWhatDrifted(t *testing.T) {
	const (
		a       = `"a":{"comment":"why","policyDefinitionId":"/D"}`
		b       = `"b":{"policyDefinitionId":"/d","definitionVersion":"1.0"}`
		written = "{ " + a + ", " + b + " }"
		actualA = `"a":{"policyDefinitionId":"/d","definitionVersion":"2.*.*"}`
	)
	for name, c := range map[string]struct{ actual, want string }{
		"another order and spelling": {b + "," + actualA, written},
		"one is gone":                {actualA, "{" + a + "}"},
		"one is new":                 {actualA + `,"c":{"policyDefinitionId":"/e","definitionVersion":"1.*.*"}`, "{" + a + `,"c":{"policyDefinitionId":"/e","definitionVersion":"1.*.*"}}`},
		"a given version":            {actualA + `,"b":{"policyDefinitionId":"/d","definitionVersion":"1.1.*"}`, "{" + a + `,"b":{"policyDefinitionId":"/d","definitionVersion":"1.1.*"}}`},
		"a group":                    {`"a":{"policyDefinitionId":"/d","definitionVersion":"2.*.*","groupNames":["g"]},` + b, `{"a":{"policyDefinitionId":"/d","groupNames":["g"]},` + b + "}"},
	} {
		actual, err := policyjson.ParseReferences("{" + c.actual + "}")
		if got := policyjson.RefreshKeyed(written, actual); err != nil || got != c.want {
			t.Errorf("%s: got %s and %v, want %s", name, got, err, c.want)
		}
	}
}
