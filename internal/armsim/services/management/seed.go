package management

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// Group is a management group as it really is.
type Group struct {
	Name, DisplayName string
	Parent            string   // empty for the root
	Groups            []string // the names of its children, sorted
	Subscriptions     []string // the GUIDs of its own subscriptions, sorted
}

// Group finds a management group by name or ID.
func (s *Hierarchy) Group(name string) (Group, bool) {
	defer s.tenant.Lock()()
	g := s.tenant.Groups.Get(arm.LastSegment(name))
	if g == nil {
		return Group{}, false
	}
	return s.describeGroup(g), true
}

// Groups lists every management group but the root, by name.
func (s *Hierarchy) Groups() []Group {
	defer s.tenant.Lock()()
	return lists.Map(lists.Filter(s.tenant.Groups.All(), func(g *arm.Group) bool { return g.Parent != "" }), s.describeGroup)
}

func (s *Hierarchy) describeGroup(g *arm.Group) Group {
	return Group{
		Name: g.Name, DisplayName: g.DisplayName, Parent: g.Parent,
		Groups:        lists.Map(s.tenant.Groups.In(g.Key()), func(child *arm.Group) string { return child.Name }),
		Subscriptions: lists.Map(s.tenant.Subscriptions.In(g.Key()), (*arm.Subscription).Key),
	}
}

// AddGroup adds a management group, or moves an existing one, with no checks. An empty parent is the root.
func (s *Hierarchy) AddGroup(name, parent string) {
	defer s.tenant.Lock()()
	if name == "" {
		panic("armsim: a management group needs a name") // It would become the root's parent.
	}
	g := arm.Group{Name: name, DisplayName: name}
	if existing := s.tenant.Groups.Get(name); existing != nil {
		g = *existing
	}
	g.Parent = s.mustGroup(parent).Name
	if slices.Contains(s.tenant.PathTo(g.Parent), s.tenant.Groups.Get(name)) {
		panic(fmt.Sprintf("armsim: management group %q cannot go under itself", name))
	}
	s.tenant.TouchGroup(g)
}

// RenameGroup changes a management group's display name.
func (s *Hierarchy) RenameGroup(name, displayName string) {
	defer s.tenant.Lock()()
	g := *s.mustGroup(name)
	g.DisplayName = displayName
	s.tenant.TouchGroup(g)
}

// RemoveGroup deletes a management group, with its role assignments and policy objects. Its children go to its parent.
func (s *Hierarchy) RemoveGroup(name string) {
	defer s.tenant.Lock()()
	g := s.mustGroup(name)
	if g.Parent == "" {
		panic("armsim: the root group cannot be removed")
	}
	for _, child := range s.tenant.Groups.In(g.Key()) {
		moved := *child
		moved.Parent = g.Parent
		s.tenant.TouchGroup(moved)
	}
	for _, sub := range s.tenant.Subscriptions.In(g.Key()) {
		s.tenant.Place(*sub, g.Parent, nil)
	}
	s.tenant.RemoveGroup(g, nil)
}

// SetDefaultGroup names the group that receives detached subscriptions and new groups.
func (s *Hierarchy) SetDefaultGroup(name string) {
	defer s.tenant.Lock()()
	next := s.tenant.CurrentSettings()
	next.DefaultGroup = s.mustGroup(name).Name
	s.tenant.Settings.Put(&next, nil)
}

// HierarchySettings gives the default group, and whether creating a group takes a right at the root.
func (s *Hierarchy) HierarchySettings() (defaultGroup string, requireAuthorization bool) {
	defer s.tenant.Lock()()
	return s.tenant.DefaultGroup(), s.tenant.CurrentSettings().RequireAuthorization
}

// Place puts a subscription, which it adds if new, in a group, with no checks. An empty group is the root.
func (s *Hierarchy) Place(subscription, group string) {
	defer s.tenant.Lock()()
	sub := arm.NewSubscription(arm.LastSegment(subscription))
	s.tenant.Place(*cmp.Or(s.tenant.Subscriptions.Get(sub.GUID), &sub), s.mustGroup(group).Name, nil)
}

