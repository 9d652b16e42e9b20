package policyjson_test

import (
	"fmt"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func ExampleDocument_Equal() {
	written, _ := policyjson.Declarations.Parse(`{"tag": {"type": "string", "metadata": {}}}`)
	served, _ := policyjson.Declarations.Parse(`{"tag":{"type":"String"}}`)
	defaulted, _ := policyjson.Declarations.Parse(`{"tag":{"type":"String","defaultValue":""}}`)
	fmt.Println(policyjson.Declarations.Equal(written, served), policyjson.Declarations.Equal(served, defaulted))
	// Output: true false
}

func TestWhatCountsAsAChange(t *testing.T) {
	const rule, declarations, values, metadata = policyjson.Rule, policyjson.Declarations, policyjson.ParameterValues, policyjson.Metadata
	for name, c := range map[string]struct {
		document policyjson.Document
		a, b     string
		change   bool
	}{
		"key order and space":           {rule, `{"a":1,"b":{"c":2,"d":3}}`, "\uFEFF{ \"b\": {\"d\":3,\r\n\"c\":2}, \"a\": 1 }", false},
		"escapes":                       {rule, `{"a":"<"}`, `{"\u0061":"\u003c"}`, false},
		"number formats":                {rule, `{"a":[1.0,100,0.5,0]}`, `{"a":[1,1E+2,50e-2,-0.0]}`, false},
		"large integers":                {rule, `{"a":9007199254740993}`, `{"a":9007199254740992}`, true},
		"sign":                          {rule, `{"a":1}`, `{"a":-1}`, true},
		"number against string":         {rule, `{"a":1}`, `{"a":"1"}`, true},
		"null in a rule":                {rule, `{"if":{"a":null}}`, `{"if":{}}`, true},
		"empty array in a rule":         {rule, `{"if":{"in":[]}}`, `{"if":{}}`, true},
		"array order":                   {rule, `{"in":["a","b"]}`, `{"in":["b","a"]}`, true},
		"region in a rule":              {rule, `{"equals":"West Europe"}`, `{"equals":"westeurope"}`, true},
		"type in a rule":                {rule, `{"p":{"type":"string"}}`, `{"p":{"type":"String"}}`, true},
		"no declarations":               {declarations, ``, `{}`, false},
		"null declarations":             {declarations, `null`, `{}`, false},
		"case of a type":                {declarations, `{"p":{"type":"string"}}`, `{"p":{"Type":"String"}}`, false},
		"null allowed values":           {declarations, `{"p":{"type":"Array","allowedValues":null,"schema":null}}`, `{"p":{"type":"Array"}}`, false},
		"empty string default":          {declarations, `{"p":{"type":"String","defaultValue":""}}`, `{"p":{"type":"String"}}`, true},
		"empty array default":           {declarations, `{"p":{"type":"Array","defaultValue":[]}}`, `{"p":{"type":"Array"}}`, true},
		"empty object default":          {declarations, `{"p":{"type":"Object","defaultValue":{}}}`, `{"p":{"type":"Object"}}`, true},
		"type inside a default":         {declarations, `{"p":{"type":"Object","defaultValue":{"type":"a"}}}`, `{"p":{"type":"Object","defaultValue":{"type":"A"}}}`, true},
		"unknown parameter metadata":    {declarations, `{"p":{"type":"String","metadata":{"deprecated":true}}}`, `{"p":{"type":"String","metadata":{}}}`, true},
		"no values":                     {values, ` `, `{}`, false},
		"ID in an argument":             {values, `{"p":{"value":"/subscriptions/A"}}`, `{"p":{"value":"/subscriptions/a"}}`, true},
		"empty argument":                {values, `{"p":{"value":[]}}`, `{}`, true},
		"Azure's stamps":                {metadata, `{"createdBy":"a","createdOn":"b","updatedBy":null,"updatedOn":null,"lastSyncedToArgOn":"c"}`, ``, false},
		"a nested key named like those": {metadata, `{"a":{"createdBy":"x"}}`, `{"a":{"createdBy":"y"}}`, true},
		"removed metadata":              {metadata, `{"category":"Tags"}`, ``, true},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := mustParse(t, c.a), mustParse(t, c.b)
			if c.document.Equal(a, b) == c.change || c.document.Equal(b, a) == c.change {
				t.Errorf("%s against %s: want change = %t", c.a, c.b, c.change)
			}
		})
	}
}

func TestDocumentsOfTheWrongShapeAreRefused(t *testing.T) {
	for _, c := range []struct {
		document   policyjson.Document
		text, want string
	}{
		{policyjson.Rule, `"{}"`, "expected a JSON object, but this is a string"},
		{policyjson.Metadata, `[]`, "this is an array"},
		{policyjson.Declarations, `{"p":"String"}`, `"p" is a string, but Azure expects an object`},
		{policyjson.Declarations, `{"p":{"type":"String"},"P":{"type":"String"}}`, `"p" is repeated as "P"`},
		{policyjson.ParameterValues, `{"p":"Deny"}`, `{"p": {"value": ...}}`},
	} {
		_, err := c.document.Parse(c.text)
		expectError(t, err, c.want)
	}
}

func TestOtherClientsMetadataCountsOnlyWhereConfigured(t *testing.T) {
	actual := mustParse(t, `{"category":"Tags","assignedBy":"Portal","parameterScopes":{},"createdBy":"x"}`)
	for configured, want := range map[string]string{
		``:                      `{"category":"Tags"}`,
		`{"assignedBy":"Team"}`: `{"category":"Tags","assignedBy":"Portal"}`,
		`{"createdBy":"me","parameterScopes":null}`: `{"category":"Tags","parameterScopes":{}}`,
	} {
		if got := policyjson.ManagedMetadata(actual, mustParse(t, configured)).String(); got != want {
			t.Errorf("with %q configured: got %s, want %s", configured, got, want)
		}
	}
}
