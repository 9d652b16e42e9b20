// Package needs finds what some tests need from outside the checkout. Where that is missing the test skips, or fails if
// CI is set, since a skip would go unseen there. It imports nothing of the provider's, so any test can use it.
package needs

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Repository returns the path of a file in the checkout.
func Repository(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", filepath.Join(elements...))
}

// Corpus returns the path of public data beside the checkout. A CI that cannot have it sets AZSCOPE_WITHOUT_CORPUS.
func Corpus(t testing.TB, elements ...string) string {
	t.Helper()
	if os.Getenv("AZSCOPE_WITHOUT_CORPUS") != "" {
		t.Skip("this test needs the corpus, and AZSCOPE_WITHOUT_CORPUS is set")
	}
	path := Repository("..", "shared", "corpus", filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		lack(t, "the corpus is absent", err)
	}
	return path
}

// Tool returns the path of a file that `make tools` installs.
func Tool(t testing.TB, folder string, elements ...string) string {
	t.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("AZSCOPE_TOOLS"), Repository(".tools")), folder, filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		lack(t, "run `make tools` to install "+folder, err)
	}
	return path
}

// Program returns the path of a program on PATH, or else of the one that `make tools` installs.
func Program(t testing.TB, name string) string {
	t.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return Tool(t, name, "bin", name)
}

func lack(t testing.TB, what string, err error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s: %v", what, err)
	}
	t.Skipf("%s: %v", what, err)
}
