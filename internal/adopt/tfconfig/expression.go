package tfconfig

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// Source gives an expression of the file in native syntax.
func (f File) Source(expr hcl.Expression) string {
	written := string(expr.Range().SliceBytes(f.Bytes))
	if !json.IsJSONExpression(expr) {
		return written
	}
	var items []string
	if list, diags := hcl.ExprList(expr); !diags.HasErrors() {
		for _, item := range list {
			items = append(items, f.Source(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		for _, pair := range pairs {
			items = append(items, f.Source(pair.Key)+" = "+f.Source(pair.Value))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	if template, isString := constantString(expr); isString {
		return quoteTemplate(template)
	}
	return written
}

var quotedEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// quoteTemplate writes a JSON string, which is a template, as a quoted one. What is inside ${ } and %{ } stays as it is.
func quoteTemplate(template string) string {
	tokens, _ := hclsyntax.LexTemplate([]byte(template), "", hcl.InitialPos) // A mistake shows when the result is parsed.
	var quoted strings.Builder
	depth, copied := 0, 0
	for _, token := range tokens {
		switch {
		case token.Type == hclsyntax.TokenTemplateInterp || token.Type == hclsyntax.TokenTemplateControl:
			depth++
		case token.Type == hclsyntax.TokenTemplateSeqEnd:
			depth--
		case depth == 0:
			quoted.WriteString(template[copied:token.Range.Start.Byte] + quotedEscapes.Replace(string(token.Bytes)))
			copied = token.Range.End.Byte
		}
	}
	return `"` + quoted.String() + template[copied:] + `"`
}

// constantString gives a JSON string as it is written, with no interpolation.
func constantString(expr hcl.Expression) (string, bool) {
	value, diags := expr.Value(nil)
	if diags.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return "", false
	}
	return value.AsString(), true
}

// bareSource gives a reference without the quotes that JSON needs and Terraform 0.11 wanted.
func (f File) bareSource(expr hcl.Expression) string {
	text, isString := constantString(expr)
	if !isString {
		return f.Source(expr)
	}
	if inner, isWrapped := strings.CutPrefix(text, "${"); isWrapped {
		text = strings.TrimSuffix(inner, "}")
	}
	return strings.TrimSpace(text)
}

// SameExpression compares two sources without their spacing and comments.
func SameExpression(a, b string) bool { return withoutLayout(a) == withoutLayout(b) }

func withoutLayout(source string) string {
	tokens, _ := hclsyntax.LexExpression([]byte(source+"\n"), "", hcl.InitialPos)
	var kept strings.Builder
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			kept.WriteString(string(token.Bytes) + "\x00")
		}
	}
	return kept.String()
}

// Ref is a reference to a provider configuration, such as azurerm.governance.
type Ref struct {
	Name, Alias string
	// Index chooses an instance of an OpenTofu provider block with for_each. It has its brackets.
	Index string
}

func (r Ref) String() string {
	if r.Alias == "" {
		return r.Name
	}
	return r.Name + "." + r.Alias + r.Index
}

var refForm = regexp.MustCompile(`(?s)^([\pL\pN_-]+)(?:\.([\pL\pN_-]+)\s*(\[.*\])?)?$`)

func (f File) ref(expr hcl.Expression) (Ref, error) {
	parts := refForm.FindStringSubmatch(f.bareSource(expr))
	if parts == nil {
		return Ref{}, Errorf(expr.Range(), "expected a provider's name, such as azurerm or azurerm.governance")
	}
	return Ref{Name: parts[1], Alias: parts[2], Index: parts[3]}, nil
}

// Expressions calls visit with each argument's expression in the file, at any depth. In JSON, which does not tell a
// block from an object, it is called with each string.
func (f File) Expressions(visit func(hcl.Expression)) {
	if body, isNative := f.Body.(*hclsyntax.Body); isNative {
		_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
			if attribute, is := node.(*hclsyntax.Attribute); is {
				visit(attribute.Expr)
			}
			return nil
		})
		return
	}
	attributes, _ := f.Body.JustAttributes() // It complains only of a block type that is given twice.
	for _, attribute := range attributes {
		visitLeaves(attribute.Expr, visit)
	}
}

func visitLeaves(expr hcl.Expression, visit func(hcl.Expression)) {
	children, _ := hcl.ExprList(expr)
	pairs, _ := hcl.ExprMap(expr)
	for _, pair := range pairs {
		children = append(children, pair.Value)
	}
	if len(children) == 0 {
		visit(expr)
	}
	for _, child := range children {
		visitLeaves(child, visit)
	}
}
