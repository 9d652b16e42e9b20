package template

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// use is what an expression does with an operand, where that costs more than the operand's size.
type use int

const (
	asValue use = iota
	asNumber
	asLoopCollection
	asIndex
	asFirstArgument
	asBranch // Converted to the type of the other branch.
)

// metered is an operand that reports to the meter. Once a limit is passed it is unknown, so the rendering winds down.
type metered struct {
	*hclsyntax.ParenthesesExpr // It lets HCL's walker reach the operand itself.
	meter                      *meter
	use                        use
}

func (e metered) Value(scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	m := e.meter
	if m.err != nil {
		return cty.DynamicVal, nil
	}
	indexed := m.indexed // Evaluating an index may index something else.
	value, diagnostics := e.Expression.Value(scope)
	s := m.measure(value)
	if len(diagnostics) > 0 { // Only the first is shown, and a loop would collect one for each step.
		diagnostics = diagnostics[:1]
		s.bytes += len(diagnostics[0].Detail)
	}
	m.spend(operandWork + s.work)
	if !e.isOnlyRead() {
		m.build(s.values-1, s.bytes) // The value itself counts in whatever comes to hold it.
	}
	switch {
	case e.use == asNumber:
		m.checkAsNumber(value)
	case e.use == asIndex:
		m.checkIndex(indexed, value)
	case e.use == asBranch:
		m.spendOnConversion(s)
	case e.use == asLoopCollection && isPresent(value) && value.CanIterateElements():
		m.steps += value.LengthInt()
		m.failIf(m.steps > maxLoopSteps, errTooManySteps)
	}
	if m.err == nil {
		return value, diagnostics
	}
	if m.at == nil {
		m.at = &e.SrcRange
	}
	return cty.DynamicVal, nil
}

// isOnlyRead reports whether the operand takes no memory, as the variable does in lookup(variable, key).
func (e metered) isOnlyRead() bool {
	_, isVariable := e.Expression.(*hclsyntax.ScopeTraversalExpr)
	return isVariable && (e.use == asFirstArgument || e.use == asLoopCollection)
}

// attach returns the expression with every operand metered, except a collection from which one element is picked.
func (m *meter) attach(root hclsyntax.Expression) hclsyntax.Expression {
	m.wrap(&root, asValue)
	_ = hclsyntax.VisitAll(root, func(n hclsyntax.Node) hcl.Diagnostics { // The visitor reports nothing.
		m.wrapOperands(n)
		return nil
	})
	return root
}

func (m *meter) wrap(e *hclsyntax.Expression, u use) {
	if *e != nil {
		*e = metered{parenthesize(*e), m, u}
	}
}

func parenthesize(e hclsyntax.Expression) *hclsyntax.ParenthesesExpr {
	return &hclsyntax.ParenthesesExpr{Expression: e, SrcRange: e.Range()}
}

func (m *meter) wrapAll(operands []hclsyntax.Expression) {
	for i := range operands {
		m.wrap(&operands[i], asValue)
	}
}

func (m *meter) wrapOperands(n hclsyntax.Node) {
	switch n := n.(type) {
	case *hclsyntax.TemplateExpr:
		m.wrapAll(n.Parts)
	case *hclsyntax.TupleConsExpr:
		m.wrapAll(n.Exprs)
	case *hclsyntax.FunctionCallExpr:
		if len(n.Args) > 0 {
			m.wrap(&n.Args[0], asFirstArgument)
			m.wrapAll(n.Args[1:])
		}
	case *hclsyntax.ObjectConsExpr:
		for i := range n.Items {
			m.wrap(&n.Items[i].KeyExpr, asValue)
			m.wrap(&n.Items[i].ValueExpr, asValue)
		}
	case *hclsyntax.ForExpr:
		m.wrap(&n.CollExpr, asLoopCollection)
		m.wrap(&n.KeyExpr, asValue)
		m.wrap(&n.ValExpr, asValue)
		m.wrap(&n.CondExpr, asValue)
	case *hclsyntax.SplatExpr:
		m.wrap(&n.Source, asValue)
		m.wrap(&n.Each, asValue)
	case *hclsyntax.ConditionalExpr:
		m.wrap(&n.Condition, asValue)
		m.wrap(&n.TrueResult, asBranch)
		m.wrap(&n.FalseResult, asBranch)
	case *hclsyntax.BinaryOpExpr:
		m.wrap(&n.LHS, operandOf(n.Op))
		m.wrap(&n.RHS, operandOf(n.Op))
	case *hclsyntax.UnaryOpExpr:
		m.wrap(&n.Val, operandOf(n.Op))
	case *hclsyntax.IndexExpr:
		n.Collection = indexedCollection{parenthesize(n.Collection), m}
		m.wrap(&n.Key, asIndex)
	case *hclsyntax.ScopeTraversalExpr:
		m.wrapIndexes(n.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		m.wrapIndexes(n.Traversal)
	}
}

func operandOf(operator *hclsyntax.Operation) use {
	if operator.Impl.Params()[0].Type == cty.Number {
		return asNumber
	}
	return asValue
}
