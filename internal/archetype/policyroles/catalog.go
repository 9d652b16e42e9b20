package policyroles

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// concurrentReads keeps a large set's members from queueing behind each other's latency.
const concurrentReads = 16

// ErrNotFound is what a Reader returns for a definition or set that does not exist.
var ErrNotFound = errors.New("no such policy")

// Reader fetches a definition or set that was not given.
type Reader func(context.Context, Reference) (*Policy, error)

// Catalog holds the definitions and sets that some assignments use.
type Catalog struct {
	given map[string]*Policy    // By ID key. A given policy serves any version.
	read  map[Reference]*Policy // Nil for one that does not exist.
}

func (r Reference) key() Reference { return Reference{resourceid.Key(r.ID), r.Version} }

func (c Catalog) find(ref Reference) *Policy {
	if policy, ok := c.given[resourceid.Key(ref.ID)]; ok {
		return policy
	}
	return c.read[ref.key()]
}

// Load reads, once each, whatever the assignments use beyond the given policies, which are keyed by ID.
// Any failure but ErrNotFound is an error: a grant left out because of it would be taken away.
func Load(ctx context.Context, assignments map[string]Assignment, given map[string]*Policy, read Reader) (Catalog, error) {
	c := Catalog{given: map[string]*Policy{}, read: map[Reference]*Policy{}}
	for id, policy := range given {
		c.given[resourceid.Key(id)] = policy
	}
	var assigned, members []Reference
	for _, key := range slices.Sorted(maps.Keys(assignments)) {
		assigned = append(assigned, assignments[key].Policy)
	}
	if err := c.readMissing(ctx, assigned, read); err != nil {
		return c, err
	}
	for _, ref := range assigned {
		if policy := c.find(ref); policy != nil {
			for _, member := range policy.Members {
				members = append(members, Reference{member.DefinitionID, member.Version})
			}
		}
	}
	return c, c.readMissing(ctx, members, read)
}

func (c Catalog) readMissing(ctx context.Context, refs []Reference, read Reader) error {
	var missing []Reference
	for _, ref := range refs {
		if _, asked := c.read[ref.key()]; !asked && c.find(ref) == nil {
			c.read[ref.key()] = nil
			missing = append(missing, ref)
		}
	}
	found := make([]*Policy, len(missing))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(concurrentReads)
	for i, ref := range missing {
		reads.Go(func() (err error) {
			if found[i], err = read(ctx, ref); errors.Is(err, ErrNotFound) {
				return nil
			}
			return err
		})
	}
	err := reads.Wait()
	for i, ref := range missing {
		c.read[ref.key()] = found[i]
	}
	return err
}
