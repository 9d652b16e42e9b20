package arm

import (
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// Scoped is a row that lives at a scope, and is indexed by AtScope and InNode.
type Scoped interface {
	Row
	At() Scope
}

// AtScope names the index of the rows that live at exactly the scope with that key.
func AtScope(key string) string { return "at " + key }

// InNode names the index of the rows that live at a management group, or at or in a subscription.
func InNode(node string) string { return "in " + node }

// AtAndAbove lists the rows at the request's scope and those that it inherits, the highest first.
func AtAndAbove[R Row](c *Call, t *Table[R]) []R {
	var rows []R
	for _, key := range slices.Backward(Lineage(c.Scope, c.CachedParent)) {
		rows = append(rows, t.SeenIn(AtScope(key), c)...)
	}
	return rows
}

// Beneath lists the rows strictly below the request's scope.
func Beneath[R Scoped](c *Call, t *Table[R]) []R {
	nodes := c.NodesIn(c.Scope)
	if c.Scope.Key == "/" {
		nodes = append(nodes, c.NodesIn(GroupScope(TenantID))...)
	}
	var rows []R
	for _, node := range nodes {
		rows = append(rows, lists.Filter(t.SeenIn(InNode(node), c), func(r R) bool {
			return r.At().Key != c.Scope.Key && (c.Scope.Group != "" || c.Scope.Contains(r.At()))
		})...)
	}
	return rows
}
