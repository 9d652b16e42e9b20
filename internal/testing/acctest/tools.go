package acctest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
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
func Repository(elements ...string) string { return needs.Repository(elements...) }

// Corpus returns the path of public data beside the checkout, as needs.Corpus does.
func Corpus(t testing.TB, elements ...string) string {
	t.Helper()
	return needs.Corpus(t, elements...)
}

func (c CLI) path(t testing.TB) string {
	t.Helper()
	if c.Name != "" {
		return needs.Tool(t, c.Name, "bin", c.program)
	}
	path, err := exec.LookPath("terraform")
	if err != nil {
		t.Fatalf("run the tests with `make test`, which fetches Terraform: %v", err)
	}
	return path
}

// installedMirror builds the provider into a filesystem mirror, which the tests of other packages may be using. So it
// builds onto a link, which go build leaves alone if it is up to date, and renames that into place.
var installedMirror = sync.OnceValues(func() (string, error) {
	mirror := Repository(".tools", "mirror")
	binary := filepath.Join(mirror, provider.Address, providerVersion, platform, "terraform-provider-azscope_v"+providerVersion)
	if err := os.MkdirAll(filepath.Dir(binary), 0o750); err != nil {
		return "", err
	}
	link := Repository(".tools", fmt.Sprintf("provider-%d", os.Getpid()))
	defer os.Remove(link)
	_ = os.Link(binary, link) // The first time, there is nothing to link to.
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", link, ".")
	build.Dir = Repository()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the provider: %w\n%s", err, output)
	}
	return mirror, os.Rename(link, binary)
})
