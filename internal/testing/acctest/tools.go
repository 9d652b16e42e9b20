package acctest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/provider"
)

// CLI is a pinned Terraform or OpenTofu, which `make tools` installs.
type CLI struct {
	Name, program string
	// MovesTypes is true if a moved block can change a resource's type, which came with provider functions in 1.8.
	MovesTypes bool
}

// The CLIs that adoption is tested on.
var (
	OldestTerraform = CLI{Name: "terraform-1.3.9", program: "terraform"}
	Terraform       = CLI{Name: "terraform-1.15.5", program: "terraform", MovesTypes: true}
	OpenTofu        = CLI{Name: "opentofu-1.11.5", program: "tofu", MovesTypes: true}
	CLIs            = []CLI{OldestTerraform, Terraform, OpenTofu}
)

const (
	providerVersion = "0.1.0"
	platform        = runtime.GOOS + "_" + runtime.GOARCH
)

// Repository returns the path of a file in the checkout.
func Repository(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, elements...)...)
}

// Corpus returns the path of public data beside the checkout, and skips the test where it is absent.
func Corpus(t testing.TB, elements ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{Repository("..", "shared", "corpus")}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the corpus is absent: %v", err)
	}
	return path
}

func toolPath(elements ...string) string {
	return filepath.Join(append([]string{cmp.Or(os.Getenv("AZSCOPE_TOOLS"), Repository(".tools"))}, elements...)...)
}

// requireTool skips a test whose tool is not installed. In CI that would hide it, so there it fails.
func requireTool(t testing.TB, elements ...string) string {
	t.Helper()
	path := toolPath(elements...)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("%s is not installed: %v", elements[0], err)
		}
		t.Skipf("%s is not installed: run `make tools`", elements[0])
	}
	return path
}

func (c CLI) path(t testing.TB) string {
	t.Helper()
	if c.Name != "" {
		return requireTool(t, c.Name, "bin", c.program)
	}
	path, err := exec.LookPath("terraform")
	if err != nil {
		t.Fatalf("run the tests with `make test`, which fetches Terraform: %v", err)
	}
	return path
}

// installedMirror builds the provider into a filesystem mirror. go build leaves a binary that is up to date alone.
var installedMirror = sync.OnceValues(func() (string, error) {
	mirror := Repository(".tools", "mirror")
	binary := filepath.Join(mirror, provider.Address, providerVersion, platform, "terraform-provider-azscope_v"+providerVersion)
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, ".")
	build.Dir = Repository()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the provider: %w\n%s", err, output)
	}
	return mirror, nil
})
