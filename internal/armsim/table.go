package armsim

import (
	"maps"
	"slices"
	"time"
)

// row is a stored object. A stored row never changes: a write replaces it, so readers may keep it.
type row interface {
	comparable
	key() string
	// indexes names the lists in which the row can be found.
	indexes() []string
}

// table stores one kind of object, and for lagging readers what each was before its last write.
type table[R row] struct {
	behaviour *Behaviour
	rows      map[string]R
	index     map[string]map[string]R
	lagging   map[string]*superseded[R]
}

type superseded[R row] struct {
	lag
	before R // nil if the write created the row
}

// lag is the time after a write in which a read may miss it.
type lag struct {
	since     time.Time
	length    time.Duration
	staleNext bool // when reads flap
}

// observer decides which writes lag, and which reads see that. Nil sees the truth and causes no lag.
type observer interface {
	startLag() lag
	seesStale(*lag) bool
	listsStale(*lag) bool
}

func newTable[R row](b *Behaviour) *table[R] {
	return &table[R]{behaviour: b, rows: map[string]R{}, index: map[string]map[string]R{}, lagging: map[string]*superseded[R]{}}
}

func (t *table[R]) get(key string) R { return t.rows[fold(key)] }

func (t *table[R]) count(index string) int { return len(t.index[index]) }

func (t *table[R]) all() []R { return sortedValues(t.rows) }

func (t *table[R]) in(index string) []R { return sortedValues(t.index[index]) }

func (t *table[R]) put(r R, writer observer) {
	t.remove(r.key(), writer)
	t.rows[r.key()] = r
	for _, index := range r.indexes() {
		if t.index[index] == nil {
			t.index[index] = map[string]R{}
		}
		t.index[index][r.key()] = r
	}
}

func (t *table[R]) remove(key string, writer observer) {
	before, existed := t.rows[key]
	delete(t.lagging, key)
	started := lag{since: time.Now()}
	if writer != nil {
		started = writer.startLag()
	}
	if started.length > 0 || t.behaviour.ListingCacheTime > 0 {
		t.lagging[key] = &superseded[R]{started, before}
	}
	if existed {
		delete(t.rows, key)
		for _, index := range before.indexes() {
			delete(t.index[index], key)
		}
	}
}

// seen is get for a reader who may lag.
func (t *table[R]) seen(key string, reader observer) R {
	if old := t.lagging[fold(key)]; old != nil && reader != nil && reader.seesStale(&old.lag) {
		return old.before
	}
	return t.get(key)
}

// seenIn is in for a reader who may lag.
func (t *table[R]) seenIn(index string, reader observer) []R {
	if len(t.lagging) == 0 || reader == nil {
		return t.in(index)
	}
	var none R
	rows := map[string]R{}
	maps.Copy(rows, t.index[index])
	for _, key := range slices.Sorted(maps.Keys(t.lagging)) {
		old := t.lagging[key]
		_, is := rows[key]
		was := old.before != none && slices.Contains(old.before.indexes(), index)
		switch {
		case (is || was) && reader.listsStale(&old.lag):
			delete(rows, key)
			if was {
				rows[key] = old.before
			}
		case time.Since(old.since) >= max(old.length, t.behaviour.ListingCacheTime):
			delete(t.lagging, key)
		}
	}
	return sortedValues(rows)
}

func sortedValues[V any](values map[string]V) []V {
	return mapped(slices.Sorted(maps.Keys(values)), func(key string) V { return values[key] })
}
