// Package locks simulates management locks, and what they stop in every other service.
package locks

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

const (
	// LockName is the name of every lock that Lock puts on a scope.
	LockName = "do-not-delete"
	// CanNotDelete is the level of a lock that stops deletes.
	CanNotDelete = "CanNotDelete"
	// ReadOnly is the level of a lock that stops writes too.
	ReadOnly = "ReadOnly"

	lockType = "Microsoft.Authorization/locks"
)

// ManagementLock is a lock on a subscription, resource group or resource.
type ManagementLock struct {
	Scope, Name, Level, Notes string
}

// ID is the lock's resource ID.
func (l ManagementLock) ID() string {
	return arm.ParseScope(l.Scope).Child("/providers/" + lockType + "/" + l.Name)
}

type lock struct {
	ManagementLock
	scope  arm.Scope
	owners []lockOwner
}

func (l *lock) Key() string { return arm.Fold(l.ID()) }

func (l *lock) Indexes() []string { return []string{arm.InNode(l.scope.Node())} }

type lockOwner struct {
	ApplicationID string `json:"applicationId"`
}

type lockProperties struct {
	Level  string      `json:"level"`
	Notes  string      `json:"notes,omitempty"`
	Owners []lockOwner `json:"owners,omitempty"`
}

// Registry holds the tenant's locks, and changes and inspects them out of band.
type Registry struct {
	tenant *arm.Tenant
	locks  *arm.Table[*lock]
}

type call struct {
	*arm.Call
	*Registry
}

// Register adds the service to a tenant.
func Register(tenant *arm.Tenant) *Registry {
	const all = "{scope}/providers/" + lockType
	s := &Registry{tenant, arm.NewTable[*lock](tenant)}
	on := arm.Router(func(c *arm.Call) *call { return &call{c, s} })
	routes := arm.InEveryCloud("Microsoft.Authorization", "locks", "2016-09-01", "2020-05-01").Serves(
		on(http.MethodGet, all, (*call).listLocks).Listing(),
		on(http.MethodGet, all+"/{name}", (*call).getLock),
		on(http.MethodPut, all+"/{name}", (*call).putLock),
		on(http.MethodDelete, all+"/{name}", (*call).deleteLock),
	)
	tenant.Register(arm.Service{Routes: routes, Guard: s.guard, GuardMove: s.guardMove, ClearScope: s.clearScope, SeedState: s.seedState})
	return s
}

func (c *call) renderLock(l *lock) arm.Resource[lockProperties] {
	id := l.ID()
	if c.Behaviour.LockIDsRecased {
		id = strings.Replace(id, "/resourceGroups/", "/resourcegroups/", 1)
	}
	return arm.Resource[lockProperties]{ID: id, Type: lockType, Name: l.Name, Properties: lockProperties{l.Level, l.Notes, l.owners}}
}

func (c *call) requireLockScope(verb string) *arm.Reply {
	if refusal := c.Require(lockType+"/"+verb, c.Scope); refusal != nil || c.Scope.Subscription != "" {
		return refusal
	}
	return arm.Invalid("InvalidLockScope", "The scope '%s' cannot be locked. Use a subscription, a resource group or a resource.", c.Scope.Text)
}

func (c *call) lockID() string {
	return ManagementLock{Scope: c.Scope.Text, Name: c.Names["name"]}.ID()
}

func (c *call) listLocks() *arm.Reply {
	if refusal := c.requireLockScope("read"); refusal != nil {
		return refusal
	}
	return arm.Paged(c.Call, lists.Filter(c.locks.SeenIn(arm.InNode(c.Scope.Node()), c), func(l *lock) bool { return c.Scope.Contains(l.scope) }), c.renderLock)
}

func (c *call) getLock() *arm.Reply {
	if refusal := c.requireLockScope("read"); refusal != nil {
		return refusal
	}
	l := c.locks.Seen(c.lockID(), c)
	if l == nil {
		return arm.Refuse(http.StatusNotFound, "LockNotFound", "The lock '%s' could not be found.", c.Names["name"])
	}
	return arm.OK(c.renderLock(l))
}

