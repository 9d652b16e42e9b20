package policyjson_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func mustParse(t testing.TB, text string) policyjson.Value {
	t.Helper()
	value, err := policyjson.Parse(text)
	if err != nil {
		t.Fatalf("parsing %s: %v", text, err)
	}
	return value
}

func TestParseKeepsWhatWasWritten(t *testing.T) {
	const text = `{"z":null,"a":[9007199254740993,1.0,1e400,-0],"<&>":{"":"é\n"},"t":true}`
	if got := mustParse(t, "\uFEFF \r\n"+text+"\r\n").String(); got != text {
		t.Errorf("got %s, want %s", got, text)
	}
}

func TestParseSaysWhatIsWrongAndWhere(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	for name, c := range map[string]struct{ text, want string }{
		"trailing comma":        {"{\n  \"a\": 1,\n}", "line 3, column 1: invalid character '}'"},
		"missing comma":         {"{\r\n\"é\": 1 \"b\": 2}", "line 2, column 8: invalid character '\"'"},
		"comment":               {"\uFEFF{ // why\n}", "line 1, column 3: invalid character '/'"},
		"curly quote":           {`{“a”: 1}`, "line 1, column 2: invalid character U+201C '“'"},
		"no-break space":        {"{\"a\":\u00a01}", "line 1, column 6: invalid character U+00A0"},
		"indented mark":         {"\n  \uFEFF{}", ""},
		"mark in the middle":    {"[\uFEFF]", "line 1, column 2: invalid character U+FEFF"},
		"cut short":             {"{\"a\": [1", "line 1, column 8: unexpected end"},
		"two documents":         {"{}\n{}", "line 2, column 1: invalid character '{' after top-level value"},
		"wrong bracket":         {"[1}", "line 1, column 3"},
		"repeated key":          {"{\"a\": {\"b\": 1,\n  \"b\": 2}}", `line 2, column 3: the key "b" is repeated`},
		"repeated escaped key":  {`{"a":1,"\u0061":2}`, `the key "a" is repeated`},
		"one level too deep":    {nested(513), "line 1, column 513: nested more than 512 levels"},
		"far too deep":          {strings.Repeat("[", 1<<20), "nested more than 512 levels"},
		"one byte too long":     {`"` + strings.Repeat("x", 1<<20-1) + `"`, "at most 1048576"},
		"deepest allowed":       {nested(512), ""},
		"longest allowed":       {`"` + strings.Repeat("x", 1<<20-2) + `"`, ""},
		"one key in two places": {`[{"a":1},{"a":{"a":2}}]`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := policyjson.Parse(c.text)
			expectError(t, err, c.want)
		})
	}
}

// expectError wants no error if the text is empty.
func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1.50,null,"\u00e9"]}`, `{"a":1,"a":2}`, `[1,]`, "\uFEFF{}", `-0.0e+5`, `]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := policyjson.Parse(text)
		if err != nil || value.IsZero() {
			return
		}
		if !json.Valid([]byte(strings.Replace(text, "\uFEFF", "", 1))) {
			t.Fatalf("accepted invalid JSON %q", text)
		}
		if again := mustParse(t, value.String()); again.String() != value.String() || !policyjson.Rule.Equal(value, again) {
			t.Fatalf("%s came back as %s", value, again)
		}
	})
}
