package azure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
)

// handOverLimit bounds the wait for an offer in a run that never goes quiet, since each waiter keeps one of Terraform's
// ten operations from doing anything else.
const handOverLimit = 2 * time.Minute

// ExistsError is an object that stands in the way of a create, and that no resource offered.
type ExistsError[T any] struct {
	Existing T
	// Same is false if Existing has only the wanted name, and is otherwise another object.
	Same bool
	// Duplicate is set if another resource of this run is configured with it too.
	Duplicate bool
	noun      string
}

func (e *ExistsError[T]) Error() string {
	if e.Same {
		return "it already exists"
	}
	return fmt.Sprintf("another %s has that name", e.noun)
}

var errDeleteFailed = errors.New("another resource has it in state and failed to delete it. It is missing until you apply again")

// Create makes an object, or takes the one that another resource offers. It never writes to any other, however long it
// has waited. An object with no name gets a new GUID.
func (s *Store[T]) Create(ctx context.Context, want T) (result Result[T], err error) {
	if s.AlwaysExists {
		s.Claim(want)
	}
	request := request[T]{want: want, generated: !s.Named(want)}
	if request.generated {
		request.want = s.WithName(want, uuid.NewString())
	}
	request.key = append(s.KeysOf(want), s.ID(request.want).Key())[0]
	s.client.run.update(func() { s.claimOf(request.key).requests++ })
	defer func() {
		if err != nil {
			if kept, ok := s.Abandon(want); ok && !result.Exists {
				result.Object, result.Exists = kept, true
			}
		}
		s.client.run.update(func() { s.claimOf(request.key).requests-- })
	}()

	patience, cancel := context.WithTimeout(ctx, Within(ctx, handOverLimit))
	defer cancel()
	// A create waits even in vain, so that what its own resource offers can still be taken.
	wait := quietForHandOver
	wait.inVain = func() bool { return s.claimOf(request.key).withdrawn }
	// One wait may be for a name to be freed, and another for an offer.
	for waitsLeft := 2; ; waitsLeft-- {
		result, err = s.tryCreate(ctx, &request)
		exists, found := errors.AsType[*ExistsError[T]](err)
		if waitsLeft <= 0 || result.Exists || !found && !s.isConflict(err) || found && exists.Duplicate {
			return result, err
		}
		var freed bool
		_ = s.client.run.awaitQuiet(patience, wait, func() bool { // The last try reports a failure.
			c := s.claimOf(request.key)
			freed = c.offer != nil || c.freed || found && s.client.run.writes[s.ID(exists.Existing).Key()].outcome == Deleted
			return freed
		})
		if !freed {
			waitsLeft = 0
		}
	}
}

// request is one resource's wish for an object.
type request[T any] struct {
	want      T
	key       string
	generated bool
	// sawName is set once a read has shown the name as taken, after which one 404 does not free it.
	sawName bool
}

func (s *Store[T]) tryCreate(ctx context.Context, r *request[T]) (Result[T], error) {
	unlock, err := s.lock(ctx, []string{r.key}, false)
	if err != nil {
		return Result[T]{}, err
	}
	defer unlock()

	if offered, ok := s.offered(r.key); ok && !s.AlwaysExists {
		if result, taken, err := s.take(ctx, r, offered); taken || err != nil {
			return result, err
		}
	}
	if !r.generated && !s.AlwaysExists {
		if err := s.checkNameIsFree(ctx, r); err != nil {
			return Result[T]{}, err
		}
	}
	result, err := s.put(ctx, r.want, nil)
	if s.isConflict(err) {
		// A write whose answer was lost can conflict with itself.
		if existing, findErr := s.readUntil(ctx, StaleReadLimit, s.FindConflict, r.want, func(T) bool { return true }); findErr == nil && (!result.Exists || !s.ID(existing).Equal(s.ID(r.want))) {
			return Result[T]{}, s.exists(r, existing)
		}
	}
	return result, err
}

// take turns an offered object into the wanted one or, where Azure cannot, deletes it to make room.
func (s *Store[T]) take(ctx context.Context, r *request[T], offered T) (result Result[T], taken bool, err error) {
	want := r.want
	if r.generated {
		want = s.WithName(want, s.ID(offered).Name())
	}
	current, err := s.Read(ctx, offered)
	switch {
	case errors.Is(err, ErrGone) && !s.ID(want).Equal(s.ID(offered)):
		return result, false, nil
	case errors.Is(err, ErrGone):
		result, err = s.put(ctx, want, nil)
	case err != nil:
	case s.ID(want).Equal(s.ID(offered)) && (s.CanUpdate == nil || s.CanUpdate(want, current)):
		result, err = s.put(ctx, want, &current)
	default:
		return result, false, s.makeRoom(ctx, offered)
	}
	if err != nil {
		return Result[T]{}, true, err // It is still its holder's.
	}
	return result, true, nil
}

// checkNameIsFree is needed because a PUT takes over, in silence, whatever has the name.
func (s *Store[T]) checkNameIsFree(ctx context.Context, r *request[T]) error {
	switch written, outcome := s.Written(s.ID(r.want)); outcome {
	case Deleted:
		return nil // A read may still show it.
	case Created, Updated:
		return s.exists(r, written)
	}
	get := s.Get
	if s.GetBeforeCreate != nil {
		get = s.GetBeforeCreate
	}
	var existing T
	var err error
	if r.sawName {
		existing, err = s.readUntil(ctx, StaleReadLimit, get, r.want, func(T) bool { return true })
	} else {
		existing, err = s.getBy(ctx, get, r.want)
	}
	switch {
	case err == nil:
		r.sawName = true
		return s.exists(r, existing)
	case s.isGone(err) && s.deleteHasFailed(r.want):
		return errDeleteFailed
	case s.isGone(err):
		return nil
	}
	return err
}

func (s *Store[T]) deleteHasFailed(object T) bool {
	s.client.run.mu.Lock()
	defer s.client.run.mu.Unlock()
	return s.claimOf(s.ID(object).Key()).deleteFailed
}

func (s *Store[T]) exists(r *request[T], existing T) error {
	// An update that has claimed it may be about to give it another name.
	claimed, isClaimed := s.claimedAs(existing)
	return &ExistsError[T]{
		Existing: existing, Same: slices.Contains(s.KeysOf(existing), r.key), Duplicate: isClaimed && slices.Contains(s.KeysOf(claimed), r.key), noun: s.Noun,
	}
}