func (c *call) putLock() *arm.Reply {
	var request struct{ Properties lockProperties }
	if refusal := cmp.Or(c.requireLockScope("write"), c.Decode(&request)); refusal != nil {
		return refusal
	}
	sent, name := request.Properties, c.Names["name"]
	level := lists.Respelled(sent.Level, CanNotDelete, ReadOnly)
	switch {
	case level != CanNotDelete && level != ReadOnly:
		return arm.Invalid("InvalidLockLevel", "The lock level '%s' is not supported. Use 'CanNotDelete' or 'ReadOnly'.", level)
	case arm.LongerThan(260, name) || strings.ContainsAny(name, `<>%&:\?/`):
		return arm.Invalid("InvalidLockName", `The lock name '%s' must have at most 260 characters, and none of <>%%&:\?/`, name)
	case arm.LongerThan(512, sent.Notes):
		return arm.Invalid("InvalidLockNotes", "The notes of the lock '%s' must not exceed 512 characters.", name)
	}
	l, status := &lock{ManagementLock{c.Scope.Text, name, level, sent.Notes}, c.Scope, sent.Owners}, http.StatusCreated
	if existing := c.locks.Get(l.Key()); existing != nil {
		l.Scope, l.Name, status = existing.Scope, existing.Name, http.StatusOK
	}
	c.locks.Put(l, c)
	return arm.Respond(status, c.renderLock(l))
}

func (c *call) deleteLock() *arm.Reply {
	if refusal := c.requireLockScope("delete"); refusal != nil {
		return refusal
	}
	l := c.locks.Get(c.lockID())
	if l == nil {
		return arm.Respond(http.StatusNoContent, nil)
	}
	c.locks.Remove(l.Key(), c)
	return arm.OK(nil)
}

func (s *Registry) guard(c *arm.Call, action string, at arm.Scope) *arm.Reply {
	if strings.HasPrefix(action, lockType) {
		return nil // Otherwise no lock could ever be removed.
	}
	return s.requireUnlocked(c, at, c.Method == http.MethodDelete)
}

func (s *Registry) guardMove(c *arm.Call, moved arm.Scope, _ string) *arm.Reply {
	if !c.Behaviour.ReadOnlyLockStopsMove {
		return nil
	}
	return s.requireUnlocked(c, moved, false)
}

// requireUnlocked counts a new lock at once, and a deleted or weakened one for as long as reads of it lag.
func (s *Registry) requireUnlocked(c *arm.Call, at arm.Scope, deletes bool) *arm.Reply {
	var locked []string
	for _, l := range append(s.locks.In(arm.InNode(at.Node())), s.locks.SeenIn(arm.InNode(at.Node()), c)...) {
		if l.scope.Contains(at) && (deletes || l.Level == ReadOnly) && !slices.Contains(locked, l.Scope) {
			locked = append(locked, l.Scope)
		}
	}
	if locked == nil {
		return nil
	}
	operation := "write"
	if deletes {
		operation = "delete"
	}
	return arm.Refuse(http.StatusConflict, "ScopeLocked",
		"The scope '%s' cannot perform %s operation because following scope(s) are locked: '%s'. Please remove the lock and try again.",
		c.Path, operation, strings.Join(locked, ","))
}

func (s *Registry) clearScope(gone arm.Scope) {
	for _, l := range s.locks.In(arm.InNode(gone.Node())) {
		if gone.Contains(l.scope) {
			s.locks.Remove(l.Key(), nil)
		}
	}
}

func (s *Registry) seedState(state arm.State) error {
	for _, a := range state["azurerm_management_lock"] {
		s.tenant.AddMissingNodes(a.Text("scope"))
		s.AddLock(ManagementLock{a.Text("scope"), a.Text("name"), a.Text("lock_level"), a.Text("notes")})
	}
	return nil
}

// AddLock adds or replaces a lock with no checks, and returns it. An empty name is LockName, and an empty level
// CanNotDelete.
func (s *Registry) AddLock(l ManagementLock) ManagementLock {
	defer s.tenant.Lock()()
	l.Name, l.Level = cmp.Or(l.Name, LockName), cmp.Or(l.Level, CanNotDelete)
	s.locks.Put(&lock{ManagementLock: l, scope: arm.ParseScope(l.Scope)}, nil)
	return l
}

// RemoveLock deletes the lock with that ID.
func (s *Registry) RemoveLock(id string) {
	defer s.tenant.Lock()()
	if l := s.locks.Get(id); l != nil {
		s.locks.Remove(l.Key(), nil)
	}
}

// Locks lists every lock, by ID.
func (s *Registry) Locks() []ManagementLock {
	defer s.tenant.Lock()()
	return lists.Map(s.locks.All(), func(l *lock) ManagementLock { return l.ManagementLock })
}

// Lock puts a CanNotDelete lock named LockName on a scope.
func (s *Registry) Lock(scope string) { s.AddLock(ManagementLock{Scope: scope}) }

// Unlock removes what Lock added.
func (s *Registry) Unlock(scope string) {
	s.RemoveLock(ManagementLock{Scope: scope, Name: LockName}.ID())
}
