package armsim

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Group is a management group as it really is.
type Group struct {
	Name, DisplayName string
	Parent            string   // empty for the root
	Groups            []string // the names of its children, sorted
	Subscriptions     []string // the GUIDs of its own subscriptions, sorted
}

// Group finds a management group by name or ID.
func (t *Tenant) Group(name string) (Group, bool) {
	defer t.lock()()
	g := t.store.groups.get(lastSegment(name))
	if g == nil {
		return Group{}, false
	}
	return t.store.describeGroup(g), true
}

// Groups lists every management group but the root, by name.
func (t *Tenant) Groups() []Group {
	defer t.lock()()
	return mapped(filter(t.store.groups.all(), func(g *group) bool { return g.parent != "" }), t.store.describeGroup)
}

func (s *store) describeGroup(g *group) Group {
	return Group{
		Name: g.name, DisplayName: g.displayName, Parent: g.parent,
		Groups:        mapped(s.groups.in(g.key()), func(child *group) string { return child.name }),
		Subscriptions: mapped(s.subscriptions.in(g.key()), (*subscription).key),
	}
}

// AddGroup adds a management group, or moves an existing one, with no checks. An empty parent is the root.
func (t *Tenant) AddGroup(name, parent string) {
	defer t.lock()()
	if name == "" {
		panic("armsim: a management group needs a name") // It would become the root's parent.
	}
	g := group{name: name, displayName: name}
	if existing := t.store.groups.get(name); existing != nil {
		g = *existing
	}
	g.parent = t.store.mustGroup(parent).name
	if slices.Contains(t.store.pathTo(g.parent), t.store.groups.get(name)) {
		panic(fmt.Sprintf("armsim: management group %q cannot go under itself", name))
	}
	t.store.touchGroup(g)
}

// RenameGroup changes a management group's display name.
func (t *Tenant) RenameGroup(name, displayName string) {
	defer t.lock()()
	g := *t.store.mustGroup(name)
	g.displayName = displayName
	t.store.touchGroup(g)
}

func (s *store) touchGroup(g group) {
	g.version, g.updated, g.updatedBy = g.version+1, time.Now(), OtherCallerID
	s.groups.put(&g, nil)
}

// RemoveGroup deletes a management group, with its grants and policy objects. Its children go to its parent.
func (t *Tenant) RemoveGroup(name string) {
	defer t.lock()()
	s := t.store
	g := s.mustGroup(name)
	if g.parent == "" {
		panic("armsim: the root group cannot be removed")
	}
	for _, child := range s.groups.in(g.key()) {
		moved := *child
		moved.parent = g.parent
		s.touchGroup(moved)
	}
	for _, sub := range s.subscriptions.in(g.key()) {
		s.place(*sub, g.parent, nil)
	}
	s.removeGroup(g, nil)
}

// SetDefaultGroup names the group that receives detached subscriptions and new groups.
func (t *Tenant) SetDefaultGroup(name string) {
	defer t.lock()()
	next := *cmp.Or(t.store.settings, &settings{})
	next.defaultGroup = t.store.mustGroup(name).name
	t.store.settings = &next
}

// Place puts a subscription, which it adds if new, in a group, with no checks. An empty group is the root.
func (t *Tenant) Place(subscription, group string) {
	defer t.lock()()
	sub := newSubscription(lastSegment(subscription))
	t.store.place(*cmp.Or(t.store.subscriptions.get(sub.guid), &sub), t.store.mustGroup(group).name, nil)
}

// HideSubscription makes requests about a subscription find none for that long, as just after its creation.
func (t *Tenant) HideSubscription(subscription string, duration time.Duration) {
	defer t.lock()()
	t.store.denials[t.store.mustSubscription(subscription).scope().key] = time.Now().Add(duration)
}

// SetSubscriptionState sets a state such as "Disabled". Any but "Active" makes the subscription read-only.
func (t *Tenant) SetSubscriptionState(subscription, state string) {
	defer t.lock()()
	sub := *t.store.mustSubscription(subscription)
	sub.state = state
	t.store.subscriptions.put(&sub, nil)
}

// RemoveSubscription deletes a subscription and all in it.
func (t *Tenant) RemoveSubscription(subscription string) {
	defer t.lock()()
	sub := t.store.mustSubscription(subscription)
	t.store.clearScope(sub.scope())
	t.store.subscriptions.remove(sub.key(), nil)
}

// RemoveScope deletes a resource group or resource, with its grants and policy assignments. Requests there then get a 404.
func (t *Tenant) RemoveScope(id string) {
	defer t.lock()()
	gone := parseScope(id)
	t.store.clearScope(gone)
	t.store.removed[gone.key] = gone
}

// RestoreScope brings back, empty, what RemoveScope deleted.
func (t *Tenant) RestoreScope(id string) {
	defer t.lock()()
	delete(t.store.removed, parseScope(id).key)
}

// ParentOf names the group that holds a subscription or group: TenantID for the root, and empty if there is none.
func (t *Tenant) ParentOf(subscriptionOrGroup string) string {
	defer t.lock()()
	name := lastSegment(subscriptionOrGroup)
	return cmp.Or(t.store.parentOf(subscriptionScope(name).key), t.store.parentOf(groupScope(name).key))
}

// Visited names every group that a subscription has entered since ResetLog, in order, by Place too.
func (t *Tenant) Visited(subscription string) []string {
	defer t.lock()()
	return slices.Clone(t.store.visits[fold(lastSegment(subscription))])
}

// The custom role and its grant that SeedFoundingCase adds.
const (
	FoundingRole           = "f00d0000-0000-4000-8000-000000000006"
	FoundingRoleName       = "Operator of A"
	FoundingRoleAssignment = "f00d0000-0000-4000-8000-000000000007"
)

// SeedFoundingCase sets up a move that is legal only if it is direct. A holds A1 and A2, DefaultSubscription is in A1,
// and PrincipalID has a custom role there that is assignable only at A.
func (t *Tenant) SeedFoundingCase() {
	t.AddGroup("A", "")
	t.AddGroup("A1", "A")
	t.AddGroup("A2", "A")
	t.Place(DefaultSubscription, "A1")
	t.AddRole(Role{
		ID: FoundingRole, Name: FoundingRoleName, AssignableScopes: []string{GroupID("A")},
		Permissions: []Permission{{Actions: []string{"*/read"}}},
	})
	t.AddRoleAssignment(RoleAssignment{Name: FoundingRoleAssignment, Scope: SubscriptionID(DefaultSubscription), RoleID: FoundingRole, PrincipalID: PrincipalID})
}

func (s *store) mustGroup(name string) *group {
	g := s.groups.get(cmp.Or(lastSegment(name), TenantID))
	if g == nil {
		panic(fmt.Sprintf("armsim: there is no management group %q", name))
	}
	return g
}

func (s *store) mustSubscription(guid string) *subscription {
	sub := s.subscriptions.get(lastSegment(guid))
	if sub == nil {
		panic(fmt.Sprintf("armsim: there is no subscription %q", guid))
	}
	return sub
}
