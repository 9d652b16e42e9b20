package adopt

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

// difference is a row of the adoption guide's table "Values that you read".
type difference struct {
	types *regexp.Regexp
	// affects is given an expression that refers to an adopted block of those types, and their addresses.
	affects func(source string, addresses []string) bool
	advice  string
}

var differences = []difference{
	{
		regexp.MustCompile(`policy_set_definition$`), reads("policy_group_names"),
		"policy_group_names is a list, where azurerm has a set. Wrap it in toset for a for_each.",
	},
	{
		regexp.MustCompile(`policy_(definition|set_definition|assignment)$`), reads("metadata"),
		"metadata has only your own keys, where azurerm adds Azure's. Read created_by, created_on, updated_by and updated_on for those.",
	},
	{
		regexp.MustCompile(``), comparesSpelling,
		"JSON, IDs and names are as you first wrote them, where azurerm has Azure's spelling. Compare JSON after jsondecode, and IDs after lower.",
	},
}

func reads(attribute string) func(string, []string) bool {
	pattern := regexp.MustCompile(`(\.|\[")` + attribute + `\b`)
	return func(source string, _ []string) bool { return pattern.MatchString(source) }
}

var (
	spelledAttribute = regexp.MustCompile(`\.((\w+_)?id|name|scope|metadata|parameters|parameter_values|policy_rule)$`)
	noValue          = regexp.MustCompile(`^(null|"")$`)
)

// comparesSpelling finds an == or != on such an attribute itself, with no function around it.
func comparesSpelling(source string, addresses []string) (found bool) {
	content := []byte(source + "\n")
	parsed, diags := hclsyntax.ParseExpression(content, "", hcl.InitialPos)
	if diags.HasErrors() {
		return false
	}
	compares := func(operand, other hcl.Expression) bool {
		return refersTo(operand, addresses) && spelledAttribute.Match(operand.Range().SliceBytes(content)) && !noValue.Match(other.Range().SliceBytes(content))
	}
	_ = hclsyntax.VisitAll(parsed, func(node hclsyntax.Node) hcl.Diagnostics {
		if op, is := node.(*hclsyntax.BinaryOpExpr); is && (op.Op == hclsyntax.OpEqual || op.Op == hclsyntax.OpNotEqual) {
			found = found || compares(op.LHS, op.RHS) || compares(op.RHS, op.LHS)
		}
		return nil
	})
	return found
}

// noteDifferences looks at one expression at a time, so it misses a value that passes through a local or an output first.
func (p *planner) noteDifferences(root *tfconfig.Module) {
	for _, m := range root.All() {
		for _, d := range differences {
			var addresses []string
			for _, r := range p.toAdopt(m) {
				if d.types.MatchString(r.Type) {
					addresses = append(addresses, r.Address())
				}
			}
			if len(addresses) == 0 {
				continue
			}
			for _, file := range m.Files {
				for _, where := range d.findIn(file, addresses) {
					p.note("%s: %s", tfconfig.At(where), d.advice)
				}
			}
		}
	}
}

func (d difference) findIn(file tfconfig.File, addresses []string) (found []hcl.Range) {
	file.Expressions(func(expr hcl.Expression) {
		if refersTo(expr, addresses) && d.affects(file.Source(expr), addresses) {
			found = append(found, expr.Range())
		}
	})
	slices.SortFunc(found, func(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte })
	return found
}

func refersTo(expr hcl.Expression, addresses []string) bool {
	return slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		name, isAttribute := reference[min(1, len(reference)-1)].(hcl.TraverseAttr)
		return isAttribute && slices.Contains(addresses, reference.RootName()+"."+name.Name)
	})
}
