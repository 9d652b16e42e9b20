package template

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
)

// maxWholeTemplateLines bounds a template that cannot be parsed by line. HCL takes seconds for this many.
const maxWholeTemplateLines = 10_000

// loneReturns mends lines that end with a carriage return alone. HCL takes all that follows one for literal content.
var loneReturns = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

// Template is a parsed CAF file.
type Template struct {
	renderer   *Renderer
	path       string
	expression hclsyntax.Expression
	references []string // A variable's name for each time that it is used.
	pastLimit  bool     // A rendering passed a limit, so no other group tries.
}

func (r *Renderer) parseTemplate(content []byte, name string) (*Template, error) {
	content = []byte(loneReturns.Replace(string(content)))
	expression, err := parseByLine(content, name)
	if _, pastLimit := errors.AsType[limitError](err); err != nil && !pastLimit && bytes.Count(content, []byte("\n")) <= maxWholeTemplateLines {
		expression, err = parse(content, name, hcl.InitialPos, &tokenCounter{})
	}
	if err != nil {
		return nil, err
	}
	t := &Template{renderer: r, path: name}
	for _, reference := range expression.Variables() {
		t.references = append(t.references, reference.RootName())
	}
	t.expression = r.meter.attach(expression)
	return t, nil
}

func parse(source []byte, name string, start hcl.Pos, tokens *tokenCounter) (hclsyntax.Expression, error) {
	if err := tokens.check(source, start); err != nil {
		return nil, err
	}
	expression, diagnostics := hclsyntax.ParseTemplate(source, name, start)
	if diagnostics.HasErrors() {
		return nil, describe(diagnostics)
	}
	return expression, nil
}

// parseByLine hands HCL only the lines that interpolate, because its parser takes time quadratic in the number of
// lines. It gives up on whatever can reach past a line's end.
func parseByLine(content []byte, name string) (hclsyntax.Expression, error) {
	giveUp := func(line int) error {
		return fmt.Errorf("line %d: Unfinished or unsupported expression: past %d lines, a template may hold only valid ${...} on one line, and no %%{...} or ~",
			line, maxWholeTemplateLines)
	}
	for _, marker := range []string{"%{", "${~", "~}"} {
		if before, _, found := bytes.Cut(content, []byte(marker)); found {
			return nil, giveUp(1 + bytes.Count(before, []byte("\n")))
		}
	}
	var tokens tokenCounter
	whole := &hclsyntax.TemplateExpr{}
	addLiteral := func(literal []byte) {
		whole.Parts = append(whole.Parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(string(literal))})
	}
	literalStart, position := 0, hcl.InitialPos
	for line := range bytes.Lines(content) {
		if bytes.Contains(line, []byte("${")) {
			part, err := parse(line, name, position, &tokens)
			if _, pastLimit := errors.AsType[limitError](err); pastLimit {
				return nil, err
			} else if err != nil {
				return nil, giveUp(position.Line)
			}
			addLiteral(content[literalStart:position.Byte])
			whole.Parts = append(whole.Parts, part)
			literalStart = position.Byte + len(line)
		}
		position.Line++
		position.Byte += len(line)
	}
	addLiteral(content[literalStart:])
	return whole, nil
}

func (t *Template) uses(variables ...string) (times int) {
	for _, reference := range t.references {
		if slices.Contains(variables, reference) {
			times++
		}
	}
	return times
}

func (t *Template) evaluate(scope *hcl.EvalContext) (string, error) {
	value, diagnostics := t.expression.Value(scope)
	if diagnostics.HasErrors() {
		return "", describe(diagnostics)
	}
	value, err := convert.Convert(value, cty.String)
	if err != nil || value.IsNull() || !value.IsKnown() {
		return "", errors.New("its result is not a string")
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
	return fmt.Errorf("line %d: %s: %s", line, first.Summary, document.Shorten(strings.TrimRight(first.Detail, ".")))
}
