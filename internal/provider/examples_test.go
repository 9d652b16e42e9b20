package provider_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// exampleFiles are the paths that the reference is generated from: one for everything that the provider serves.
func exampleFiles(t *testing.T) []string {
	t.Helper()
	server := must(provider.NewServer(t.Context(), "test", os.Getenv))
	served := must(server.GetProviderSchema(t.Context(), &tfprotov5.GetProviderSchemaRequest{}))
	files := []string{"provider/provider.tf"}
	for name := range served.ResourceSchemas {
		if !provider.IsAlias(name) {
			files = append(files, "resources/"+name+"/resource.tf")
		}
	}
	for name := range served.DataSourceSchemas {
		files = append(files, "data-sources/"+name+"/data-source.tf")
	}
	for name := range served.Functions {
		files = append(files, "functions/"+name+"/function.tf")
	}
	return slices.Sorted(slices.Values(files))
}

// The modules under examples/ take inputs, so their services' own tests run them.
func TestEveryExampleAppliesAndPlansEmpty(t *testing.T) {
	for _, file := range exampleFiles(t) {
		t.Run(filepath.Dir(file), func(t *testing.T) {
			t.Parallel()
			path := acctest.Repository("examples", file)
			example, err := os.ReadFile(path)
			if err != nil {
				t.Fatalf("it has no example: %v", err)
			}
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), "import.sh")); err != nil && strings.HasPrefix(file, "resources/") {
				t.Errorf("it has no import example: %v", err)
			}

			tenant := acctest.Simulated(t, armsim.Instant())
			if err := tenant.LoadAliases(must(os.ReadFile(acctest.Repository("examples", "testing-a-policy", "aliases.json")))); err != nil {
				t.Fatal(err)
			}
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
			if err := os.CopyFS(w.Dir, os.DirFS(filepath.Dir(path))); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(string(example), "required_providers") {
				w.WriteFile("terraform.tf", "")
			}
			w.Apply()
			w.Plan().ExpectEmpty()
		})
	}
}
