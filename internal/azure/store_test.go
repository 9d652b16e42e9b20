package azure

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

type thing struct{ name, note string }

// things is a service in memory, whose reads miss a write for lag.
type things struct {
	mu      sync.Mutex
	stored  map[string]thing
	written map[string]time.Time
	lag     time.Duration
	writes  []string
}

func newThings(names ...string) *things {
	service := &things{stored: map[string]thing{}, written: map[string]time.Time{}}
	for _, name := range names {
		service.stored[name] = thing{name, "old"}
	}
	return service
}

// run starts a new run. The thing named "own" is the caller's access.
func (s *things) run(t *testing.T) *Store[thing] {
	t.Helper()
	client := inMemory(t, nil)
	client.session.cannotRenew.Store(true)
	write := func(method string, object thing, change func()) {
		time.Sleep(time.Second)
		s.mu.Lock()
		defer s.mu.Unlock()
		change()
		s.writes, s.written[object.name] = append(s.writes, method+" "+object.name), time.Now()
	}
	return NewStore(client, Kind[thing]{
		Noun: "thing", NotFoundCode: "ThingNotFound", ReadLag: 10 * time.Minute,
		ID:       func(object thing) resourceid.ID { return resourceid.ManagementGroup(object.name).ID() },
		Shows:    func(read, written thing) bool { return read == written },
		Listings: func(thing) []Listing[thing] { return nil },
		Get: func(_ context.Context, at thing) (thing, error) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if found, ok := s.stored[at.name]; ok && time.Since(s.written[at.name]) >= s.lag {
				return found, nil
			}
			return thing{}, &Error{Status: http.StatusNotFound, Code: "ThingNotFound"}
		},
		Put: func(_ context.Context, want thing, _ *thing) (thing, error) {
			write("PUT", want, func() { s.stored[want.name] = want })
			return want, nil
		},
		Delete: func(_ context.Context, at thing) error {
			write("DELETE", at, func() { delete(s.stored, at.name) })
			return nil
		},
		Reliance: func(_ context.Context, object thing) (Reliance, error) {
			if object.name == "own" {
				return LastAdminAccess, nil
			}
			return NotOwnAccess, nil
		},
	})
}

type step func(context.Context, *Store[thing]) error

func create(name string) step {
	return func(ctx context.Context, store *Store[thing]) error {
		_, err := store.Create(ctx, thing{name, "new"})
		return err
	}
}

func remove(name string) step {
	return func(ctx context.Context, store *Store[thing]) error { return store.Remove(ctx, thing{name, "old"}) }
}

func taking(length time.Duration, err error) step {
	return func(context.Context, *Store[thing]) error {
		time.Sleep(length)
		return err
	}
}

// apply starts the steps in order, that many at a time, as Terraform does, and returns their errors.
func apply(t *testing.T, store *Store[thing], parallelism int, steps ...step) []error {
	errs, slots := make([]error, len(steps)), make(chan struct{}, parallelism)
	var running sync.WaitGroup
	for i, run := range steps {
		slots <- struct{}{}
		time.Sleep(20 * time.Millisecond)
		end := store.client.BeginOperation()
		running.Go(func() {
			errs[i] = run(within(t, 45*time.Minute), store)
			end(errs[i] != nil)
			<-slots
		})
	}
	running.Wait()
	return errs
}

func (s *things) expectWrites(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(s.writes, want) {
		t.Errorf("the writes were %q, want %q", s.writes, want)
	}
}

func TestNoWaitMakesAnObjectOurs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, steps := newThings(), []step{taking(20*time.Minute, nil)}
		for n := range 30 {
			name := fmt.Sprint("theirs", n)
			service.stored[name], steps = thing{name, "old"}, append(steps, create(name))
		}
		for _, err := range apply(t, service.run(t), 10, steps...)[1:] {
			if !errors.As(err, new(*ExistsError[thing])) {
				t.Errorf("got %v", err)
			}
		}
		service.expectWrites(t)
	})
}

