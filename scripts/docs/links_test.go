// Package docs_test checks the README and the pages under docs/.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	link        = regexp.MustCompile(`\]\(([^):\s]+)\)`) // With no colon, so not a URL.
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestEveryRelativeLinkAndAnchorExists(t *testing.T) {
	repository := os.DirFS("../..")
	pages, err := fs.Glob(repository, "docs/*/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	for _, page := range append(pages, "README.md", "docs/index.md") {
		for _, target := range brokenLinks(t, repository, page) {
			t.Errorf("%s links to %s, which does not exist", page, target)
		}
	}
}

func TestAMissingPageOrAnchorIsFound(t *testing.T) {
	files := fstest.MapFS{
		"a/one.md": {Data: []byte("# One\n[a](#one) [b](../two.md#a-roles-id) [c](two.md) [d](../two.md#comment) [e](https://example.com)")},
		"two.md":   {Data: []byte("## A role's `id`\n```\n# Comment\n```")},
	}
	if got, want := brokenLinks(t, files, "a/one.md"), []string{"two.md", "../two.md#comment"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func brokenLinks(t *testing.T, files fs.FS, page string) (broken []string) {
	for _, match := range link.FindAllStringSubmatch(prose(t, files, page), -1) {
		file, anchor, _ := strings.Cut(match[1], "#")
		target := page
		if file != "" {
			target = path.Join(path.Dir(page), file)
		}
		if _, err := fs.Stat(files, target); err != nil || anchor != "" && !hasAnchor(prose(t, files, target), anchor) {
			broken = append(broken, match[1])
		}
	}
	return broken
}

// prose returns a page without its code blocks.
func prose(t *testing.T, files fs.FS, page string) string {
	content, err := fs.ReadFile(files, page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(content), "")
}

// hasAnchor names headings as GitHub does.
func hasAnchor(page, anchor string) bool {
	return strings.Contains(page, `<a id="`+anchor+`">`) || slices.ContainsFunc(heading.FindAllStringSubmatch(page, -1), func(match []string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor
	})
}
