package acctest

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"
)

// Feature is something that a test uses and the oldest supported Terraform lacks.
type Feature struct {
	name, since string
	// usedIn looks at a workspace's configuration.
	usedIn func(configuration string) bool
}

// Functions are provider functions.
var Functions = Feature{"provider functions", "1.8.0", regexp.MustCompile(`provider::`).MatchString}

var features = []Feature{
	{"terraform_data", "1.4.0", regexp.MustCompile(`"terraform_data"`).MatchString},
	{"import blocks", "1.5.0", regexp.MustCompile(`(?m)^\s*import \{`).MatchString},
	{"check blocks", "1.5.0", regexp.MustCompile(`(?m)^check "`).MatchString},
	// Terraform 1.5 looks for hashicorp/azurerm, whatever provider the resource names.
	{"import blocks for an alias", "1.7.0", regexp.MustCompile(`import \{\s*to\s*=\s*azurerm_`).MatchString},
	{"removed blocks", "1.7.0", regexp.MustCompile(`(?m)^\s*removed \{`).MatchString},
	{"moved blocks between types", "1.8.0", movesBetweenTypes},
	Functions,
}

var movedTypes = regexp.MustCompile(`moved \{\s*from\s*=\s*\S*?(az\w+)\.\S+\s*to\s*=\s*\S*?(az\w+)\.`)

func movesBetweenTypes(configuration string) bool {
	return slices.ContainsFunc(movedTypes.FindAllStringSubmatch(configuration, -1), func(types []string) bool { return types[1] != types[2] })
}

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

func pathLacks(t testing.TB, feature Feature) bool {
	t.Helper()
	prepare(t)
	found, err := versionOnPath()
	if err != nil {
		t.Fatalf("asking terraform for its version: %v", err)
	}
	return found.Core().LessThan(version.Must(version.NewVersion(feature.since)))
}

// CLIWith is the Terraform on PATH if it has the feature, and otherwise the newest pinned one. A workspace sees for
// itself the features that its configuration uses.
func CLIWith(t testing.TB, feature Feature) CLI {
	t.Helper()
	if !pathLacks(t, feature) {
		return CLI{}
	}
	t.Logf("using %s, because the Terraform on PATH is older than %s and lacks %s", Terraform.Name, feature.since, feature.name)
	return Terraform
}

// upgradeIfNeeded leaves the Terraform on PATH, for good, once the configuration uses something that it lacks.
func (w *Workspace) upgradeIfNeeded() {
	w.t.Helper()
	for _, feature := range features {
		if w.cli == (CLI{}) && pathLacks(w.t, feature) && feature.usedIn(w.configuration()) {
			w.cli, w.initialised = CLIWith(w.t, feature), false
		}
	}
}

// configuration joins the files of the root module and its children.
func (w *Workspace) configuration() string {
	w.t.Helper()
	var all strings.Builder
	w.check(filepath.WalkDir(w.Dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tf" {
			return err
		}
		content, err := os.ReadFile(path)
		all.WriteString(string(content) + "\n")
		return err
	}))
	return all.String()
}
