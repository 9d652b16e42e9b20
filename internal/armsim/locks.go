package armsim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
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
	return parseScope(l.Scope).child("/providers/" + lockType + "/" + l.Name)
}

type lock struct {
	ManagementLock
	scope  scope
	owners []lockOwner
}

func (l *lock) key() string       { return fold(l.ID()) }
func (l *lock) indexes() []string { return []string{inNode(l.scope.node())} }

type lockOwner struct {
	ApplicationID string `json:"applicationId"`
}

type lockProperties struct {
	Level  string      `json:"level"`
	Notes  string      `json:"notes,omitempty"`
	Owners []lockOwner `json:"owners,omitempty"`
}

func lockRoutes() []route {
	const all = "{scope}/providers/" + lockType
	return api{"Microsoft.Authorization", "locks", inEveryCloud("2016-09-01", "2020-05-01")}.serves(
		on(http.MethodGet, all, (*call).listLocks).listing(),
		on(http.MethodGet, all+"/{name}", (*call).getLock),
		on(http.MethodPut, all+"/{name}", (*call).putLock),
		on(http.MethodDelete, all+"/{name}", (*call).deleteLock),
	)
}

func (c *call) renderLock(l *lock) resourceBody[lockProperties] {
	id := l.ID()
	if c.behaviour.LockIDsRecased {
		id = strings.Replace(id, "/resourceGroups/", "/resourcegroups/", 1)
	}
	return resourceBody[lockProperties]{id, lockType, l.Name, lockProperties{l.Level, l.Notes, l.owners}}
}

func (c *call) requireLockScope(verb string) *reply {
	if refusal := c.require(lockType+"/"+verb, c.scope); refusal != nil || c.scope.subscription != "" {
		return refusal
	}
	return invalid("InvalidLockScope", "The scope '%s' cannot be locked. Use a subscription, a resource group or a resource.", c.scope.text)
}

func (c *call) lockID() string {
	return ManagementLock{Scope: c.scope.text, Name: c.names["name"]}.ID()
}

func (c *call) listLocks() *reply {
	if refusal := c.requireLockScope("read"); refusal != nil {
		return refusal
	}
	return paged(c, filter(c.locks.seenIn(inNode(c.scope.node()), c), func(l *lock) bool { return c.scope.contains(l.scope) }), c.renderLock)
}

func (c *call) getLock() *reply {
	if refusal := c.requireLockScope("read"); refusal != nil {
		return refusal
	}
	l := c.locks.seen(c.lockID(), c)
	if l == nil {
		return refuse(http.StatusNotFound, "LockNotFound", "The lock '%s' could not be found.", c.names["name"])
	}
	return ok(c.renderLock(l))
}

func (c *call) putLock() *reply {
	var request struct{ Properties lockProperties }
	if refusal := cmp.Or(c.requireLockScope("write"), c.decode(&request)); refusal != nil {
		return refusal
	}
	sent, name := request.Properties, c.names["name"]
	level := respelled(sent.Level, CanNotDelete, ReadOnly)
	switch {
	case level != CanNotDelete && level != ReadOnly:
		return invalid("InvalidLockLevel", "The lock level '%s' is not supported. Use 'CanNotDelete' or 'ReadOnly'.", level)
	case longerThan(260, name) || strings.ContainsAny(name, `<>%&:\?/`):
		return invalid("InvalidLockName", `The lock name '%s' must have at most 260 characters, and none of <>%%&:\?/`, name)
	case longerThan(512, sent.Notes):
		return invalid("InvalidLockNotes", "The notes of the lock '%s' must not exceed 512 characters.", name)
	}
	l, status := &lock{ManagementLock{c.scope.text, name, level, sent.Notes}, c.scope, sent.Owners}, http.StatusCreated
	if existing := c.locks.get(l.key()); existing != nil {
		l.Scope, l.Name, status = existing.Scope, existing.Name, http.StatusOK
	}
	c.locks.put(l, c)
	return respond(status, c.renderLock(l))
}

func (c *call) deleteLock() *reply {
	if refusal := c.requireLockScope("delete"); refusal != nil {
		return refusal
	}
	l := c.locks.get(c.lockID())
	if l == nil {
		return respond(http.StatusNoContent, nil)
	}
	c.locks.remove(l.key(), c)
	return ok(nil)
}

// requireUnlocked counts a new lock at once, and a deleted or weakened one for as long as reads of it lag.
func (c *call) requireUnlocked(at scope, deletes bool) *reply {
	var locked []string
	for _, l := range append(c.locks.in(inNode(at.node())), c.locks.seenIn(inNode(at.node()), c)...) {
		if l.scope.contains(at) && (deletes || l.Level == ReadOnly) && !slices.Contains(locked, l.Scope) {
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
	return refuse(http.StatusConflict, "ScopeLocked",
		"The scope '%s' cannot perform %s operation because following scope(s) are locked: '%s'. Please remove the lock and try again.",
		c.Path, operation, strings.Join(locked, ","))
}

// AddLock adds or replaces a lock with no checks, and returns it. An empty name is LockName, and an empty level
// CanNotDelete.
func (t *Tenant) AddLock(l ManagementLock) ManagementLock {
	defer t.lock()()
	l.Name, l.Level = cmp.Or(l.Name, LockName), cmp.Or(l.Level, CanNotDelete)
	t.store.locks.put(&lock{ManagementLock: l, scope: parseScope(l.Scope)}, nil)
	return l
}

// RemoveLock deletes the lock with that ID.
func (t *Tenant) RemoveLock(id string) {
	defer t.lock()()
	if l := t.store.locks.get(id); l != nil {
		t.store.locks.remove(l.key(), nil)
	}
}

// Locks lists every lock, by ID.
func (t *Tenant) Locks() []ManagementLock {
	defer t.lock()()
	return mapped(t.store.locks.all(), func(l *lock) ManagementLock { return l.ManagementLock })
}

// Lock puts a CanNotDelete lock named LockName on a scope.
func (t *Tenant) Lock(scope string) { t.AddLock(ManagementLock{Scope: scope}) }

// Unlock removes what Lock added.
func (t *Tenant) Unlock(scope string) {
	t.RemoveLock(ManagementLock{Scope: scope, Name: LockName}.ID())
}
