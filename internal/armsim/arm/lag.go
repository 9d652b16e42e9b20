package arm

import "time"

func (c *Call) startLag() lag {
	if c.Behaviour.ReadLag == 0 {
		return lag{since: c.Now}
	}
	c.laggingWrites++
	return lag{since: c.Now, length: c.Behaviour.ReadLag, staleNext: c.laggingWrites%2 == 0}
}

func (c *Call) seesStale(l *lag) bool {
	b := c.Behaviour
	if c.noCache || c.Now.Sub(l.since) >= min(l.length, b.ReadLag) {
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

func (c *Call) listsStale(l *lag) bool {
	return c.cachedListing && c.Now.Sub(l.since) < c.Behaviour.ListingCacheTime || c.seesStale(l)
}

// IsUnknown reports whether a new group, subscription or principal is still unknown.
func (c *Call) IsUnknown(key string) bool { return !c.outOfBand && c.Now.Before(c.UnknownUntil[key]) }

// change is a group's creation, or a move, that older tokens may not have seen.
type change struct {
	at     time.Time
	parent string // the group that the node left; empty for a creation
}

// NoteChange records that a node left a parent, or with an empty parent that it was created.
func (c *Call) NoteChange(node, parent string) {
	if c.Behaviour.HierarchyCacheTime > 0 {
		c.changes[node] = append(c.changes[node], change{c.Now, parent})
	}
}

// missedChange is the earliest change to a node that the caller's token has not seen.
func (c *Call) missedChange(node string) (change, bool) {
	for _, made := range c.changes[node] {
		if c.token != nil && c.token.Issued.Before(made.at) && c.Now.Sub(made.at) < c.Behaviour.HierarchyCacheTime {
			return made, true
		}
	}
	return change{}, false
}

// CachedParent is ParentOf in the hierarchy that was cached with the caller's token.
func (c *Call) CachedParent(node string) string {
	if missed, found := c.missedChange(node); found && c.Groups.Get(missed.parent) != nil {
		return missed.parent
	}
	return c.ParentOf(node)
}

// GroupIsTooNew reports whether access to a group has yet to reach this caller.
func (c *Call) GroupIsTooNew(s Scope) bool {
	missed, found := c.missedChange(s.Key)
	return c.IsUnknown(s.Key) || found && missed.parent == ""
}
