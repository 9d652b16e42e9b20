package azure

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Memo fetches each key once, however many callers ask at the same time. Failures are not kept. Its zero value is ready.
type Memo[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*memoEntry[V]
}

type memoEntry[V any] struct {
	turn    gate
	fetched bool
	value   V
}

// Get returns the key's value, which callers share and so must not change.
func (m *Memo[K, V]) Get(ctx context.Context, key K, fetch func(context.Context) (V, error)) (V, error) {
	m.mu.Lock()
	if m.entries == nil {
		m.entries = map[K]*memoEntry[V]{}
	}
	entry := m.entries[key]
	if entry == nil {
		entry = &memoEntry[V]{turn: newGate()}
		m.entries[key] = entry
	}
	m.mu.Unlock()

	var none V
	if err := entry.turn.enter(ctx); err != nil {
		return none, err
	}
	defer entry.turn.leave()
	if !entry.fetched {
		value, err := fetch(ctx)
		if err != nil {
			return none, err
		}
		entry.value, entry.fetched = value, true
	}
	return entry.value, nil
}

// Forget makes the next Get of the key fetch again.
func (m *Memo[K, V]) Forget(key K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.entries, key)
}

// singleReads is how many objects of a kind are read one by one, so that a small configuration lists nothing.
const singleReads = 10

// Listing is one request that could answer for many objects. Name identifies it, in logs too.
type Listing[V any] struct {
	Name  string
	Fetch func(context.Context) (map[string]V, error)
}

// NewListing indexes what list returns by the key of each object's ID.
func NewListing[V any](name string, id func(V) resourceid.ID, list func(context.Context) ([]V, error)) Listing[V] {
	return Listing[V]{Name: name, Fetch: func(ctx context.Context) (map[string]V, error) {
		objects, err := list(ctx)
		byKey := make(map[string]V, len(objects))
		for _, object := range objects {
			byKey[id(object).Key()] = object
		}
		return byKey, err
	}}
}

// SharedReads serves the refresh of one kind of object from listings. Its zero value is ready.
type SharedReads[V any] struct {
	mu       sync.Mutex
	reads    int
	asked    map[string]bool
	listings Memo[string, map[string]V]
}

// Listed looks for an object in each listing, widest first. It reports false when the object should be read singly:
// it is among the first few, or no listing that the caller may read holds it. A listing may be stale, so use a result
// only to confirm state, and read any difference again singly.
func (s *SharedReads[V]) Listed(ctx context.Context, key string, listings ...Listing[V]) (V, bool) {
	var none V
	if !s.worthListing(listings[0].Name) {
		return none, false
	}
	for _, listing := range listings {
		objects, err := s.listings.Get(ctx, listing.Name, func(ctx context.Context) (map[string]V, error) {
			objects, err := listing.Fetch(ctx)
			if err != nil && ctx.Err() == nil {
				tflog.Info(ctx, fmt.Sprintf("cannot list %s, so its objects are read another way: %s", listing.Name, err))
				return map[string]V{}, nil
			}
			return objects, err
		})
		if err != nil {
			break
		}
		if object, ok := objects[key]; ok {
			return object, true
		}
	}
	return none, false
}

// worthListing also passes over a listing's first object: for a scope that holds just one, listing saves nothing.
func (s *SharedReads[V]) worthListing(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.asked == nil {
		s.asked = map[string]bool{}
	}
	askedBefore := s.asked[name]
	s.asked[name] = true
	s.reads++
	return askedBefore && s.reads > singleReads
}
