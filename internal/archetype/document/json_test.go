package document

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func FuzzQuickDecodingAgreesWithTheParser(f *testing.F) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, seed := range []string{
		"", "null", `{"a": [1.50, 1e399, {}, [], null, "\\", "\":{"]}`, `[{"a": 1, "\u0061": 2}]`, `{"a\\": 1, "a\\": 2}`,
		`{} {}`, "{}\u00a0", `{"a": 1,}`, nested(policyjson.MaxDepth), nested(policyjson.MaxDepth + 1),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		want, wantErr := policyjson.ParseFile(content)
		got, err := ParseJSON([]byte(content))
		if IsPastLimit(err) {
			return
		}
		if !reflect.DeepEqual(got, want.Native()) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Errorf("got %v, %v; want %v, %v", got, err, want.Native(), wantErr)
		}
	})
}
