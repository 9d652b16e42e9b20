package acctest

import (
	"encoding/json"
	"os/exec"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"
)

// Feature is the first version of Terraform that has something which a test needs.
type Feature string

// What the oldest supported Terraform lacks.
const (
	ImportBlocks Feature = "1.5.0"
	Functions    Feature = "1.8.0"
)

var versionOnPath = sync.OnceValues(func() (*version.Version, error) {
	output, err := exec.Command("terraform", "version", "-json").Output()
	if err != nil {
		return nil, err
	}
	var reported tfjson.VersionOutput
	if err := json.Unmarshal(output, &reported); err != nil {
		return nil, err
	}
	return version.NewVersion(reported.Version)
})

// PathHas reports whether the Terraform on PATH has the feature.
func PathHas(t testing.TB, feature Feature) bool {
	t.Helper()
	prepare(t)
	found, err := versionOnPath()
	if err != nil {
		t.Fatalf("asking terraform for its version: %v", err)
	}
	return found.Core().GreaterThanOrEqual(version.Must(version.NewVersion(string(feature))))
}

// CLIWith is the Terraform on PATH if it has the feature, and otherwise the newest pinned one.
func CLIWith(t testing.TB, feature Feature) CLI {
	t.Helper()
	if PathHas(t, feature) {
		return CLI{}
	}
	t.Logf("this test needs Terraform %s, so it uses %s and not the one on PATH", feature, Terraform.Name)
	return Terraform
}
