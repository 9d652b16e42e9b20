package template

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// checkIndex checks a key where HCL reads it as a number. In a map, "12e45678" is a key like any other.
func (m *meter) checkIndex(collection cty.Type, key cty.Value) {
	if collection.IsListType() || collection.IsTupleType() {
		m.checkAsNumber(key)
	}
}

// indexedCollection is the c of c[key]. It leaves its type with the meter for the key, which HCL evaluates next.
type indexedCollection struct {
	*hclsyntax.ParenthesesExpr
	meter *meter
}

func (e indexedCollection) Value(scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diagnostics := e.Expression.Value(scope)
	e.meter.indexed = value.Type()
	return value, diagnostics
}

// literalIndex is the ["key"] of c["key"], which HCL applies with no expression to meter.
type literalIndex struct {
	hcl.TraverseIndex
	meter *meter
}

func (i literalIndex) TraversalStep(collection cty.Value) (cty.Value, hcl.Diagnostics) {
	if i.meter.checkIndex(collection.Type(), i.Key); i.meter.err != nil {
		return cty.DynamicVal, nil
	}
	return i.TraverseIndex.TraversalStep(collection)
}

func (m *meter) wrapIndexes(traversal hcl.Traversal) {
	for i, step := range traversal {
		if index, ok := step.(hcl.TraverseIndex); ok {
			traversal[i] = literalIndex{index, m}
		}
	}
}
