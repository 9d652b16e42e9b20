package library

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/template"
)

// checkDependencies makes sure that what an ALZ library depends on is listed before it. Nothing is downloaded, and
// a folder does not record its version, so a dependency's ref cannot be checked.
func (l *Loader) checkDependencies() {
	declaredPaths := map[int]string{}
	dependencies := map[int][]document.Node{}
	seen := map[int]*File{}
	for _, f := range l.Files(KindMetadata) {
		if root, ok := l.parse(f, template.Group{}); ok {
			field := root.Fields("name", "display_name", "description", "path", "dependencies")
			if other := seen[f.Library]; other != nil {
				root.Errorf("%s is this library's metadata too. Keep one of them.", other.Path)
			}
			seen[f.Library] = f
			declaredPaths[f.Library] = field("path").AsString()
			dependencies[f.Library] = field("dependencies").Items()
		}
	}
	for i, lib := range l.folders {
		for _, dependency := range dependencies[i] {
			wanted, advice := readDependency(dependency)
			provides := func(other *folder) bool {
				if other == lib {
					return false
				}
				if declared := declaredPaths[other.position]; declared != "" && endsWithPath(wanted, declared) {
					return true
				}
				absolute, _ := filepath.Abs(other.path) // An empty path matches nothing.
				return strings.EqualFold(path.Base(wanted), filepath.Base(absolute))
			}
			if wanted == "" || slices.ContainsFunc(l.folders[:i], provides) {
				continue
			}
			if later := slices.IndexFunc(l.folders[i:], provides); later >= 0 {
				dependency.Errorf("This library depends on %q, so list %q before %q in libraries. Two libraries cannot depend on each other.",
					wanted, l.folders[i+later].path, lib.path)
				continue
			}
			dependency.Errorf("This library depends on %q, which is not among the libraries. %s into a folder named %q, and list that before %q.",
				wanted, advice, path.Base(wanted), lib.path)
			l.incomplete = true
		}
	}
}

// readDependency returns the path that identifies a dependency, and how to get it.
func readDependency(n document.Node) (wanted, advice string) {
	field := n.Fields("path", "ref", "custom_url")
	if address := field("custom_url").AsString(); address != "" {
		address, _, _ = strings.Cut(address, "?") // A query may hold a key.
		return strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"), "Copy it"
	}
	wanted = strings.Trim(field("path").RequiredString(), "/")
	return wanted, "Copy it from the tag " + path.Join(wanted, field("ref").AsString()) + " of Azure/Azure-Landing-Zones-Library"
}

func endsWithPath(whole, tail string) bool {
	return strings.HasSuffix(strings.ToLower("/"+whole), strings.ToLower("/"+strings.Trim(tail, "/")))
}
