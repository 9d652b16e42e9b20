package rbac

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
)

const (
	// handoverPatience is how long a receiver waits after the last grant of the run has moved.
	handoverPatience = 5 * time.Second
	// terraformParallelism is the default number of resources that Terraform applies at once.
	terraformParallelism = 10
	// jamPatience is how long that many receivers wait together before they conclude that no holder can start.
	jamPatience = 500 * time.Millisecond
)

// handovers passes assignments between the resources of one apply, in whatever order Terraform runs them. A holder
// offers its assignment as soon as it starts, which lets two resources swap. Whoever is given an assignment claims it
// in the same step, and must record it in state even if it then fails.
type handovers struct {
	claims *azure.Claims

	mu      sync.Mutex
	grants  map[string]*passage
	revoked map[string]bool
	waiting int
	// lastMove is when an assignment was last offered, written or deleted; lastWait, when a receiver last began to wait.
	lastMove, lastWait time.Time
	// passing is set once one resource has given up a grant that another asked for.
	passing bool
}

// passage is what this run has done with one grant.
type passage struct {
	requests           []*request
	offers             []roles.Assignment
	requested, offered bool
	// unmet is set once a resource has failed to get the grant.
	unmet bool
}

// request is one resource's wish for a grant.
type request struct {
	grant   string
	arrived chan struct{}
	given   []roles.Assignment
}

func newHandovers(claims *azure.Claims) *handovers {
	return &handovers{claims: claims, grants: map[string]*passage{}, revoked: map[string]bool{}}
}

// claimKey holds the grant too, because a name is free for another grant once its assignment is deleted.
func claimKey(a roles.Assignment) string { return "role assignment " + a.Name + " " + a.Grant() }

// lock keeps the delete of a grant apart from its PUT.
func (h *handovers) lock(ctx context.Context, a roles.Assignment) (unlock func(), err error) {
	return h.claims.Lock(ctx, "grant "+a.Grant())
}

// move runs a change to a grant's passage, and then gives whatever is on offer to whoever asked first.
func (h *handovers) move(grant string, change func(*passage)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.grants[grant] == nil {
		h.grants[grant] = &passage{}
	}
	p := h.grants[grant]
	change(p)
	h.passing = h.passing || p.requested && p.offered
	if len(p.requests) > 0 {
		for _, offer := range p.offers {
			h.give(p.requests[0], offer)
		}
		p.offers = nil
	}
}

func (h *handovers) give(r *request, a roles.Assignment) {
	h.claims.Claim(claimKey(a))
	r.given = append(r.given, a)
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

// ask opens a request, which must be closed.
func (h *handovers) ask(grant string) *request {
	r := &request{grant: grant, arrived: make(chan struct{}, 1)}
	h.move(grant, func(p *passage) { p.requests, p.requested = append(p.requests, r), true })
	return r
}

// take gives a request an assignment that nobody offered.
func (h *handovers) take(r *request, a roles.Assignment) {
	h.move(r.grant, func(*passage) { h.give(r, a) })
}

// given returns the assignments that the request has been given, and makes await wait for the next one.
func (h *handovers) given(r *request) []roles.Assignment {
	h.mu.Lock()
	defer h.mu.Unlock()
	select {
	case <-r.arrived:
	default:
	}
	return slices.Clone(r.given)
}

// close ends a request and returns everything that it was given.
func (h *handovers) close(r *request) []roles.Assignment {
	h.move(r.grant, func(p *passage) {
		p.requests = slices.DeleteFunc(p.requests, func(other *request) bool { return other == r })
	})
	return r.given
}

// claim protects an assignment that a resource has written from every delete of this run.
func (h *handovers) claim(a roles.Assignment) {
	h.claims.Claim(claimKey(a))
	h.move(a.Grant(), func(*passage) { h.lastMove = time.Now() })
}

func (h *handovers) claimed(a roles.Assignment) bool { return h.claims.Claimed(claimKey(a)) }

// offer says that the holder is giving the assignment up.
func (h *handovers) offer(a roles.Assignment) {
	h.move(a.Grant(), func(p *passage) {
		if p.offered, h.lastMove = true, time.Now(); !h.claimed(a) {
			p.offers = append(p.offers, a)
		}
	})
}

// withdraw ends an offer, and reports whether the assignment is still its holder's.
func (h *handovers) withdraw(a roles.Assignment) bool {
	h.move(a.Grant(), func(p *passage) {
		p.offers = slices.DeleteFunc(p.offers, func(offer roles.Assignment) bool { return offer.Name == a.Name })
	})
	return !h.claimed(a)
}

// noteRevoked records a delete, which Azure's reads and its check for duplicates may lag behind.
func (h *handovers) noteRevoked(a roles.Assignment) {
	h.move(a.Grant(), func(*passage) { h.revoked[a.Grant()], h.lastMove = true, time.Now() })
}

func (h *handovers) wasRevoked(a roles.Assignment) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.revoked[a.Grant()]
}

// noteUnmet records that a configured grant has no new holder, so that its old one must not delete it.
func (h *handovers) noteUnmet(a roles.Assignment) {
	h.move(a.Grant(), func(p *passage) { p.unmet = true })
}

func (h *handovers) isUnmet(a roles.Assignment) (unmet bool) {
	h.move(a.Grant(), func(p *passage) { unmet = p.unmet })
	return unmet
}

type waitOutcome int

const (
	handedOver waitOutcome = iota
	// jammed means that waiting receivers fill Terraform's parallelism, so that no holder can start.
	jammed
	unreleased
)

// await waits for the holder of a grant to let go. A receiver that is itself giving up a grant has reason to believe
// that grants are being passed; any other needs to have seen one pass before it may find the run jammed.
func (h *handovers) await(ctx context.Context, r *request, giving bool) waitOutcome {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, within(ctx, time.Hour))
	defer cancel()
	h.mu.Lock()
	h.waiting++
	h.lastWait = started
	h.mu.Unlock()
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.waiting--
	}()

	check := time.NewTicker(jamPatience / 5)
	defer check.Stop()
	for {
		select {
		case <-r.arrived:
			return handedOver
		case <-ctx.Done():
			return unreleased
		case <-check.C:
		}
		h.mu.Lock()
		still, full := time.Since(h.lastMove), h.waiting >= terraformParallelism && (giving || h.passing)
		fullFor := time.Since(h.lastWait)
		h.mu.Unlock()
		switch {
		case full && min(still, fullFor) >= jamPatience:
			return jammed
		case min(still, time.Since(started)) >= handoverPatience:
			return unreleased
		}
	}
}
