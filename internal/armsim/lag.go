package armsim

import "time"

func (c *call) startLag() lag {
	if c.behaviour.ReadLag == 0 {
		return lag{since: c.now}
	}
	c.laggingWrites++
	return lag{since: c.now, length: c.behaviour.ReadLag, staleNext: c.laggingWrites%2 == 0}
}

func (c *call) seesStale(l *lag) bool {
	b := c.behaviour
	if c.noCache || c.now.Sub(l.since) >= min(l.length, b.ReadLag) {
		return false
	}
	if stale, decided := c.staleAt[l]; decided {
		return stale
	}
	stale := true
	if b.RandomFaults.StaleRead > 0 {
		stale = c.chance(b.RandomFaults.StaleRead)
	} else if b.FlappingReads {
		stale, l.staleNext = l.staleNext, !l.staleNext
	}
	if c.staleAt == nil {
		c.staleAt = map[*lag]bool{}
	}
	c.staleAt[l] = stale
	return stale
}

func (c *call) listsStale(l *lag) bool {
	return c.cachedListing && c.now.Sub(l.since) < c.behaviour.ListingCacheTime || c.seesStale(l)
}

// denies reports whether a new group, subscription or principal is still unknown.
func (c *call) denies(key string) bool { return !c.outOfBand && c.now.Before(c.denials[key]) }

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
