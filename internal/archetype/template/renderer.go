// Package template renders CAF library files, which are Terraform templates, for a management group.
package template

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

var (
	groupVariables = []string{"current_scope_id", "current_scope_resource_id"}
	rootVariables  = []string{"root_scope_id", "root_scope_resource_id"}
	// builtInVariables are those that the renderer sets.
	builtInVariables = slices.Concat(groupVariables, rootVariables,
		[]string{"default_location", "location", "builtin", "builtin_library_path", "custom", "custom_library_path"})
)

// Group is the management group that a template is rendered for, and the top group above it.
type Group struct {
	Name, ID         string
	RootName, RootID string
}

// Folders is all that a template can see of the file system.
type Folders interface {
	// Paths returns the library folders in order.
	Paths() []string
	// ReadFile reads a file that is within one of them.
	ReadFile(name string) ([]byte, error)
}

// Renderer holds the variables and functions of templates, and keeps track of the variables that they want.
type Renderer struct {
	scope     *hcl.EvalContext
	folders   Folders
	given     []document.Node
	used      map[string]bool
	missing   map[string][]string // The files that want each variable.
	including []string            // The templates that templatefile is in the middle of.
	included  map[string]parsed   // The templates that templatefile has read, by content.
	meter     meter               // Of the current rendering.
	pastLimit bool                // A rendering has passed a limit, and that has been reported.
	problems  document.ProblemSet
}

// NewRenderer returns a renderer with the built-in variables and the given ones.
func NewRenderer(folders Folders, location string, given document.Node, problems document.ProblemSet) *Renderer {
	variables := map[string]cty.Value{}
	if location != "" {
		variables["default_location"], variables["location"] = cty.StringVal(location), cty.StringVal(location)
	}
	if paths := folders.Paths(); len(paths) > 0 {
		first, last := cty.StringVal(filepath.ToSlash(paths[0])), cty.StringVal(filepath.ToSlash(paths[len(paths)-1]))
		variables["builtin"], variables["builtin_library_path"] = first, first
		variables["custom"], variables["custom_library_path"] = last, last
	}
	r := &Renderer{folders: folders, used: map[string]bool{}, included: map[string]parsed{}, missing: map[string][]string{}, problems: problems}
	for _, variable := range given.Entries() {
		if slices.Contains(builtInVariables, variable.Key) {
			variable.Errorf("%q is set by the resolver, from hierarchy, default_location or libraries. Remove it, or choose another name.", variable.Key)
			continue
		}
		variables[variable.Key] = fromJSON(variable.Value)
		r.given = append(r.given, variable)
	}
	r.scope = &hcl.EvalContext{Variables: variables, Functions: r.functions()}
	return r
}

// IsTemplate reports whether rendering could change a file's content.
func IsTemplate(content []byte) bool {
	return bytes.Contains(content, []byte("${")) || bytes.Contains(content, []byte("%{"))
}

// Parse returns a file's template. If it is not valid, Parse reports that and returns nil.
func (r *Renderer) Parse(content []byte, path string) *Template {
	t, err := r.parseTemplate(content, path)
	if err != nil {
		r.problems.Errorf(document.Place{Source: path}, "The template is not valid: %v.", err)
	}
	return t
}

// Render returns the file's content as the group sees it. A failure is reported as a problem.
func (t *Template) Render(g Group) ([]byte, bool) {
	if t.pastLimit {
		return nil, false
	}
	r := t.renderer
	scope := r.scope.NewChild()
	scope.Variables = map[string]cty.Value{
		"current_scope_id": cty.StringVal(g.Name), "current_scope_resource_id": cty.StringVal(g.ID),
		"root_scope_id": cty.StringVal(g.RootName), "root_scope_resource_id": cty.StringVal(g.RootID),
	}
	complete := true
	for _, name := range t.references {
		r.used[name] = true
		_, shared := r.scope.Variables[name]
		if _, own := scope.Variables[name]; !shared && !own {
			// A stand-in lets the file load, so that one missing variable is one error.
			scope.Variables[name] = cty.StringVal(name)
			r.missing[name] = append(r.missing[name], t.path)
			complete = false
		}
	}
	r.meter = meter{}
	if r.pastLimit { // The resolution has failed, so only cheap templates are still worth checking.
		r.meter.work = maxWork - maxWork/100
	}
	rendered, err := t.evaluate(scope)
	report := complete
	if t.pastLimit = r.meter.err != nil; t.pastLimit {
		err, report = r.meter.describe(t.path), !r.pastLimit
		r.pastLimit = true
	}
	if err != nil && report {
		r.problems.Errorf(document.Place{Source: t.path}, "The template cannot be rendered: %v.", err)
	}
	return []byte(rendered), err == nil
}

// GroupReferences counts the template's uses of variables that differ between groups.
func (t *Template) GroupReferences(severalRoots bool) int {
	if severalRoots {
		return t.uses(groupVariables...) + t.uses(rootVariables...)
	}
	return t.uses(groupVariables...)
}

// QuotingAdvice names a variable of the template whose value would break out of the quotes around it, if there is one.
func (t *Template) QuotingAdvice() string {
	for _, variable := range t.renderer.given {
		if value, _ := variable.Value.(string); strings.ContainsAny(value, "\"\\\n") && t.uses(variable.Key) > 0 {
			return fmt.Sprintf(` The variable %[1]q holds a quote, backslash or line break: write ${jsonencode(%[1]s)} in place of "${%[1]s}".`, variable.Key)
		}
	}
	return ""
}

// CheckVariables reports the variables that a rendering lacked, and the given ones that none used.
func (r *Renderer) CheckVariables() {
	available := slices.Clone(builtInVariables)
	for _, variable := range r.given {
		available = append(available, variable.Key)
		if !r.used[variable.Key] {
			variable.Warnf("No CAF file uses this variable; ALZ files are not templates.%s", suggest.HintOrChoices(variable.Key, slices.Sorted(maps.Keys(r.used))))
		}
	}
	for name, files := range r.missing {
		files = slices.Compact(slices.Sorted(slices.Values(files)))
		users := files[0]
		if len(files) > 1 {
			users += fmt.Sprintf(" and %d more", len(files)-1)
		}
		if slices.Contains(builtInVariables, name) {
			r.problems.Errorf(document.Place{Source: "default_location"}, "A value is required, for ${%s} in %s.", name, users)
			continue
		}
		r.problems.Errorf(document.Place{Source: "template_variables", Path: name}, "A value is required, for ${%s} in %s.%s", name, users, suggest.Hint(name, available))
	}
}
