package armsim_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestAliasesComeFromAFileInEitherForm(t *testing.T) {
	t.Parallel()
	tenant, err := armsim.Start(armsim.Instant())
	if err != nil {
		t.Fatal(err)
	}
	defer tenant.Close()
	const (
		path   = "/providers/my.things?$expand=resourceTypes/aliases"
		object = `{"My.Things/a": {"My.Things/a/x": "properties.x"}, "My.Things/a/b": {}}`
		lines  = `{"type": "My.Things/a", "aliases": {"My.Things/a/x": "properties.x"}}` + "\r\n" + `{"type": "My.Things/a/b"}` + "\r\n"
		want   = `"resourceTypes":[{"resourceType":"a","aliases":[{"name":"My.Things/a/x","defaultPath":"properties.x"}]},{"resourceType":"a/b"}]`
	)
	if _, err := tenant.Do("", http.MethodGet, path, ""); err == nil || !strings.Contains(err.Error(), "InvalidResourceNamespace") {
		t.Errorf("with no file: %v", err)
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(lines))
	_ = zipper.Close()
	for _, file := range []string{"\uFEFF" + object, lines, zipped.String()} {
		loadErr := tenant.LoadAliases([]byte(file))
		if got, err := tenant.Do("", http.MethodGet, path, ""); loadErr != nil || !strings.Contains(string(got), want) {
			t.Errorf("from %q: got %s, %v, %v", file, got, loadErr, err)
		}
	}
	if got, err := tenant.Do("", http.MethodGet, "/providers/My.Things", ""); err != nil || strings.Contains(string(got), "aliases") {
		t.Errorf("with no $expand: got %s, %v", got, err)
	}
	for file, want := range map[string]string{"": "empty", `{"My.Things/a": []}`: "line 1: expected an object", `{"x": {}}`: "not a resource type", lines + "{": "object 3"} {
		if err := tenant.LoadAliases([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}
