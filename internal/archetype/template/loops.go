package template

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// maxLoopSteps bounds a rendering while it runs, since its size is known only once it ends.
const maxLoopSteps = 100_000

var errTooManySteps = fmt.Errorf("its loops take more than %d steps", maxLoopSteps)

// countLoopSteps makes every loop of the template add to steps.
func (t *Template) countLoopSteps(steps *int) {
	_ = hclsyntax.VisitAll(t.expression, func(n hclsyntax.Node) hcl.Diagnostics { // The visitor reports nothing.
		if loop, ok := n.(*hclsyntax.ForExpr); ok {
			loop.CollExpr = countedCollection{&hclsyntax.ParenthesesExpr{Expression: loop.CollExpr, SrcRange: loop.CollExpr.Range()}, steps}
		}
		return nil
	})
}

// countedCollection is what a loop runs over. Past the limit it is empty, so that the rendering winds down.
type countedCollection struct {
	hclsyntax.Expression
	steps *int
}

func (c countedCollection) Value(scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if *c.steps > maxLoopSteps {
		return cty.EmptyTupleVal, nil
	}
	value, diagnostics := c.Expression.Value(scope)
	if value.IsKnown() && !value.IsNull() && value.CanIterateElements() {
		*c.steps += value.LengthInt()
	}
	return value, diagnostics
}
