package resourceid_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

// The corpus holds the import IDs in azurerm's documentation, each with what Microsoft's own parser makes of it.
func TestEveryDocumentedID(t *testing.T) {
	t.Parallel()
	corpus, err := os.ReadFile(needs.Corpus(t, "resource-ids.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := slices.Collect(strings.Lines(string(corpus)))[1:]
	if len(rows) != 840 {
		t.Fatalf("the corpus has %d rows, want 840", len(rows))
	}
	for _, row := range rows {
		want := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		id := mustParse(t, want[0])
		inSubscription, _ := id.Subscription()
		inGroup, _ := id.Ancestor(resourceid.KindResourceGroup)
		got := []string{id.String(), id.Name(), id.FullType(), string(inSubscription), inGroup.Name(), id.Parent().String()}
		if !slices.EqualFunc(got, want, strings.EqualFold) || id.Name() != want[1] || inGroup.Name() != want[4] {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
		if rebuilt, err := resourceid.Build(mustParse(t, want[5]), want[2], want[1]); err != nil || !rebuilt.Equal(id) {
			t.Errorf("%s was rebuilt as %s, %v", id, rebuilt, err)
		}
	}
}