// HideSubscription makes requests about a subscription find none for that long, as just after its creation.
func (s *Hierarchy) HideSubscription(subscription string, duration time.Duration) {
	defer s.tenant.Lock()()
	s.tenant.UnknownUntil[s.mustSubscription(subscription).Scope().Key] = time.Now().Add(duration)
}

// SetSubscriptionState sets a state such as "Disabled". Any but "Active" makes the subscription read-only.
func (s *Hierarchy) SetSubscriptionState(subscription, state string) {
	defer s.tenant.Lock()()
	sub := *s.mustSubscription(subscription)
	sub.State = state
	s.tenant.Subscriptions.Put(&sub, nil)
}

// RemoveSubscription deletes a subscription and all in it.
func (s *Hierarchy) RemoveSubscription(subscription string) {
	defer s.tenant.Lock()()
	sub := s.mustSubscription(subscription)
	s.tenant.ClearScope(sub.Scope())
	s.tenant.Subscriptions.Remove(sub.Key(), nil)
}

// TransferSubscription gives a subscription to another tenant. It leaves the hierarchy, and calls on it get a 401.
func (s *Hierarchy) TransferSubscription(subscription string) {
	s.RemoveSubscription(subscription)
	defer s.tenant.Lock()()
	s.tenant.Transferred[arm.Fold(arm.LastSegment(subscription))] = true
}

// RemoveScope deletes a resource group or resource, with its role assignments and policy assignments. Requests there
// then get a 404.
func (s *Hierarchy) RemoveScope(id string) {
	defer s.tenant.Lock()()
	gone := arm.ParseScope(id)
	s.tenant.ClearScope(gone)
	s.tenant.Removed[gone.Key] = gone
}

// RestoreScope creates, empty, what RemoveScope deleted or SetResources left out.
func (s *Hierarchy) RestoreScope(id string) {
	defer s.tenant.Lock()()
	delete(s.tenant.Removed, arm.ParseScope(id).Key)
	if s.tenant.Resources != nil {
		s.addResource(id)
	}
}

// SetResources makes these the only resource groups and resources, with the resource groups that hold them and any
// child of a resource. Requests at the others get a 404.
func (s *Hierarchy) SetResources(ids ...string) {
	defer s.tenant.Lock()()
	s.tenant.Resources = map[string]bool{}
	for _, id := range ids {
		s.addResource(id)
	}
}

func (s *Hierarchy) addResource(id string) {
	for _, tracked := range arm.ParseScope(id).Tracked() {
		s.tenant.Resources[tracked.Key] = true
	}
}

// ParentOf names the group that holds a subscription or group: TenantID for the root, and empty if there is none.
func (s *Hierarchy) ParentOf(subscriptionOrGroup string) string {
	defer s.tenant.Lock()()
	name := arm.LastSegment(subscriptionOrGroup)
	return cmp.Or(s.tenant.ParentOf(arm.SubscriptionScope(name).Key), s.tenant.ParentOf(arm.GroupScope(name).Key))
}

// Visited names every group that a subscription has entered since ResetLog, in order, by Place too.
func (s *Hierarchy) Visited(subscription string) []string {
	defer s.tenant.Lock()()
	return slices.Clone(s.tenant.Visits[arm.Fold(arm.LastSegment(subscription))])
}

func (s *Hierarchy) mustGroup(name string) *arm.Group {
	g := s.tenant.Groups.Get(cmp.Or(arm.LastSegment(name), arm.TenantID))
	if g == nil {
		panic(fmt.Sprintf("armsim: there is no management group %q", name))
	}
	return g
}

func (s *Hierarchy) mustSubscription(guid string) *arm.Subscription {
	sub := s.tenant.Subscriptions.Get(arm.LastSegment(guid))
	if sub == nil {
		panic(fmt.Sprintf("armsim: there is no subscription %q", guid))
	}
	return sub
}
