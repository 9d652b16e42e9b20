package policyroles

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// concurrentReads keeps a large set's definitions from queueing behind each other's latency.
const concurrentReads = 16

// ErrNotFound is what a Reader returns for a definition or set that does not exist.
var ErrNotFound = errors.New("no such policy")

// Reader fetches the definitions and sets that were not given.
type Reader interface {
	// Expect announces the next reads, so that one request may serve many.
	Expect(context.Context, []Reference)
	Read(context.Context, Reference) (*Policy, error)
}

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
// Any failure but ErrNotFound is an error: a role assignment left out because of it would be taken away.
func Load(ctx context.Context, assignments map[string]Assignment, given map[string]*Policy, reader Reader) (Catalog, error) {
	c := Catalog{given: map[string]*Policy{}, read: map[Reference]*Policy{}}
	for id, policy := range given {
		c.given[resourceid.Key(id)] = policy
	}
	var assigned, referenced []Reference
	for _, key := range slices.Sorted(maps.Keys(assignments)) {
		assigned = append(assigned, assignments[key].Policy)
	}
	if err := c.readMissing(ctx, assigned, reader); err != nil {
		return c, err
	}
	for _, ref := range assigned {
		if policy := c.find(ref); policy != nil {
			for _, reference := range policy.References {
				referenced = append(referenced, Reference{reference.DefinitionID, reference.Version})
			}
		}
	}
	return c, c.readMissing(ctx, referenced, reader)
}

func (c Catalog) readMissing(ctx context.Context, refs []Reference, reader Reader) error {
	var missing []Reference
	for _, ref := range refs {
		if _, asked := c.read[ref.key()]; !asked && c.find(ref) == nil {
			c.read[ref.key()] = nil
			missing = append(missing, ref)
		}
	}
	reader.Expect(ctx, missing)
	found := make([]*Policy, len(missing))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(concurrentReads)
	for i, ref := range missing {
		reads.Go(func() (err error) {
			if found[i], err = reader.Read(ctx, ref); errors.Is(err, ErrNotFound) {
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
