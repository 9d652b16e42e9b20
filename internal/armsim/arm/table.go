package arm

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// Everything is the index that lists all the rows of a table, where one is kept.
const Everything = "*"

// Row is a stored object. A stored row never changes: a write replaces it, so readers may keep it.
type Row interface {
	comparable
	Key() string
	// Indexes names the lists in which the row can be found.
	Indexes() []string
}

// Table stores one kind of object, and for lagging readers what each was before its last write.
type Table[R Row] struct {
	behaviour *Behaviour
	rows      map[string]R
	index     map[string]map[string]R
	lagging   map[string]*superseded[R]
}

type superseded[R Row] struct {
	lag
	before R // nil if the write created the row
}

// lag is the time after a write in which a read may miss it.
type lag struct {
	since     time.Time
	length    time.Duration
	staleNext bool // when reads flap
}

// Observer decides which writes lag, and which reads see that. Nil sees the truth and causes no lag.
type Observer interface {
	startLag() lag
	seesStale(*lag) bool
	listsStale(*lag) bool
}

// NewTable makes an empty table, whose lag ends when the tenant settles.
func NewTable[R Row](tenant *Tenant) *Table[R] {
	t := &Table[R]{behaviour: &tenant.behaviour, rows: map[string]R{}, index: map[string]map[string]R{}, lagging: map[string]*superseded[R]{}}
	tenant.endLag = append(tenant.endLag, func() { clear(t.lagging) })
	return t
}

// Get finds a row as it really is, by its key in any case. It is nil if there is none.
func (t *Table[R]) Get(key string) R { return t.rows[Fold(key)] }

func (t *Table[R]) Count(index string) int { return len(t.index[index]) }

func (t *Table[R]) All() []R { return lists.SortedValues(t.rows) }

// In lists the rows of an index as they really are, by key.
func (t *Table[R]) In(index string) []R { return lists.SortedValues(t.index[index]) }

// Unsorted is In for a caller to whom the order means nothing.
func (t *Table[R]) Unsorted(index string) iter.Seq[R] { return maps.Values(t.index[index]) }

// Put adds or replaces a row. The writer is nil for a change made out of band.
func (t *Table[R]) Put(r R, writer Observer) {
	t.Remove(r.Key(), writer)
	t.rows[r.Key()] = r
	for _, index := range r.Indexes() {
		if t.index[index] == nil {
			t.index[index] = map[string]R{}
		}
		t.index[index][r.Key()] = r
	}
}

// Remove deletes the row with exactly that key. The writer is nil for a change made out of band.
func (t *Table[R]) Remove(key string, writer Observer) {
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
		for _, index := range before.Indexes() {
			delete(t.index[index], key)
		}
	}
}

// Seen is Get for a reader who may lag.
func (t *Table[R]) Seen(key string, reader Observer) R {
	if old := t.lagging[Fold(key)]; old != nil && reader != nil && reader.seesStale(&old.lag) {
		return old.before
	}
	return t.Get(key)
}

// SeenIn is In for a reader who may lag.
func (t *Table[R]) SeenIn(index string, reader Observer) []R {
	if len(t.lagging) == 0 || reader == nil {
		return t.In(index)
	}
	var none R
	rows := map[string]R{}
	maps.Copy(rows, t.index[index])
	for _, key := range slices.Sorted(maps.Keys(t.lagging)) {
		old := t.lagging[key]
		_, is := rows[key]
		was := old.before != none && slices.Contains(old.before.Indexes(), index)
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
	return lists.SortedValues(rows)
}
