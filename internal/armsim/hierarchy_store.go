package armsim

import (
	"strings"
	"time"
)

const (
	deepestLevel = 6
	activeState  = "Active"
)

type group struct {
	name, displayName string
	parent            string // empty for the root
	version           int
	updated           time.Time
	updatedBy         string
}

func (g *group) key() string       { return fold(g.name) }
func (g *group) indexes() []string { return []string{everything, fold(g.parent)} }
func (g *group) scope() scope      { return groupScope(g.name) }

type subscription struct {
	guid, displayName, state string
	parent                   string
	moved                    time.Time // by the last request that moved it
}

func (s *subscription) key() string       { return s.guid }
func (s *subscription) indexes() []string { return []string{fold(s.parent)} }
func (s *subscription) scope() scope      { return subscriptionScope(s.guid) }

func newSubscription(guid string) subscription {
	prefix, _, _ := strings.Cut(guid, "-")
	return subscription{guid: fold(guid), displayName: "Subscription " + prefix, state: activeState}
}

type settings struct {
	defaultGroup         string
	requireAuthorization bool
}

// defaultGroup is where new groups and detached subscriptions go.
func (s *store) defaultGroup() string {
	if s.settings != nil {
		if g := s.groups.get(s.settings.defaultGroup); g != nil {
			return g.name
		}
	}
	return TenantID
}

// parentOf names the group above a node, given by its key. It is empty for the root and for what does not exist.
func (s *store) parentOf(node string) string {
	if guid, isSubscription := strings.CutPrefix(node, "/subscriptions/"); isSubscription {
		if sub := s.subscriptions.get(guid); sub != nil {
			return sub.parent
		}
	} else if g := s.groups.get(lastSegment(node)); g != nil {
		return g.parent
	}
	return ""
}

// afterMove is parentOf as it would be with one node under a new parent.
func (s *store) afterMove(moved scope, parent string) func(string) string {
	return func(node string) string {
		if node == moved.key {
			return parent
		}
		return s.parentOf(node)
	}
}

// pathTo lists the named group and those above it, nearest first.
func (s *store) pathTo(name string) []*group {
	var path []*group
	for g := s.groups.get(name); g != nil; g = s.groups.get(g.parent) {
		path = append(path, g)
	}
	return path
}

func (s *store) place(sub subscription, parent string, writer observer) {
	if sub.parent != parent {
		s.visits[sub.guid] = append(s.visits[sub.guid], parent)
	}
	sub.parent = parent
	s.subscriptions.put(&sub, writer)
}

func (s *store) childCount(g *group) int {
	return s.groups.count(g.key()) + s.subscriptions.count(g.key())
}

// descendants lists all below a group, parents before their children.
func (s *store) descendants(top *group, reader observer) (groups []*group, subscriptions []*subscription) {
	groups = []*group{top}
	for i := 0; i < len(groups); i++ {
		// A stale view can hold a cycle, which only the starting point can be part of.
		groups = append(groups, filter(s.groups.seenIn(groups[i].key(), reader), func(g *group) bool { return g.key() != top.key() })...)
		subscriptions = append(subscriptions, s.subscriptions.seenIn(groups[i].key(), reader)...)
	}
	return groups[1:], subscriptions
}

// nodesIn lists the key of a scope's node, and for a group those of all below it.
func (s *store) nodesIn(top scope) []string {
	nodes := []string{top.node()}
	if g := s.groups.get(top.group); g != nil {
		groups, subscriptions := s.descendants(g, nil)
		nodes = append(nodes, mapped(groups, func(g *group) string { return g.scope().key })...)
		nodes = append(nodes, mapped(subscriptions, func(sub *subscription) string { return SubscriptionID(sub.guid) })...)
	}
	return nodes
}

// height counts the levels of groups from g down, g included.
func (s *store) height(g *group) int {
	below := 0
	for _, child := range s.groups.in(g.key()) {
		below = max(below, s.height(child))
	}
	return below + 1
}

func (s *store) removeGroup(g *group, writer observer) {
	s.clearScope(g.scope())
	s.groups.remove(g.key(), writer)
}
