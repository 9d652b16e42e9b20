package armsim

import "slices"

// scoped is a row that lives at a scope, and is indexed by atScope and inNode.
type scoped interface {
	row
	at() scope
}

// atAndAbove lists the rows at the request's scope and those that it inherits, the highest first.
func atAndAbove[R row](c *call, t *table[R]) []R {
	var rows []R
	for _, key := range slices.Backward(lineage(c.scope, c.cachedParent)) {
		rows = append(rows, t.seenIn(atScope(key), c)...)
	}
	return rows
}

// beneath lists the rows strictly below the request's scope.
func beneath[R scoped](c *call, t *table[R]) []R {
	nodes := c.nodesIn(c.scope)
	if c.scope.key == "/" {
		nodes = append(nodes, c.nodesIn(groupScope(TenantID))...)
	}
	var rows []R
	for _, node := range nodes {
		rows = append(rows, filter(t.seenIn(inNode(node), c), func(r R) bool {
			return r.at().key != c.scope.key && (c.scope.group != "" || c.scope.contains(r.at()))
		})...)
	}
	return rows
}
