package azure

import (
	"context"
	"sync"
	"time"
)

// Claims records the objects that this run's creates and updates have taken. One apply can pass a subscription or a
// grant from one resource to another in either order, so no release or delete may touch a claimed object.
// Its zero value is ready.
type Claims struct {
	mu      sync.Mutex
	objects map[string]*claim
}

type claim struct {
	taken chan struct{}
	take  sync.Once
	turn  gate
}

func (c *Claims) of(key string) *claim {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.objects == nil {
		c.objects = map[string]*claim{}
	}
	if c.objects[key] == nil {
		c.objects[key] = &claim{taken: make(chan struct{}), turn: newGate()}
	}
	return c.objects[key]
}

// Claim takes the object for the rest of the run.
func (c *Claims) Claim(key string) {
	object := c.of(key)
	object.take.Do(func() { close(object.taken) })
}

// Claimed reports whether a create or update has taken the object.
func (c *Claims) Claimed(key string) bool {
	select {
	case <-c.of(key).taken:
		return true
	default:
		return false
	}
}

// AwaitClaim returns when the object is claimed, the deadline passes or the context ends.
func (c *Claims) AwaitClaim(ctx context.Context, key string, deadline time.Time) {
	select {
	case <-c.of(key).taken:
	case <-time.After(time.Until(deadline)):
	case <-ctx.Done():
	}
}

// Lock serialises work on one object. Check Claimed while holding it, so that no claim's write can come between the
// check and a release.
func (c *Claims) Lock(ctx context.Context, key string) (unlock func(), err error) {
	turn := c.of(key).turn
	if err := turn.enter(ctx); err != nil {
		return nil, err
	}
	return turn.leave, nil
}
