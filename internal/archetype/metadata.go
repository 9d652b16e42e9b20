package archetype

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// checkDependencies makes sure that what an ALZ library depends on is listed before it. Nothing is downloaded, and
// a folder does not record its version, so a dependency's ref cannot be checked.
func (r *resolver) checkDependencies() {
	declaredPaths := map[*library]string{}
	dependencies := map[*library][]node{}
	seen := map[*library]*file{}
	for _, f := range r.files(kindMetadata) {
		if document, ok := r.document(f, nil); ok {
			field := document.fields("name", "display_name", "description", "path", "dependencies")
			if other := seen[f.library]; other != nil {
				document.errorf("%s is this library's metadata too. Keep one of them.", other.path)
			}
			seen[f.library] = f
			declaredPaths[f.library] = field("path").text()
			dependencies[f.library] = field("dependencies").items()
		}
	}
	for i, lib := range r.libraries {
		for _, dependency := range dependencies[lib] {
			wanted, advice := readDependency(dependency)
			provides := func(other *library) bool {
				if other == lib {
					return false
				}
				if declared := declaredPaths[other]; declared != "" && endsWithPath(wanted, declared) {
					return true
				}
				folder, _ := filepath.Abs(other.folder) // An empty path matches nothing.
				return strings.EqualFold(path.Base(wanted), filepath.Base(folder))
			}
			if wanted == "" || slices.ContainsFunc(r.libraries[:i], provides) {
				continue
			}
			if later := slices.IndexFunc(r.libraries[i:], provides); later >= 0 {
				dependency.errorf("This library depends on %q, so list %q before %q in libraries. Two libraries cannot depend on each other.",
					wanted, r.libraries[i+later].folder, lib.folder)
				continue
			}
			dependency.errorf("This library depends on %q, which is not among the libraries. %s into a folder named %q, and list that before %q.",
				wanted, advice, path.Base(wanted), lib.folder)
			r.catalog.missingLibrary = true
		}
	}
}

// readDependency returns the path that identifies a dependency, and how to get it.
func readDependency(n node) (wanted, advice string) {
	field := n.fields("path", "ref", "custom_url")
	if address := field("custom_url").text(); address != "" {
		address, _, _ = strings.Cut(address, "?") // A query may hold a key.
		return strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"), "Copy it"
	}
	wanted = strings.Trim(field("path").requiredText(), "/")
	return wanted, "Copy it from the tag " + path.Join(wanted, field("ref").text()) + " of Azure/Azure-Landing-Zones-Library"
}

func endsWithPath(whole, tail string) bool {
	return strings.HasSuffix(fold("/"+whole), fold("/"+strings.Trim(tail, "/")))
}
