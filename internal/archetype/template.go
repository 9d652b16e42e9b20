package archetype

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// maxWholeTemplateLines bounds a template that cannot be parsed by line. HCL takes seconds for this many.
const maxWholeTemplateLines = 10_000

// template is a parsed CAF file.
type template struct {
	expression hclsyntax.Expression
	references []string // A variable's name for each time that it is used.
}

func (r *renderer) parseTemplate(text []byte, name string) (*template, hcl.Diagnostics) {
	expression, diagnostics := parseByLine(text, name)
	if diagnostics.HasErrors() && bytes.Count(text, []byte("\n")) <= maxWholeTemplateLines {
		expression, diagnostics = hclsyntax.ParseTemplate(text, name, hcl.InitialPos)
	}
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	t := &template{expression: expression}
	for _, reference := range expression.Variables() {
		t.references = append(t.references, reference.RootName())
	}
	t.countLoopSteps(&r.steps)
	return t, nil
}

// parseByLine hands HCL only the lines that interpolate, because its parser takes time quadratic in the number of
// lines. It gives up on whatever can reach past a line's end.
func parseByLine(text []byte, name string) (hclsyntax.Expression, hcl.Diagnostics) {
	giveUp := func(line int) hcl.Diagnostics {
		return hcl.Diagnostics{{
			Severity: hcl.DiagError, Subject: &hcl.Range{Start: hcl.Pos{Line: line}}, Summary: "Unfinished or unsupported expression",
			Detail: fmt.Sprintf("past %d lines, a template may hold only valid ${...} on one line, and no %%{...} or ~", maxWholeTemplateLines),
		}}
	}
	for _, marker := range []string{"%{", "${~", "~}"} {
		if before, _, found := bytes.Cut(text, []byte(marker)); found {
			return nil, giveUp(1 + bytes.Count(before, []byte("\n")))
		}
	}
	whole := &hclsyntax.TemplateExpr{}
	addLiteral := func(literal []byte) {
		whole.Parts = append(whole.Parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(string(literal))})
	}
	literalStart, position := 0, hcl.InitialPos
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte("${")) {
			part, diagnostics := hclsyntax.ParseTemplate(line, name, position)
			if diagnostics.HasErrors() {
				return nil, giveUp(position.Line)
			}
			addLiteral(text[literalStart:position.Byte])
			whole.Parts = append(whole.Parts, part)
			literalStart = position.Byte + len(line)
		}
		position.Line++
		position.Byte += len(line)
	}
	addLiteral(text[literalStart:])
	return whole, nil
}

func (t *template) uses(variables ...string) (times int) {
	for _, reference := range t.references {
		if slices.Contains(variables, reference) {
			times++
		}
	}
	return times
}

func (t *template) evaluate(scope *hcl.EvalContext) (string, error) {
	value, diagnostics := t.expression.Value(scope)
	if diagnostics.HasErrors() {
		return "", describe(diagnostics)
	}
	value, err := convert.Convert(value, cty.String)
	if err != nil || value.IsNull() || !value.IsKnown() {
		return "", errors.New("its result is not text")
	}
	if len(value.AsString()) > maxFileSize {
		return "", fmt.Errorf("its result is past the limit of %d MiB", maxFileSize>>20)
	}
	return value.AsString(), nil
}

// describe words the first diagnostic, since the rest tend to follow from it.
func describe(diagnostics hcl.Diagnostics) error {
	first := diagnostics[0]
	line := 1
	if first.Subject != nil {
		line = first.Subject.Start.Line
	}
	return fmt.Errorf("line %d: %s: %s", line, first.Summary, strings.TrimRight(first.Detail, "."))
}

var (
	groupVariables = []string{"current_scope_id", "current_scope_resource_id"}
	rootVariables  = []string{"root_scope_id", "root_scope_resource_id"}
	// builtInVariables are those that the resolver sets.
	builtInVariables = slices.Concat(groupVariables, rootVariables,
		[]string{"default_location", "location", "builtin", "builtin_library_path", "custom", "custom_library_path"})
)

// renderer renders CAF files, and keeps track of the variables that they want.
type renderer struct {
	scope     *hcl.EvalContext
	libraries []*library
	given     []node
	used      map[string]bool
	missing   map[string][]string // The files that want each variable.
	including []string            // The templates that templatefile is in the middle of.
	steps     int                 // Taken by the loops of the current rendering.
	problems  problemSet
}

