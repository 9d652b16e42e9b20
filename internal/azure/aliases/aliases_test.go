package aliases

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-azure-sdk/resource-manager/resources/2022-09-01/providers"
)

func TestAnAliasHasItsPathInTheNewestStableVersion(t *testing.T) {
	var provider providers.Provider
	if err := json.Unmarshal([]byte(`{"namespace": "My.Things", "resourceTypes": [
		{"resourceType": "operations"},
		{"resourceType": "widgets", "apiVersions": ["2026-01-01-preview", "2025-01-01", "2015-01-01"], "aliases": [
			{"name": "moved", "defaultPath": "old", "paths": [
				{"path": "old", "apiVersions": ["2015-01-01"]}, {"path": "new", "apiVersions": ["2025-01-01"]}, {"path": "next", "apiVersions": ["2026-01-01-preview"]}]},
			{"name": "exception", "defaultPath": "usual", "paths": [{"path": "old", "apiVersions": ["2015-01-01"]}]},
			{"name": "derived", "defaultPath": "id", "defaultPattern": {"type": "Extract", "phrase": "a/{b}", "variable": "b"}}]}]}`), &provider); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(Paths{"My.Things/widgets": {"moved": "new", "exception": "usual", "derived": ""}}, pathsOf(provider)); diff != "" {
		t.Error(diff)
	}
}