func TestAHandOverInEitherOrder(t *testing.T) {
	for name, c := range map[string]struct {
		parallelism int
		steps       []step
		writes      []string
		fails       bool
	}{
		"the taker first":                  {10, []step{create("a"), remove("a")}, []string{"PUT a"}, false},
		"the holder first":                 {10, []step{remove("a"), create("a")}, []string{"DELETE a", "PUT a"}, false},
		"the holder behind a slow write":   {2, []step{create("a"), taking(time.Minute, nil), remove("a")}, []string{"PUT a"}, false},
		"the holder after the taker fails": {1, []step{create("a"), remove("a")}, nil, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				service := newThings("a")
				if err := errors.Join(apply(t, service.run(t), c.parallelism, c.steps...)...); errors.Is(err, ErrStillConfigured) != c.fails || (err != nil) != c.fails {
					t.Errorf("got %v", err)
				}
				service.expectWrites(t, c.writes...)
			})
		})
	}
}

func TestACreateThatWaitsInVainGivesUpBeforeOneWhoseHolderIsYetToStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keep := func(_ context.Context, store *Store[thing]) error {
			store.Offer(thing{"kept", "old"})
			store.Withdraw(thing{"kept", "old"})
			return nil
		}
		errs := apply(t, newThings("kept", "late").run(t), 2, keep, create("late"), create("kept"), remove("late"))
		if _, exists := errors.AsType[*ExistsError[thing]](errs[2]); !exists {
			t.Errorf("the create of what its holder kept gave %v, want already exists", errs[2])
		}
		if err := errors.Join(errs[1], errs[3]); err != nil {
			t.Errorf("the other hand-over failed: %v", err)
		}
	})
}

func TestAnObjectThatItsHolderFailedToDeleteIsNotCreatedForAnotherResource(t *testing.T) {
	for _, failure := range []error{Doubtful(errors.New("the connection was cut")), &Error{Status: http.StatusBadRequest}} {
		synctest.Test(t, func(t *testing.T) {
			service := newThings()
			store := service.run(t)
			store.Delete = func(context.Context, thing) error { return failure }
			if errs := apply(t, store, 1, remove("a"), create("a")); errs[0] == nil || !errors.Is(errs[1], errDeleteFailed) {
				t.Errorf("got %v, want both to fail", errs)
			}
			service.expectWrites(t)
		})
	}
}

func TestRenamingManyKeysInAnyOrderLeavesNoneDeleted(t *testing.T) {
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			service := newThings()
			var steps []step
			for n := range 60 {
				name := fmt.Sprint("t", n)
				service.stored[name], steps = thing{name, "old"}, append(steps, create(name), remove(name))
			}
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
			apply(t, service.run(t), 10, steps...)
			if len(service.stored) != 60 {
				t.Errorf("seed %d left %d of 60", seed, len(service.stored))
			}
		})
	}
}

func TestTheCallersOwnAccessGoesLast(t *testing.T) {
	for name, c := range map[string]struct {
		others []step
		writes []string
		want   error
	}{
		"after writes that start minutes later": {[]step{taking(10*time.Minute, nil), create("a")}, []string{"PUT a", "DELETE own"}, nil},
		"unless a late resource takes it":       {[]step{taking(10*time.Minute, nil), create("own")}, []string{"PUT own"}, nil},
		"and not at all after a failure":        {[]step{taking(time.Minute, errStillThere)}, nil, ErrRunFailed},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				service := newThings("own")
				if err := apply(t, service.run(t), 2, append([]step{remove("own")}, c.others...)...)[0]; !errors.Is(err, c.want) {
					t.Errorf("got %v, want %v", err, c.want)
				}
				service.expectWrites(t, c.writes...)
			})
		})
	}
}

func TestAWriteIsReadBackForTheWholeLagWindowAndThenOnlyWarns(t *testing.T) {
	for lag, confirmed := range map[time.Duration]bool{9 * time.Minute: true, 11 * time.Minute: false} {
		synctest.Test(t, func(t *testing.T) {
			service := newThings()
			service.lag = lag
			result, err := service.run(t).Create(within(t, 45*time.Minute), thing{"a", "new"})
			if err != nil || !result.Exists || (result.Unconfirmed == nil) != confirmed {
				t.Errorf("reads that lag by %s gave %+v, %v", lag, result, err)
			}
		})
	}
}
