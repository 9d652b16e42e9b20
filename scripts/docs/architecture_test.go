package docs_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

const internal = "github.com/azscope/terraform-provider-azscope/internal/"

// packageNames matches `name` and `parent/{one,two}`.
var packageNames = regexp.MustCompile("`([a-z/]+)(?:\\{([a-z,]+)\\})?`")

func TestImportsFollowTheArchitecturePage(t *testing.T) {
	rows, last := packageRows(t)
	// rowOf gives -1 for a package that is never linked into the provider. A package with no row has its parent's.
	rowOf := func(name string) int {
		for ; name != "."; name = path.Dir(name) {
			if row, ok := rows[name]; ok {
				return row
			}
		}
		return -1
	}
	for name, imports := range importsByPackage(t) {
		row := rowOf(name)
		top, _, _ := strings.Cut(name, "/")
		if row < 0 && top != "armsim" && top != "adopt" && top != "testing" {
			t.Errorf("the page lacks package %s", name)
		}
		for _, imported := range imports {
			ours, isOurs := strings.CutPrefix(imported, internal)
			switch {
			case isOurs && rowOf(ours) < row:
				t.Errorf("%s imports %s, which is not below it", name, ours)
			case isOurs && top == "armsim" && !strings.HasPrefix(ours, "armsim"):
				t.Errorf("%s imports %s, which the simulator is there to test", name, ours)
			case row == last && (imported == "net/http" || strings.Contains(imported, "terraform-plugin")):
				t.Errorf("%s is pure logic, but imports %s", name, imported)
			}
		}
	}
}

// packageRows numbers the packages in the page's first table by their row.
func packageRows(t *testing.T) (rows map[string]int, last int) {
	_, table, _ := strings.Cut(prose(t, os.DirFS("../.."), "docs/contributing/architecture.md"), "| --- | --- |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows = map[string]int{}
	for row, line := range strings.Split(table, "\n") {
		names, _, _ := strings.Cut(line, " | ")
		for _, match := range packageNames.FindAllStringSubmatch(names, -1) {
			for child := range strings.SplitSeq(match[2], ",") {
				rows[match[1]+child], last = row, row
			}
		}
	}
	return rows, last
}

// importsByPackage leaves out the imports of tests.
func importsByPackage(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS("../../internal"), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../internal/"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imports[path.Dir(name)] = append(imports[path.Dir(name)], strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
