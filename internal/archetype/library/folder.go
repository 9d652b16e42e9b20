package library

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// folder is one library. Every read goes through root, which no path or symbolic link can leave.
type folder struct {
	path     string
	position int // In the list of libraries.
	root     *os.Root
	files    []*File
	stray    map[string]string // Why a file was not loaded, by its path within the folder.
}

// folders is the libraries in order. It is all that a template may read.
type folders []*folder

func (all folders) Paths() []string {
	paths := make([]string, len(all))
	for i, l := range all {
		paths[i] = l.path
	}
	return paths
}

// ReadFile reads a file for a template. As in Terraform, a relative path starts at the working directory.
func (all folders) ReadFile(name string) ([]byte, error) {
	wanted, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	for _, lib := range all {
		absolute, err := filepath.Abs(lib.path)
		if err != nil {
			return nil, err
		}
		if within, err := filepath.Rel(absolute, wanted); err == nil && filepath.IsLocal(within) {
			delete(lib.stray, filepath.ToSlash(within))
			content, err := lib.read(within)
			if err != nil {
				return nil, fmt.Errorf("reading %q: %w", name, err)
			}
			return content, nil
		}
	}
	return nil, fmt.Errorf("%q is outside the library folders, and a template may read only within them", name)
}

func nearestFolder(folder string) string {
	siblings, _ := os.ReadDir(filepath.Dir(filepath.Clean(folder))) // With no siblings there is no hint.
	var names []string
	for _, sibling := range siblings {
		if sibling.IsDir() {
			names = append(names, sibling.Name())
		}
	}
	return suggest.Hint(filepath.Base(folder), names)
}

func (l *folder) display(name string) string { return path.Join(filepath.ToSlash(l.path), name) }

func (l *folder) walk(problems document.ProblemSet) {
	_ = fs.WalkDir(l.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error { // Errors are reported as they occur.
		switch {
		case err != nil:
			problems.Errorf(document.Place{Source: l.display(name)}, "The folder cannot be read: %v.", cause(err))
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".terraform"):
			return fs.SkipDir
		case !entry.IsDir():
			l.add(name, entry, problems)
		}
		return nil
	})
}

func (l *folder) add(name string, entry fs.DirEntry, problems document.ProblemSet) {
	typ := classify(entry.Name())
	switch hidden := hiddenFolder(name); {
	case strings.HasPrefix(entry.Name(), "._"), strings.HasPrefix(entry.Name(), ".#"): // Left by macOS or Emacs.
	case hidden == "" && strings.HasPrefix(entry.Name(), "."):
		if classify(entry.Name()[1:]).Kind != "" {
			l.stray[name] = "Hidden files are skipped. To use it, take the dot off the front of its name."
		}
	case hidden != "":
		if typ.Kind != "" {
			l.stray[hidden] = "Hidden folders, such as the download cache .alzlib, are skipped. To use a library in one, list it in libraries."
		}
	case typ.Kind == KindMetadata && name != entry.Name():
		l.stray[name] = "Metadata counts only at the top of a library. If this folder is a library of its own, list it in libraries."
	case typ.Kind != "":
		f := &File{fileType: typ, Library: l.position, Path: l.display(name)}
		var err error
		if f.content, err = l.read(name); err != nil {
			problems.Errorf(f.place(), "The file cannot be read: %v.", err)
		}
		l.files = append(l.files, f)
	case entry.Type()&fs.ModeSymlink != 0 && l.mayBeFolder(name):
		l.stray[name] = "A link to a folder, or out of the library, is not followed. To use its target, list that in libraries."
	default:
		if advice := misnamed(entry.Name()); advice != "" {
			l.stray[name] = advice
		}
	}
}

func (l *folder) mayBeFolder(name string) bool {
	info, err := l.root.Stat(name)
	return err != nil || info.IsDir()
}

// hiddenFolder returns the path of the outermost hidden folder that holds the file, or "".
func hiddenFolder(name string) string {
	parts := strings.Split(name, "/")
	i := slices.IndexFunc(parts[:len(parts)-1], func(part string) bool { return strings.HasPrefix(part, ".") })
	return path.Join(parts[:i+1]...)
}

// read returns a file's content as UTF-8.
func (l *folder) read(name string) ([]byte, error) {
	info, err := l.root.Stat(name)
	switch {
	case err != nil:
		return nil, cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > document.MaxSize:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d MiB", info.Size(), document.MaxSize>>20)
	}
	raw, err := l.root.ReadFile(name)
	if err != nil {
		return nil, cause(err)
	}
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || !utf8.Valid(content) {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	return content, nil
}

// cause strips the system call and path from an error, since the message already names the file.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
