package azure

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// sampledRun is a run whose creates may go unread. It counts the reads of objects that exist, which leaves out the checks of names.
func sampledRun(t *testing.T, service *things) (*Store[thing], *atomic.Int32) {
	store, readBacks := service.run(t), new(atomic.Int32)
	get := store.Get
	store.AnswerSuffices = func(thing) bool { return true }
	store.Get = func(ctx context.Context, at thing) (thing, error) {
		found, err := get(ctx, at)
		if err == nil {
			readBacks.Add(1)
		}
		return found, err
	}
	return store, readBacks
}

// createEach creates the things numbered from first up to end, one at a time.
func createEach(t *testing.T, store *Store[thing], first, end int) {
	t.Helper()
	for n := first; n < end; n++ {
		if result, err := store.Create(within(t, 45*time.Minute), thing{fmt.Sprint("t", n), "new"}); errors.Join(err, result.Unconfirmed) != nil {
			t.Fatalf("creating thing %d gave %+v, %v", n, result, err)
		}
	}
}

func TestWhichCreatesAreReadBack(t *testing.T) {
	for name, c := range map[string]struct {
		lag      time.Duration
		suffices func(thing) bool
		want     int32
	}{
		"the first ten and a sample, while reads are prompt": {0, func(thing) bool { return true }, 10 + 10},
		"all, when reads lag":                                {time.Millisecond, func(thing) bool { return true }, 210},
		"all whose answer lacks something":                   {0, func(thing) bool { return false }, 210},
		"all of a kind that others refer to":                 {0, nil, 210},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				service := newThings()
				store, readBacks := sampledRun(t, service)
				service.lag, store.AnswerSuffices = c.lag, c.suffices
				if createEach(t, store, 0, 210); readBacks.Load() != c.want {
					t.Errorf("%d of 210 were read back, want %d", readBacks.Load(), c.want)
				}
			})
		})
	}
}

func TestLagThatBeginsLaterHasEveryCreateReadBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := newThings()
		store, readBacks := sampledRun(t, service)
		createEach(t, store, 0, 15)
		service.lag = time.Minute
		if createEach(t, store, 15, 30); readBacks.Load() != 30 {
			t.Errorf("%d of 30 were read back once the sample had met the lag", readBacks.Load())
		}
		service.lag = 0
		if createEach(t, store, 30, 90); readBacks.Load() != 90 {
			t.Errorf("%d of 90 were read back after the lag had passed", readBacks.Load())
		}
	})
}

func TestNoDeleteGoesAheadOfACreateThatReadsDoNotShow(t *testing.T) {
	for name, removeOld := range map[string]func(*Store[thing], context.Context, thing) error{
		"a delete":      (*Store[thing]).Remove,
		"a replacement": (*Store[thing]).RemoveForReplacement,
		"making room":   (*Store[thing]).makeRoom,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				service := newThings("old0", "old1")
				store, _ := sampledRun(t, service)
				createEach(t, store, 0, 11)
				service.lag = 5 * time.Minute
				deleting := func(name string) step {
					return func(ctx context.Context, store *Store[thing]) error { return removeOld(store, ctx, thing{name, "old"}) }
				}
				if err := errors.Join(apply(t, store, 10, deleting("old0"), deleting("old1"))...); err != nil {
					t.Fatal(err)
				}
				for _, old := range []string{"old0", "old1"} {
					if gap := service.written[old].Sub(service.written["t10"]); gap < service.lag {
						t.Errorf("%s was deleted %s after a create that reads missed for %s", old, gap, service.lag)
					}
				}
			})
		})
	}
}

func TestTheCallersOwnAccessOutlastsTheLagOfACreateMadeWhileItWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := newThings("own")
		store, _ := sampledRun(t, service)
		createEach(t, store, 0, 10)
		service.lag = 5 * time.Minute
		if err := errors.Join(apply(t, store, 2, remove("own"), taking(time.Minute, nil), create("successor"))...); err != nil {
			t.Fatal(err)
		}
		if gap := service.written["own"].Sub(service.written["successor"]); gap < service.lag {
			t.Errorf("it was deleted %s after a create that reads missed for %s", gap, service.lag)
		}
	})
}

func TestUnreadCreatesShareAListing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := newThings()
		store, readBacks := sampledRun(t, service)
		var listings int
		store.Listings = func(thing) []Listing[thing] {
			return []Listing[thing]{NewListing("things", store.ID, func(context.Context) (all []thing, _ error) {
				listings++
				for _, stored := range service.stored {
					if stored.name != "t100" {
						all = append(all, stored)
					}
				}
				return all, nil
			})}
		}
		createEach(t, store, 0, 110)
		readBacks.Store(0)
		store.AwaitCreates(t.Context())
		store.AwaitCreates(t.Context())
		if listings != 1 || readBacks.Load() != singleReads+1 {
			t.Errorf("it took %d listings and %d reads, want one, and the first few and the one that it lacks", listings, readBacks.Load())
		}
	})
}
