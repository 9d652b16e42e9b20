package adopt

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

const (
	// additionsFile holds what an override file may not add: aliased provider blocks, and a variable.
	additionsFile = "azscope_adopt.tf"
	overridesFile = "azscope_adopt_override.tf"

	// mark tells a generated file from a user's file of the same name. Released files start with it, so it stays.
	mark   = "# Written by azscope-adopt."
	header = mark + " Do not edit: run it again after a change, or with -undo to go back.\n"
)

// Change is a file to write or, if Content is nil, to remove.
type Change struct {
	// Path is relative to the root module.
	Path    string
	Content []byte

	absolute              string
	previous              []byte
	isPrivate, wasPrivate bool
}

func (c Change) equal(other Change) bool {
	return c.Path == other.Path && bytes.Equal(c.Content, other.Content)
}

func (p *planner) readGenerated(root *tfconfig.Module) error {
	for _, m := range root.All() {
		for _, name := range []string{additionsFile, overridesFile} {
			path := filepath.Join(m.Dir, name)
			if info, err := os.Lstat(p.loader.Abs(path)); err != nil || !info.Mode().IsRegular() {
				continue
			}
			content, err := os.ReadFile(p.loader.Abs(path))
			if err != nil {
				return err
			}
			if bytes.HasPrefix(tfconfig.Clean(content), []byte(mark)) {
				p.existing[path] = content
			}
		}
	}
	return nil
}

func (p *planner) checkNameIsFree(path string) {
	if _, err := os.Lstat(p.loader.Abs(path)); err == nil && p.existing[path] == nil {
		p.fail(fmt.Errorf("%s exists, and azscope-adopt did not write it. Rename it", filepath.ToSlash(path)))
	}
	namesake := strings.TrimSuffix(path, ".tf") + ".tofu"
	if _, err := os.Lstat(p.loader.Abs(namesake)); err == nil {
		p.fail(fmt.Errorf("%s would hide %s from OpenTofu. Rename it", filepath.ToSlash(namesake), filepath.Base(path)))
	}
}

// changes are ordered so that a process killed between two leaves no resource with azscope but without its settings:
// a caller's files come before its modules', provider blocks before overrides, and removals last and in reverse.
func (p *planner) changes(root *tfconfig.Module) []Change {
	depths := map[string]int{}
	for _, m := range root.All() {
		depths[m.Dir] = max(depths[m.Dir], strings.Count(m.Path, "."))
	}
	dirs := slices.Sorted(maps.Keys(depths))
	slices.SortStableFunc(dirs, func(a, b string) int { return depths[a] - depths[b] })

	var writes, removals []Change
	for _, dir := range dirs {
		for _, name := range []string{additionsFile, overridesFile} {
			path := filepath.Join(dir, name)
			change := Change{Path: filepath.ToSlash(path), Content: p.wanted[path], absolute: p.loader.Abs(path), previous: p.existing[path]}
			change.isPrivate, change.wasPrivate = p.private[path], isPrivate(change.absolute)
			switch {
			case bytes.Equal(tfconfig.Clean(change.previous), change.Content):
			case change.Content == nil:
				removals = append(removals, change)
			default:
				writes = append(writes, change)
			}
		}
	}
	slices.Reverse(removals)
	return append(writes, removals...)
}

// ErrPartlyWritten means that a change failed, and that those before it could not all be taken back.
var ErrPartlyWritten = errors.New("some files could not be put back as they were. Do not apply until azscope-adopt, or -undo, succeeds")

// Apply makes every change, or takes back those that it has made.
func (p *Plan) Apply() error {
	for i, change := range p.Changes {
		err := replaceFile(change.absolute, change.Content, change.isPrivate)
		if err == nil {
			continue
		}
		err = fmt.Errorf("changing %s: %w", change.Path, err)
		for _, made := range slices.Backward(p.Changes[:i]) {
			if failed := replaceFile(made.absolute, made.previous, made.wasPrivate); failed != nil {
				return errors.Join(err, failed, ErrPartlyWritten)
			}
		}
		return err
	}
	return nil
}

// replaceFile never leaves half a file, which might hold a provider block with half its settings.
func replaceFile(path string, content []byte, private bool) error {
	if content == nil {
		return os.Remove(path)
	}
	partial := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d", filepath.Base(path), os.Getpid()))
	defer os.Remove(partial)
	mode := fs.FileMode(0o666) // The umask narrows it.
	if private {
		mode = 0o600
	}
	if err := os.WriteFile(partial, content, mode); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// isPrivate is true of a file that not everyone may read.
func isPrivate(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o004 == 0
}
