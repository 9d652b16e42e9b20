// Package library loads CAF and ALZ library folders: it finds their files, renders and parses them, and indexes
// the objects in them by name. What an object means is up to the caller's decoder.
package library

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/template"
)

// Options says what to load.
type Options struct {
	Folders           []string // A later library wins over an earlier one.
	Location          string
	TemplateVariables document.Node
}

// Loader reads the libraries of one resolution. It reports whatever goes wrong as a problem, and carries on.
type Loader struct {
	folders      folders
	location     string
	templates    *template.Renderer
	first        template.Group
	severalRoots bool
	incomplete   bool
	growth       int // In bytes. Past maxGrowth, no more files are parsed.
	problems     document.ProblemSet
}

// Open reads the folders' files, and checks that each library follows those it depends on.
func Open(options Options, problems document.ProblemSet) *Loader {
	l := &Loader{location: options.Location, problems: problems}
	if len(options.Folders) == 0 {
		problems.Errorf(document.Place{Source: "libraries"}, "Give at least one folder.")
	}
	for i, path := range options.Folders {
		l.open(path, document.Place{Source: "libraries", Path: fmt.Sprintf("[%d]", i)})
	}
	l.checkDependencies()
	l.templates = template.NewRenderer(l.folders, options.Location, options.TemplateVariables, problems)
	return l
}

func (l *Loader) open(path string, at document.Place) {
	root, err := os.OpenRoot(path)
	if err != nil {
		l.problems.Errorf(at, "The folder %q cannot be opened: %v.%s", path, cause(err), nearestFolder(path))
		l.incomplete = true
		return
	}
	lib := &folder{path: filepath.Clean(path), position: len(l.folders), root: root, stray: map[string]string{}}
	if slices.Contains(l.folders.Paths(), lib.path) {
		l.problems.Errorf(at, "The folder %q is listed twice.", path)
	}
	l.folders = append(l.folders, lib)
	lib.walk(l.problems)
	if len(lib.files) == 0 {
		l.problems.Warnf(at, "The folder %q holds no library file.", path)
	}
}

// Close releases the folders.
func (l *Loader) Close() {
	for _, lib := range l.folders {
		_ = lib.root.Close() // Nothing was written.
	}
}

// SetRoots gives the top group for which CAF files are first rendered, and how many top groups there are.
// Only ALZ files, such as architectures, can be loaded before this.
func (l *Loader) SetRoots(first template.Group, count int) {
	l.first, l.severalRoots = first, count > 1
}

// Incomplete reports whether a library is missing. That has been reported, and may explain any unknown name.
func (l *Loader) Incomplete() bool { return l.incomplete }

// Files returns the files of the given kinds, library by library.
func (l *Loader) Files(kinds ...Kind) []*File {
	var files []*File
	for _, lib := range l.folders {
		for _, f := range lib.files {
			if slices.Contains(kinds, f.Kind) {
				files = append(files, f)
			}
		}
	}
	return files
}

// CheckUsage reports files that were not loaded, and template variables that are missing or unused. It comes after
// the last rendering, since a template can include any file.
func (l *Loader) CheckUsage() {
	l.templates.CheckVariables()
	for _, lib := range l.folders {
		for name, reason := range lib.stray {
			l.problems.Warnf(document.Place{Source: lib.display(name)}, "This was not loaded. %s", reason)
		}
	}
}
