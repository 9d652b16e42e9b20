package arm

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

const (
	DeepestLevel = 6
	ActiveState  = "Active"
)

// Group is a management group.
type Group struct {
	Name, DisplayName string
	Parent            string // empty for the root
	Version           int
	Updated           time.Time
	UpdatedBy         string
}

func (g *Group) Key() string { return Fold(g.Name) }

func (g *Group) Indexes() []string { return []string{Everything, Fold(g.Parent)} }

func (g *Group) Scope() Scope { return GroupScope(g.Name) }

// Subscription always has a parent.
type Subscription struct {
	GUID, DisplayName, State string
	Parent                   string
	Moved                    time.Time // by the last request that moved it
}

func (s *Subscription) Key() string { return s.GUID }

func (s *Subscription) Indexes() []string { return []string{Everything, Fold(s.Parent)} }

func (s *Subscription) Scope() Scope { return SubscriptionScope(s.GUID) }

func NewSubscription(guid string) Subscription {
	prefix, _, _ := strings.Cut(guid, "-")
	return Subscription{GUID: Fold(guid), DisplayName: "Subscription " + prefix, State: ActiveState}
}

// Settings are the tenant's hierarchy settings.
type Settings struct {
	DefaultGroup         string
	RequireAuthorization bool
}

// SettingsName is the key of the tenant's one row of settings, which is missing until it is written.
const SettingsName = "default"

func (*Settings) Key() string { return SettingsName }

func (*Settings) Indexes() []string { return nil }

// CurrentSettings are empty until they are written.
func (t *Tenant) CurrentSettings() Settings {
	return *cmp.Or(t.Settings.Get(SettingsName), &Settings{})
}

// DefaultGroup is where new groups and detached subscriptions go.
func (t *Tenant) DefaultGroup() string {
	if g := t.Groups.Get(t.CurrentSettings().DefaultGroup); g != nil {
		return g.Name
	}
	return TenantID
}

// ParentOf names the group above a node, given by its key. It is empty for the root and for what does not exist.
func (t *Tenant) ParentOf(node string) string {
	if guid, isSubscription := strings.CutPrefix(node, "/subscriptions/"); isSubscription {
		if sub := t.Subscriptions.Get(guid); sub != nil {
			return sub.Parent
		}
	} else if g := t.Groups.Get(LastSegment(node)); g != nil {
		return g.Parent
	}
	return ""
}

// AfterMove is ParentOf as it would be with one node under a new parent.
func (t *Tenant) AfterMove(moved Scope, parent string) func(string) string {
	return func(node string) string {
		if node == moved.Key {
			return parent
		}
		return t.ParentOf(node)
	}
}

// PathTo lists the named group and those above it, nearest first.
func (t *Tenant) PathTo(name string) []*Group {
	var path []*Group
	for g := t.Groups.Get(name); g != nil; g = t.Groups.Get(g.Parent) {
		path = append(path, g)
	}
	return path
}

// Place stores a subscription under a parent, and records the visit if that is a move.
func (t *Tenant) Place(sub Subscription, parent string, writer Observer) {
	if sub.Parent != parent {
		t.Visits[sub.GUID] = append(t.Visits[sub.GUID], parent)
	}
	sub.Parent = parent
	t.Subscriptions.Put(&sub, writer)
}

func (t *Tenant) ChildCount(g *Group) int {
	return t.Groups.Count(g.Key()) + t.Subscriptions.Count(g.Key())
}

// Descendants lists all below a group, parents before their children.
func (t *Tenant) Descendants(top *Group, reader Observer) (groups []*Group, subscriptions []*Subscription) {
	groups = []*Group{top}
	for i := 0; i < len(groups); i++ {
		// A stale view can hold a cycle, which only the starting point can be part of.
		groups = append(groups, lists.Filter(t.Groups.SeenIn(groups[i].Key(), reader), func(g *Group) bool { return g.Key() != top.Key() })...)
		subscriptions = append(subscriptions, t.Subscriptions.SeenIn(groups[i].Key(), reader)...)
	}
	return groups[1:], subscriptions
}

// NodesIn lists the key of a scope's node, and for a group those of all below it.
func (t *Tenant) NodesIn(top Scope) []string {
	nodes := []string{top.Node()}
	if g := t.Groups.Get(top.Group); g != nil {
		groups, subscriptions := t.Descendants(g, nil)
		nodes = append(nodes, lists.Map(groups, func(g *Group) string { return g.Scope().Key })...)
		nodes = append(nodes, lists.Map(subscriptions, func(sub *Subscription) string { return SubscriptionID(sub.GUID) })...)
	}
	return nodes
}

// Height counts the levels of groups from g down, g included.
func (t *Tenant) Height(g *Group) int {
	below := 0
	for _, child := range t.Groups.In(g.Key()) {
		below = max(below, t.Height(child))
	}
	return below + 1
}

// RemoveGroup deletes a group with what every service keeps at it.
func (t *Tenant) RemoveGroup(g *Group, writer Observer) {
	t.ClearScope(g.Scope())
	t.Groups.Remove(g.Key(), writer)
}

// Lineage lists the keys of a scope and all that is above it, nearest first and "/" last.
func Lineage(s Scope, parentOf func(node string) string) []string {
	var keys []string
	for key := s.Key; key != s.Node() && key != ""; key = key[:strings.LastIndex(key, "/")] {
		keys = append(keys, key)
	}
	for node := s.Node(); node != "/"; {
		keys = append(keys, node)
		parent := parentOf(node)
		node = Fold(GroupID(parent))
		if parent == "" || slices.Contains(keys, node) { // A cached hierarchy can hold a cycle.
			break
		}
	}
	return append(keys, "/")
}

// AddMissingNodes puts the group or subscription that holds each scope under the root, unless the tenant has it.
func (t *Tenant) AddMissingNodes(scopes ...string) {
	defer t.Lock()()
	for _, at := range lists.Map(scopes, ParseScope) {
		switch name := LastSegment(at.Text); {
		case at.Group != "" && t.Groups.Get(name) == nil:
			t.TouchGroup(Group{Name: name, DisplayName: name, Parent: TenantID})
		case at.Subscription != "" && t.Subscriptions.Get(at.Subscription) == nil:
			t.Place(NewSubscription(at.Subscription), TenantID, nil)
		}
	}
}

// TouchGroup stores a group as changed out of band.
func (t *Tenant) TouchGroup(g Group) {
	g.Version, g.Updated, g.UpdatedBy = g.Version+1, time.Now(), OtherCallerID
	t.Groups.Put(&g, nil)
}
