package lifecycle

import (
	"cmp"
	"slices"
	"sync"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// Ledger records what the resources of one plan mean to do, by key. One provider process plans them all, in any order,
// so the later of two resources sees what the earlier entered.
type Ledger[E any] struct {
	mu      sync.Mutex
	entries map[string][]E
}

// LedgerOf returns the plan's one ledger of a type of entry.
func LedgerOf[E any](client *azure.Client) *Ledger[E] {
	return azure.Service(client, func(*azure.Client) *Ledger[E] { return &Ledger[E]{entries: map[string][]E{}} })
}

// Enter records an entry under each key, and returns those that were there before it.
func (l *Ledger[E]) Enter(entry E, keys ...string) (earlier []E) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range keys {
		earlier = append(earlier, l.entries[key]...)
		l.entries[key] = append(l.entries[key], entry)
	}
	return earlier
}

// Entries returns what has been entered under the keys so far.
func (l *Ledger[E]) Entries(keys ...string) (entries []E) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range keys {
		entries = slices.Concat(entries, l.entries[key])
	}
	return entries
}

type half[S ~string] struct {
	subject S
	by      *protocol.Plan
}

// Meet enters one half of a pair of changes, of which one has a subject and the other none. If another resource has
// entered the other half, it returns the subject. Each type of subject has its own ledger.
func Meet[S ~string](plan *protocol.Plan, subject S, keys ...string) (_ S, met bool) {
	for _, other := range LedgerOf[half[S]](plan.Client).Enter(half[S]{subject, plan}, keys...) {
		if other.by != plan && (subject == "") != (other.subject == "") {
			return cmp.Or(subject, other.subject), true
		}
	}
	return "", false
}
