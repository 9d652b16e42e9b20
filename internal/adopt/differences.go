package adopt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
)

// difference is an attribute that reads differently under azscope. The adoption guide lists each.
type difference struct {
	// ofTypes ends the name of each type that has the attribute.
	ofTypes, attribute, advice string
}

var differences = []difference{
	{"policy_set_definition", "policy_group_names", "is a list, where azurerm has a set. Wrap it in toset() for for_each or a comparison"},
}

// noteDifferences points out each expression that names an adopted block and one of its differing attributes.
func (p *planner) noteDifferences(root *tfconfig.Module) {
	for _, m := range root.All() {
		for _, d := range differences {
			var addresses []string
			for _, r := range p.toAdopt(m) {
				if strings.HasSuffix(r.Type, d.ofTypes) {
					addresses = append(addresses, r.Address())
				}
			}
			if len(addresses) > 0 {
				p.noteDifference(m, d, addresses)
			}
		}
	}
}

func (p *planner) noteDifference(m *tfconfig.Module, d difference, addresses []string) {
	reads := regexp.MustCompile(`[."]` + d.attribute + `\b`)
	var found []hcl.Range
	for _, file := range m.Files {
		first := len(found)
		file.Expressions(func(expr hcl.Expression) {
			if reads.MatchString(file.Source(expr)) && refersTo(expr, addresses) {
				found = append(found, expr.Range())
			}
		})
		slices.SortFunc(found[first:], func(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte })
	}
	for _, where := range found {
		p.note("%s: %s %s.", tfconfig.At(where), d.attribute, d.advice)
	}
}

func refersTo(expr hcl.Expression, addresses []string) bool {
	return slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		name, isAttribute := reference[min(1, len(reference)-1)].(hcl.TraverseAttr)
		return isAttribute && slices.Contains(addresses, reference.RootName()+"."+name.Name)
	})
}
