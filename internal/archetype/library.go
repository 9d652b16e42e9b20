package archetype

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

	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

const maxFileSize = 4 << 20

// library is one folder. Every read goes through root, which no path or symbolic link can leave.
type library struct {
	folder string
	root   *os.Root
	files  []*file
	stray  map[string]string // Why a file was not loaded, by its path within the folder.
}

// file is a library file whose name says what it holds.
type file struct {
	fileType
	library  *library
	path     string // With the library's folder in front, as messages show it.
	text     []byte // Nil if it could not be read.
	template *template
}

func (f *file) place() Place { return Place{Source: f.path} }

func (r *resolver) openLibraries(folders []string) {
	if len(folders) == 0 {
		r.problems.errorf(Place{Source: "libraries"}, "Give at least one folder.")
	}
	for i, folder := range folders {
		at := Place{"libraries", fmt.Sprintf("[%d]", i)}
		root, err := os.OpenRoot(folder)
		if err != nil {
			r.problems.errorf(at, "The folder %q cannot be opened: %v.%s", folder, cause(err), nearestFolder(folder))
			r.catalog.missingLibrary = true
			continue
		}
		lib := &library{folder: filepath.Clean(folder), root: root, stray: map[string]string{}}
		if slices.ContainsFunc(r.libraries, func(other *library) bool { return other.folder == lib.folder }) {
			r.problems.errorf(at, "The folder %q is listed twice.", folder)
		}
		r.libraries = append(r.libraries, lib)
		lib.walk(r.problems)
		if len(lib.files) == 0 {
			r.problems.warnf(at, "The folder %q holds no library file.", folder)
		}
	}
	r.checkDependencies()
}

func (r *resolver) closeLibraries() {
	for _, lib := range r.libraries {
		_ = lib.root.Close() // Nothing was written.
	}
}

// files returns the files of the given kinds, library by library.
func (r *resolver) files(kinds ...kind) []*file {
	var files []*file
	for _, lib := range r.libraries {
		for _, f := range lib.files {
			if slices.Contains(kinds, f.kind) {
				files = append(files, f)
			}
		}
	}
	return files
}

func (r *resolver) reportStrayFiles() {
	for _, lib := range r.libraries {
		for name, reason := range lib.stray {
			r.problems.warnf(Place{Source: lib.display(name)}, "This was not loaded. %s", reason)
		}
	}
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

func (l *library) display(name string) string { return path.Join(filepath.ToSlash(l.folder), name) }

func (l *library) walk(problems problemSet) {
	_ = fs.WalkDir(l.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error { // Errors are reported as they occur.
		switch {
		case err != nil:
			problems.errorf(Place{Source: l.display(name)}, "The folder cannot be read: %v.", cause(err))
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".terraform"):
			return fs.SkipDir
		case !entry.IsDir():
			l.add(name, entry, problems)
		}
		return nil
	})
}

func (l *library) add(name string, entry fs.DirEntry, problems problemSet) {
	typ := classify(entry.Name())
	switch hidden := hiddenFolder(name); {
	case strings.HasPrefix(entry.Name(), "._"), strings.HasPrefix(entry.Name(), ".#"): // Left by macOS or Emacs.
	case hidden == "" && strings.HasPrefix(entry.Name(), "."):
		if classify(entry.Name()[1:]).kind != "" {
			l.stray[name] = "Hidden files are skipped. To use it, take the dot off the front of its name."
		}
	case hidden != "":
		if typ.kind != "" {
			l.stray[hidden] = "Hidden folders, such as the download cache .alzlib, are skipped. To use a library in one, list it in libraries."
		}
	case typ.kind == kindMetadata && name != entry.Name():
		l.stray[name] = "Metadata counts only at the top of a library. If this folder is a library of its own, list it in libraries."
	case typ.kind != "":
		f := &file{fileType: typ, library: l, path: l.display(name)}
		var err error
		if f.text, err = l.read(name); err != nil {
			problems.errorf(f.place(), "The file cannot be read: %v.", err)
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

func (l *library) mayBeFolder(name string) bool {
	info, err := l.root.Stat(name)
	return err != nil || info.IsDir()
}

// hiddenFolder returns the path of the outermost hidden folder that holds the file, or "".
func hiddenFolder(name string) string {
	parts := strings.Split(name, "/")
	i := slices.IndexFunc(parts[:len(parts)-1], func(part string) bool { return strings.HasPrefix(part, ".") })
	return path.Join(parts[:i+1]...)
}

// read returns a file's text as UTF-8.
func (l *library) read(name string) ([]byte, error) {
	info, err := l.root.Stat(name)
	switch {
	case err != nil:
		return nil, cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d MiB", info.Size(), maxFileSize>>20)
	}
	raw, err := l.root.ReadFile(name)
	if err != nil {
		return nil, cause(err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || !utf8.Valid(text) {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	return text, nil
}

// cause strips the system call and path from an error, since the message already names the file.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
