package archetypes_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	subscription = "/subscriptions/" + armsim.DefaultSubscription
	workspaces   = subscription + "/resourceGroups/logs/providers/Microsoft.OperationalInsights/workspaces/"

	monitoringContributor   = "749f88d5-cbae-40b8-bcfc-e573ddc772fa"
	logAnalyticsContributor = "92aaf0da-9dab-42b6-94a3-d43ce8d16293"
	tagContributor          = "4a9ae827-6dc8-4573-8ac7-8239d42aa03f"
)

// withLibrary returns a workspace that has testdata/library as ./library. A provider in process has another working
// directory, so configurations name it with abspath.
func withLibrary(t *testing.T, env acctest.Env, options acctest.Options) *acctest.Workspace {
	t.Helper()
	w := acctest.NewWorkspace(t, env, options)
	if err := os.CopyFS(filepath.Join(w.Dir, "library"), os.DirFS("testdata/library")); err != nil {
		t.Fatal(err)
	}
	return w
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
