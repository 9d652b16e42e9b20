package armsim

import "time"

// randomlyStaleReads is how many reads after a write RandomFaults.StaleRead applies to.
const randomlyStaleReads = 4

func (c *call) startLag() (lag, bool) {
	b := c.behaviour
	return lag{since: c.now}, b.StaleReads > 0 || b.FlappingReads || b.RandomFaults.StaleRead > 0
}

func (c *call) seesStale(l *lag) bool {
	if c.outOfBand || c.noCache {
		return false
	}
	if stale, decided := c.staleAt[l]; decided {
		return stale
	}
	b := c.behaviour
	l.reads++
	l.over = l.over || !c.withinLagWindow(l.since) || l.reads > max(b.StaleReads+2, randomlyStaleReads)
	stale := !l.over && (l.reads <= b.StaleReads || b.FlappingReads && l.reads == b.StaleReads+2 || c.chance(b.RandomFaults.StaleRead))
	if c.staleAt == nil {
		c.staleAt = map[*lag]bool{}
	}
	c.staleAt[l] = stale
	return stale
}

func (c *call) withinLagWindow(since time.Time) bool {
	return c.behaviour.LagWindow == 0 || c.now.Sub(since) < c.behaviour.LagWindow
}

// denial is a new object that Azure does not know yet.
type denial struct {
	left  int
	since time.Time // zero if only the count ends it
}

// denies spends one of the denials that are left for a key.
func (c *call) denies(key string) bool {
	d := c.denials[key]
	if c.outOfBand || d == nil {
		return false
	}
	if d.left <= 0 || !d.since.IsZero() && !c.withinLagWindow(d.since) {
		delete(c.denials, key)
		return false
	}
	d.left--
	return true
}

// change is a group's creation, or a move, that older tokens may not have seen.
type change struct {
	at     time.Time
	parent string // the group that the node left; empty for a creation
}

func (c *call) noteChange(node, parent string) {
	if c.behaviour.HierarchyCacheTime > 0 {
		c.changes[node] = append(c.changes[node], change{c.now, parent})
	}
}

// missedChange is the earliest change to a node that the caller's token has not seen.
func (c *call) missedChange(node string) (change, bool) {
	for _, made := range c.changes[node] {
		if c.token != nil && c.token.issued.Before(made.at) && c.now.Sub(made.at) < c.behaviour.HierarchyCacheTime {
			return made, true
		}
	}
	return change{}, false
}

// cachedParent is parentOf in the hierarchy that was cached with the caller's token.
func (c *call) cachedParent(node string) string {
	if missed, found := c.missedChange(node); found && c.groups.get(missed.parent) != nil {
		return missed.parent
	}
	return c.parentOf(node)
}

// groupIsTooNew reports whether access to a group has yet to reach this caller.
func (c *call) groupIsTooNew(s scope) bool {
	missed, found := c.missedChange(s.key)
	return c.denies(s.key) || found && missed.parent == ""
}