func newRenderer(libraries []*library, location string, given node, problems problemSet) *renderer {
	variables := map[string]cty.Value{}
	if location != "" {
		variables["default_location"], variables["location"] = cty.StringVal(location), cty.StringVal(location)
	}
	if len(libraries) > 0 {
		first, last := cty.StringVal(filepath.ToSlash(libraries[0].folder)), cty.StringVal(filepath.ToSlash(libraries[len(libraries)-1].folder))
		variables["builtin"], variables["builtin_library_path"] = first, first
		variables["custom"], variables["custom_library_path"] = last, last
	}
	r := &renderer{libraries: libraries, used: map[string]bool{}, missing: map[string][]string{}, problems: problems}
	for _, variable := range given.entries() {
		if slices.Contains(builtInVariables, variable.key) {
			variable.errorf("%q is set by the resolver, from hierarchy, default_location or libraries. Remove it, or choose another name.", variable.key)
			continue
		}
		value, err := stdlib.JSONDecode(cty.StringVal(encode(variable.value)))
		if err != nil {
			variable.errorf("The value cannot be used in a template: %v.", err)
			continue
		}
		variables[variable.key] = value
		r.given = append(r.given, variable)
	}
	r.scope = &hcl.EvalContext{Variables: variables, Functions: r.functions()}
	return r
}

// render returns a file's text as the group sees it.
func (r *renderer) render(f *file, g *group) ([]byte, bool) {
	if f.template == nil {
		if !bytes.Contains(f.text, []byte("${")) && !bytes.Contains(f.text, []byte("%{")) {
			return f.text, true
		}
		var diagnostics hcl.Diagnostics
		if f.template, diagnostics = r.parseTemplate(f.text, f.path); diagnostics.HasErrors() {
			r.problems.errorf(f.place(), "The template is not valid: %v.", describe(diagnostics))
			return nil, false
		}
	}
	scope := r.scope.NewChild()
	scope.Variables = map[string]cty.Value{
		"current_scope_id": cty.StringVal(g.name), "current_scope_resource_id": cty.StringVal(g.id),
		"root_scope_id": cty.StringVal(g.top.name), "root_scope_resource_id": cty.StringVal(g.top.id),
	}
	complete := true
	for _, name := range f.template.references {
		r.used[name] = true
		_, shared := r.scope.Variables[name]
		if _, own := scope.Variables[name]; !shared && !own {
			// A stand-in lets the file load, so that one missing variable is one error.
			scope.Variables[name] = cty.StringVal(name)
			r.missing[name] = append(r.missing[name], f.path)
			complete = false
		}
	}
	r.steps = 0
	text, err := f.template.evaluate(scope)
	if r.steps > maxLoopSteps {
		err = errTooManySteps
	}
	if err != nil && complete {
		r.problems.errorf(f.place(), "The template cannot be rendered: %v.", err)
	}
	return []byte(text), err == nil
}

// quotingAdvice names a variable of the file whose text would break out of the quotes around it, if there is one.
func (r *renderer) quotingAdvice(f *file) string {
	for _, variable := range r.given {
		if text, _ := variable.value.(string); strings.ContainsAny(text, "\"\\\n") && f.template.uses(variable.key) > 0 {
			return fmt.Sprintf(` The variable %[1]q holds a quote, backslash or line break: write ${jsonencode(%[1]s)} in place of "${%[1]s}".`, variable.key)
		}
	}
	return ""
}

func (r *renderer) checkVariables() {
	available := slices.Clone(builtInVariables)
	for _, variable := range r.given {
		available = append(available, variable.key)
		if !r.used[variable.key] {
			variable.warnf("No CAF file uses this variable; ALZ files are not templates.%s", nearest(variable.key, sortedKeys(r.used)))
		}
	}
	for name, files := range r.missing {
		files = slices.Compact(slices.Sorted(slices.Values(files)))
		users := files[0]
		if len(files) > 1 {
			users += fmt.Sprintf(" and %d more", len(files)-1)
		}
		if slices.Contains(builtInVariables, name) {
			r.problems.errorf(Place{Source: "default_location"}, "A value is required, for ${%s} in %s.", name, users)
			continue
		}
		r.problems.errorf(Place{"template_variables", name}, "A value is required, for ${%s} in %s.%s", name, users, suggest.Hint(name, available))
	}
}
