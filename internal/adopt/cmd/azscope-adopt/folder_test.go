package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// folder is a root module in which a test runs the command.
type folder struct {
	t            *testing.T
	dir, dataDir string
}

// files are contents by path.
type files map[string]string

func newFolder(t *testing.T, content files) folder {
	t.Helper()
	f := folder{t: t, dir: t.TempDir()}
	f.write(content)
	return f
}

func (f folder) write(content files) {
	f.t.Helper()
	for name, text := range content {
		path := filepath.Join(f.dir, name)
		check(f.t, os.MkdirAll(filepath.Dir(path), 0o750))
		check(f.t, os.WriteFile(path, []byte(text), 0o600))
	}
}

func (f folder) read() files {
	f.t.Helper()
	all := files{}
	check(f.t, fs.WalkDir(os.DirFS(f.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(f.dir, path))
		all[path] = string(content)
		return err
	}))
	return all
}

func (f folder) succeed(args ...string) string {
	f.t.Helper()
	var output strings.Builder
	check(f.t, run(f.dir, f.dataDir, args, &output))
	return output.String()
}

// fail expects an error, and every file as it was.
func (f folder) fail(args ...string) string {
	f.t.Helper()
	before := f.read()
	var output strings.Builder
	err := run(f.dir, f.dataDir, args, &output)
	if err == nil {
		f.t.Fatalf("it succeeded:\n%s", &output)
	}
	f.expectFiles(before)
	return output.String() + err.Error()
}

func (f folder) expectFiles(want files) {
	f.t.Helper()
	if got := f.read(); !maps.Equal(got, want) {
		f.t.Errorf("the files are\n%v\nwant\n%v", got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectAll ignores how the text is spaced.
func expectAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(oneLine(text), oneLine(want)) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Pieces of configuration.
const (
	additions = "azscope_adopt.tf"
	overrides = "azscope_adopt_override.tf"

	group        = `resource "azurerm_management_group" "g" {}` + "\n"
	aliasedGroup = `resource "azurerm_management_group" "g" { provider = azurerm.a }` + "\n"
	ownGroup     = `resource "azscope_management_group" "own" {}` + "\n"
	defaultBlock = `provider "azurerm" { tenant_id = "default" }` + "\n"
	aliasedBlock = "provider \"azurerm\" {\n alias = \"a\"\n tenant_id = \"aliased\"\n}\n"
	ownSource    = `azscope = { source = "terraform.local/azscope/azscope" }`
)

func requiring(entries ...string) string {
	return "terraform {\n required_providers {\n" + strings.Join(entries, "\n") + "\n}\n}\n"
}

func calling(name, source string, arguments ...string) string {
	return "module \"" + name + "\" {\n source = \"" + source + "\"\n" + strings.Join(arguments, "\n") + "\n}\n"
}
