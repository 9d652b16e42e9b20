package azure

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// restoreLimit bounds the write that puts an object back, which an interrupt or a timeout does not stop.
const restoreLimit = time.Minute

var (
	// ErrRestored means that an object was deleted for a create that failed, and has been created again as it was.
	ErrRestored = errors.New("the old one was deleted to make room, and has been put back")
	// ErrLeftDeleted means that an object was deleted for a create that failed, and is missing.
	ErrLeftDeleted = errors.New("the old one was deleted to make room, and is missing until you apply again")
)

// Recreate is Update for a change that Azure makes only by a delete and a create under the same ID. If the create is
// refused, it puts the old object back. One that is gone already, as after a stop between the two, is only created.
// The kind must have CanUpdate.
func (s *Store[T]) Recreate(ctx context.Context, recorded, want T, writtenAt time.Time, unchanged func(current T) error) (Result[T], error) {
	unlock, err := s.claimAndLock(ctx, want)
	if err != nil {
		return Result[T]{}, err
	}
	defer unlock()

	current, err := s.readUnchanged(ctx, recorded, writtenAt, unchanged)
	switch {
	case errors.Is(err, ErrGone):
		return s.createAgain(ctx, want)
	case err != nil:
		return Result[T]{}, err
	}
	if err := s.makeRoom(ctx, current); err != nil {
		return Result[T]{}, err
	}
	result, err := s.createAgain(ctx, want)
	switch {
	case err == nil:
		return result, nil
	case InDoubt(err):
		return result, fmt.Errorf("%w\n\nThe old one was deleted, and Azure may not have created the new one. Plan and apply again", err)
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreLimit)
	defer cancel()
	// Passing it as the current one too keeps the properties that the provider does not model.
	restored, restoreErr := s.put(ctx, current, &current)
	if restoreErr != nil {
		return Result[T]{Sent: InDoubt(restoreErr)}, errors.Join(err, fmt.Errorf("%w. Putting it back failed too: %w", ErrLeftDeleted, restoreErr))
	}
	return restored, errors.Join(err, ErrRestored)
}

// createAgain leaves a create that is in doubt out of state, which has the ID already. The next plan then reads the
// new object, or else still shows the change.
func (s *Store[T]) createAgain(ctx context.Context, want T) (Result[T], error) {
	result, err := s.put(ctx, want, nil)
	result.Exists = err == nil
	return result, err
}
