package policies

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	// singleBuiltInReads is how many built-ins of a kind are read one by one. Their listing is about ten pages and ten megabytes.
	singleBuiltInReads = 24
	// builtInListingLimit is generous, since a large page has been seen to take 8 s.
	builtInListingLimit = 3 * time.Minute
	// singleReadReserve is the time that a caller keeps for single reads, should the listing outlast its deadline.
	singleReadReserve = 5 * time.Second
)

// builtIns shares the reads of one kind of built-in.
type builtIns struct {
	mu sync.Mutex
	// readSingly holds the keys of the first few that were asked for.
	readSingly map[string]bool
	// listing is nil until it is needed.
	listing *builtInListing
}

// builtInListing's other fields are set when done closes.
type builtInListing struct {
	done  chan struct{}
	byKey map[string]listedBuiltIn
	err   error
}

// listedBuiltIn stays JSON until it is used: most never are, and a parsed one takes several times the memory.
type listedBuiltIn struct {
	id, displayName string
	object          func() (Object, error)
}

func (l *listedBuiltIn) UnmarshalJSON(data []byte) error {
	var header struct {
		ID         string
		Properties struct{ DisplayName string }
	}
	err := json.Unmarshal(data, &header)
	body := string(data)
	*l = listedBuiltIn{header.ID, header.Properties.DisplayName, sync.OnceValues(func() (object Object, err error) {
		err = json.Unmarshal([]byte(body), &object)
		return object, err
	})}
	return err
}

// listBuiltIns starts the kind's one listing, or returns it. It outlives its caller, which may be a plan check with
// seconds to spare, so that the next caller does not start again from the first page.
func (c *Client) listBuiltIns(ctx context.Context, kind Kind) *builtInListing {
	shared := c.builtIns[kind]
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if shared.listing != nil {
		return shared.listing
	}
	listing := &builtInListing{done: make(chan struct{}), byKey: map[string]listedBuiltIn{}}
	shared.listing = listing
	go func() {
		defer close(listing.done)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), builtInListingLimit)
		defer cancel()
		var listed []listedBuiltIn
		if listed, listing.err = fetchListOf[listedBuiltIn](ctx, c, kind, resourceid.ID{}, unfiltered); listing.err != nil {
			tflog.Info(ctx, fmt.Sprintf("cannot list the built-in %ss, so they are read singly: %s", kind.Noun(), listing.err))
		}
		for _, entry := range listed {
			listing.byKey[resourceid.Key(entry.id)] = entry
		}
	}()
	return listing
}

// await prefers a listing that is done to a context that is.
func (l *builtInListing) await(ctx context.Context) (map[string]listedBuiltIn, error) {
	select {
	case <-l.done:
	case <-ctx.Done():
	}
	select {
	case <-l.done:
		return l.byKey, l.err
	default:
		return nil, ctx.Err()
	}
}

// readsSingly reports whether a built-in is among the first few to be asked for, while there is no listing.
func (b *builtIns) readsSingly(key string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.listing == nil && len(b.readSingly) < singleBuiltInReads {
		b.readSingly[key] = true
	}
	return b.readSingly[key]
}

// Expect tells the client of definitions and sets that Referenced is about to be asked for. If the built-ins among them
// call for a listing, it starts now, and none of them is read singly first.
func (c *Client) Expect(ctx context.Context, ids []resourceid.ID) {
	for kind := range c.builtIns {
		keys := map[string]bool{}
		for _, id := range ids {
			if KindOf(id) == kind && IsBuiltIn(id) {
				keys[id.Key()] = true
			}
		}
		if len(keys) > singleBuiltInReads {
			c.listBuiltIns(ctx, kind)
		}
	}
}

// fromBuiltInListing returns a built-in's latest version. It reports false for an object that is to be read singly: it is
// custom or among the first few, or the listing lacks it, has failed, or is too slow for the caller.
func (c *Client) fromBuiltInListing(ctx context.Context, id resourceid.ID) (Object, bool) {
	shared := c.builtIns[KindOf(id)]
	if shared == nil || !IsBuiltIn(id) || shared.readsSingly(id.Key()) {
		return Object{}, false
	}
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-singleReadReserve))
		defer cancel()
	}
	byKey, _ := c.listBuiltIns(ctx, KindOf(id)).await(ctx)
	entry, ok := byKey[id.Key()]
	if !ok {
		return Object{}, false
	}
	object, err := entry.object()
	return object, err == nil
}

// builtInHeaders returns every built-in of a kind, with only its ID and display name.
func (c *Client) builtInHeaders(ctx context.Context, kind Kind) ([]Object, error) {
	byKey, err := c.listBuiltIns(ctx, kind).await(ctx)
	headers := make([]Object, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		entry := byKey[key]
		headers = append(headers, Object{ID: entry.id, Properties: Properties{DisplayName: entry.displayName}})
	}
	return headers, err
}
