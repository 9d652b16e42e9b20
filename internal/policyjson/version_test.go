package policyjson_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func TestVersionGrammar(t *testing.T) {
	for selector, want := range map[string]string{
		"9.*": "", "1.0": "", "1.*-preview": "", "1.*.*": "", "10.20.*-PREVIEW": "",
		"1.2.3": "write 1.2.*", "1.2.3-preview": "write 1.2.*-preview",
		"1": "not a version", "*.*": "not a version", "1.*.3": "not a version", "1.*.*-beta": "not a version",
	} {
		t.Run(selector, func(t *testing.T) { expectError(t, policyjson.CheckVersion(selector), want) })
	}
}

func TestNewestVersion(t *testing.T) {
	versions := []string{"2.0.0-PREVIEW", "1.11.0-preview", "1.9.0", "1.10.1", "1.0.3", "1.0.12", "4.0.0-preview", "4.0.0"}
	for selector, want := range map[string]string{
		"1.*.*": "1.10.1", "1.*": "1.10.1", "1.0.*": "1.0.12", "1.0": "1.0.12", "1.1": "", "3.*.*": "", "latest": "",
		"2.*.*": "", "2.*.*-preview": "2.0.0-PREVIEW", "1.*-preview": "1.11.0-preview", "1.9-preview": "1.9.0", "4.*-preview": "4.0.0",
	} {
		if got := policyjson.NewestVersion(selector, versions); got != want {
			t.Errorf("%s selects %q, want %q", selector, got, want)
		}
	}
}

func TestSpellingsOfASelector(t *testing.T) {
	for selector, want := range map[string]struct{ key, major string }{
		"1.2.*": {"1.2.*", "1.*.*"}, "1.2": {"1.2.*", "1.*.*"}, "12.*": {"12.*.*", "12.*.*"},
		"2.0-preview": {"2.0.*-preview", "2.*.*-preview"}, "": {},
	} {
		if key, major := policyjson.VersionKey(selector), policyjson.MajorVersionOf(selector); key != want.key || major != want.major {
			t.Errorf("%s has the key %q and the major version %q, want %v", selector, key, major, want)
		}
	}
}
