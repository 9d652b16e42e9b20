// Package tfconfig reads a tree of modules as Terraform or OpenTofu does, far enough to tell which provider
// configuration serves each resource. It evaluates no expression.
package tfconfig

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
)

// CLI is one of the two programs, which differ in the files that they read and in their default registry.
type CLI struct {
	Name, Registry string
	readsTofuFiles bool
}

// The CLIs.
var (
	Terraform = CLI{Name: "terraform", Registry: "registry.terraform.io"}
	OpenTofu  = CLI{Name: "tofu", Registry: "registry.opentofu.org", readsTofuFiles: true}
	CLIs      = []CLI{Terraform, OpenTofu}
)

// Overlay gives files another content than they have on disk, by path. A nil content hides the file.
type Overlay map[string][]byte

// File is a parsed configuration file.
type File struct {
	*hcl.File
	Path     string
	override bool
}

// Loader reads one root module and what it calls. Every path that it takes or gives is relative to the root module,
// with links resolved, so that a folder has one name however it is reached.
type Loader struct {
	root, dataDir string
	installed     map[string]installedModule
	parsed        map[[2]string]*hcl.File // by path and content
}

// NewLoader takes the root module's folder, and the value of TF_DATA_DIR.
func NewLoader(root, dataDir string) (*Loader, error) {
	root, err := filepath.Abs(root)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	if dataDir == "" {
		dataDir = ".terraform"
	}
	l := &Loader{root: root, dataDir: dataDir, parsed: map[[2]string]*hcl.File{}}
	return l, l.readManifest()
}

// Abs gives the path by which to open a file.
func (l *Loader) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.root, path)
}

func (l *Loader) canonical(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(l.Abs(path))
	if err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(l.root, resolved); err == nil {
		return relative, nil
	}
	return resolved, nil // It is on another Windows drive.
}

// Clean drops what an editor or git may add to a file: a byte order mark, and carriage returns.
func Clean(content []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}

// readFiles parses a folder's files that end in one of the extensions, in the order of their names. OpenTofu also
// reads each extension with tofu for tf, and such a file hides its namesake.
func (l *Loader) readFiles(cli CLI, dir string, overlay Overlay, extensions ...string) ([]File, error) {
	entries, err := os.ReadDir(l.Abs(dir))
	if err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		present[entry.Name()] = !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".")
	}
	for path, content := range overlay {
		if filepath.Dir(path) == dir {
			present[filepath.Base(path)] = content != nil
		}
	}
	var files []File
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(present)) {
		for _, extension := range extensions {
			tofu := strings.Replace(extension, ".tf", ".tofu", 1)
			stem, isRead := strings.CutSuffix(name, extension)
			if cli.readsTofuFiles && (!isRead || present[stem+tofu]) {
				stem, isRead = strings.CutSuffix(name, tofu)
			}
			if !isRead || !present[name] {
				continue
			}
			path := filepath.Join(dir, name)
			parsed, err := l.parse(path, overlay[path])
			problems = append(problems, err)
			files = append(files, File{File: parsed, Path: path, override: stem == "override" || strings.HasSuffix(stem, "_override")})
		}
	}
	return files, errors.Join(problems...)
}

func (l *Loader) parse(path string, content []byte) (*hcl.File, error) {
	if content == nil {
		var err error
		if content, err = os.ReadFile(l.Abs(path)); err != nil {
			return nil, err
		}
	}
	content = Clean(content)
	key := [2]string{path, string(content)}
	if file := l.parsed[key]; file != nil {
		return file, nil
	}
	var file *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(path, ".json") {
		file, diags = json.Parse(content, path)
	} else {
		file, diags = hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil, FirstError(diags)
	}
	l.parsed[key] = file
	return file, nil
}

// At names a place as file:line.
func At(where hcl.Range) string {
	return fmt.Sprintf("%s:%d", filepath.ToSlash(where.Filename), where.Start.Line)
}

// Errorf makes an error that starts with its place.
func Errorf(where hcl.Range, format string, arguments ...any) error {
	return fmt.Errorf("%s: %s", At(where), fmt.Sprintf(format, arguments...))
}

// FirstError is nil if there is no error. Those after the first are mostly its echoes.
func FirstError(diags hcl.Diagnostics) error {
	for _, d := range diags {
		if d.Severity == hcl.DiagError && d.Subject != nil {
			return Errorf(*d.Subject, "%s. %s", d.Summary, d.Detail)
		} else if d.Severity == hcl.DiagError {
			return d
		}
	}
	return nil
}
