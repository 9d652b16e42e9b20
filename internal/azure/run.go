package azure

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Outcome is what this run has done to an object.
type Outcome int

// The outcomes of a write.
const (
	NotWritten Outcome = iota
	Created
	Updated
	Deleted
	// Unanswered is a write that Azure may have applied.
	Unanswered
)

// run is what one plan or apply has written and is doing. Its mutex also guards every Store's claims, so that one
// wait can watch both.
type run struct {
	mu      sync.Mutex
	changed chan struct{}

	writes map[string]write

	working    int
	failed     bool
	lastActive time.Time
	waiters    []*quietWaiter
}

type write struct {
	id      resourceid.ID
	outcome Outcome
}

// update changes the run's state, and has every wait look again.
func (r *run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.notify()
}

func (r *run) notify() {
	if r.changed != nil {
		close(r.changed)
		r.changed = nil
	}
}

// until calls ready, under the mutex, until it returns true. recheck, if not 0, is for a condition that time can meet.
func (r *run) until(ctx context.Context, recheck time.Duration, ready func() bool) error {
	var tick <-chan time.Time
	if recheck > 0 {
		tick = time.Tick(recheck)
	}
	for {
		r.mu.Lock()
		if ready() {
			r.mu.Unlock()
			return nil
		}
		if r.changed == nil {
			r.changed = make(chan struct{})
		}
		changed := r.changed
		r.mu.Unlock()
		select {
		case <-changed:
		case <-tick:
		case <-ctx.Done():
			return &endedError{ctx.Err()}
		}
	}
}

// RecordWrite notes a write, which Azure's reads and access checks may not show yet. A Store notes its own.
func (c *Client) RecordWrite(id resourceid.ID, outcome Outcome) {
	c.run.update(func() { c.run.writes[id.Key()] = write{id, outcome} })
}

// OutcomeOf returns this run's last write to an object.
func (c *Client) OutcomeOf(id resourceid.ID) Outcome {
	c.run.mu.Lock()
	defer c.run.mu.Unlock()
	return c.run.writes[id.Key()].outcome
}

func (c *Client) wroteLockOver(id resourceid.ID) bool {
	c.run.mu.Lock()
	defer c.run.mu.Unlock()
	for _, w := range c.run.writes {
		if w.id.HasType(LockType) && w.id.Scope().Contains(id) {
			return true
		}
	}
	return false
}

// BeginOperation counts one of Terraform's calls as under way, until end is called.
func (c *Client) BeginOperation() (end func(failed bool)) {
	r := &c.run
	r.update(func() { r.working++ })
	return func(failed bool) {
		r.update(func() {
			r.working--
			r.failed, r.lastActive = r.failed || failed, time.Now()
		})
	}
}

// quiet says when an operation stops waiting for others that Terraform may yet start. The provider cannot see
// Terraform's queue, only that nothing has happened for a while.
type quiet struct {
	// rank orders waiters: none goes ahead while one of a lower rank waits.
	rank int
	// lull is how long nothing must happen.
	lull time.Duration
	// spacing separates the waiters that one lull releases. Each that ends lets Terraform start another operation,
	// which may be the one that the rest are waiting for.
	spacing time.Duration
	// inVain, if not nil, reports under the mutex that what the waiter waits for can no longer happen.
	inVain func() bool
}

const (
	applyLull    = 5 * time.Second
	applySpacing = 300 * time.Millisecond
)

// A release follows the hand-overs, since a resource that is to take its subscription may be queued behind them. So may
// one that is to take a deposed object.
const (
	planRank = iota
	handOverRank
	releaseRank
	deposedRank
)

var (
	quietForPlan     = quiet{rank: planRank, lull: 500 * time.Millisecond}
	quietForHandOver = quiet{rank: handOverRank, lull: applyLull, spacing: applySpacing}
	quietForDeposed  = quiet{rank: deposedRank, lull: applyLull, spacing: applySpacing}
)

// quietForOwn has the signed-in identity's access go after all else, and what it most relies on last.
func quietForOwn(reliance Reliance) quiet {
	return quiet{rank: deposedRank + int(reliance), lull: applyLull, spacing: applySpacing}
}

type quietWaiter struct {
	quiet
	sawLull bool
}

// nextToGiveUp prefers a waiter that waits in vain, since the operation that starts in its place may satisfy another.
func (r *run) nextToGiveUp() *quietWaiter {
	for _, waiter := range r.waiters {
		if waiter.rank == r.waiters[0].rank && waiter.inVain != nil && waiter.inVain() {
			return waiter
		}
	}
	return r.waiters[0]
}

// awaitQuiet returns when done, which runs under the mutex, or else once the run has gone quiet.
func (r *run) awaitQuiet(ctx context.Context, q quiet, done func() bool) error {
	self := &quietWaiter{quiet: q}
	r.update(func() {
		r.working--
		r.lastActive = time.Now()
		r.waiters = append(r.waiters, self)
		slices.SortStableFunc(r.waiters, func(a, b *quietWaiter) int { return a.rank - b.rank })
	})
	defer r.update(func() {
		r.working++
		r.waiters = slices.DeleteFunc(r.waiters, func(w *quietWaiter) bool { return w == self })
	})
	return r.until(ctx, q.lull/50, func() bool {
		if done() {
			return true
		}
		if r.working > 0 || r.nextToGiveUp() != self {
			return false
		}
		idle := time.Since(r.lastActive)
		for _, waiter := range r.waiters {
			waiter.sawLull = waiter.sawLull || waiter.rank == q.rank && idle >= q.lull
		}
		return r.waiters[0].sawLull && idle >= q.spacing
	})
}

// AwaitRestOfPlan returns when Terraform seems to have planned every other resource that it can.
func (c *Client) AwaitRestOfPlan(ctx context.Context) {
	c.AwaitRestOfPlanUnless(ctx, func() bool { return false })
}

// AwaitRestOfPlanUnless also returns once needless does.
func (c *Client) AwaitRestOfPlanUnless(ctx context.Context, needless func() bool) {
	_ = c.run.awaitQuiet(ctx, quietForPlan, needless) // An interrupt ends the plan anyway.
}
