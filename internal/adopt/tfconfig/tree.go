package tfconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// installedModule is a record in the manifest that init writes.
type installedModule struct{ Key, Source, Dir string }

func (l *Loader) readManifest() error {
	path := filepath.Join(l.dataDir, "modules", "modules.json")
	content, err := os.ReadFile(l.Abs(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var manifest struct{ Modules []installedModule }
	if err == nil {
		err = json.Unmarshal(content, &manifest)
	}
	if err != nil {
		return fmt.Errorf("reading %s, which init writes: %w", path, err)
	}
	l.installed = map[string]installedModule{}
	for _, record := range manifest.Modules {
		l.installed[record.Key] = record
	}
	return nil
}

// Load reads the root module and every module beneath it that is local or installed.
func (l *Loader) Load(cli CLI, overlay Overlay) (*Module, error) {
	root := &Module{Dir: ".", cli: cli}
	return root, l.load(root, "", overlay)
}

func (l *Loader) load(m *Module, keyPrefix string, overlay Overlay) error {
	var err error
	if m.Files, err = l.readFiles(m.cli, m.Dir, overlay, ".tf", ".tf.json"); err != nil {
		return err
	}
	m.Required = map[string]Requirement{}
	if err := m.decode(); err != nil {
		return err
	}
	var problems []error
	for _, call := range m.Calls {
		key := keyPrefix + call.Name
		dir, isInstalled := l.folderOf(m, call, key)
		if !isInstalled {
			continue
		}
		for caller := m; caller != nil; caller = caller.Parent {
			if caller.Dir == dir {
				return Errorf(call.Range, "module %q calls a module that calls it", call.Name)
			}
		}
		call.Module = &Module{Path: m.Address("module." + call.Name), Dir: dir, Downloaded: l.isDownloaded(dir), Parent: m, Call: call, cli: m.cli}
		problems = append(problems, l.load(call.Module, key+".", overlay))
	}
	return errors.Join(problems...)
}

func (l *Loader) folderOf(caller *Module, call *Call, key string) (string, bool) {
	record := l.installed[key]
	dir := filepath.FromSlash(record.Dir)
	source := strings.ReplaceAll(call.Source, `\`, "/")
	isLocal := strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
	if isLocal && (dir == "" || filepath.Clean(record.Source) != filepath.Clean(source)) {
		dir = filepath.Join(caller.Dir, source)
	}
	if dir == "" {
		return "", false
	}
	dir, err := l.canonical(dir)
	return dir, err == nil
}

func (l *Loader) isDownloaded(dir string) bool {
	downloads, err := l.canonical(filepath.Join(l.dataDir, "modules"))
	return err == nil && strings.HasPrefix(dir, downloads+string(filepath.Separator))
}

// TestFiles reads each of the root module's test files as a module: its provider and mock_provider blocks are the
// Providers, and its run blocks the Calls.
func (l *Loader) TestFiles(cli CLI) ([]*Module, error) {
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "provider", LabelNames: justName}, {Type: "mock_provider", LabelNames: justName}, {Type: "run", LabelNames: justName},
	}}
	var byFile []*Module
	var problems []error
	for _, dir := range []string{".", "tests"} {
		if info, err := os.Stat(l.Abs(dir)); err != nil || !info.IsDir() {
			continue
		}
		files, err := l.readFiles(cli, dir, nil, ".tftest.hcl", ".tftest.json")
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			file.override = false
			d := decoder{File: file, module: &Module{}}
			d.blocks(file.Body, schema)
			byFile, problems = append(byFile, d.module), append(problems, d.problems...)
		}
	}
	return byFile, errors.Join(problems...)
}
