package azure

import (
	"context"
	"errors"
	"fmt"
)

var (
	// ErrStillConfigured means that a delete was not sent, because another resource failed to take the object.
	ErrStillConfigured = errors.New("another resource is configured to have it, and failed before it could take it")
	// ErrMayBeConfigured means the same of a deposed object, whose delete cannot know what is configured.
	ErrMayBeConfigured = errors.New("another change in this apply has failed, which may have held back a resource that is configured to have it")
	// ErrRunFailed means that the signed-in identity's own access was not deleted, because the next apply needs it.
	ErrRunFailed = errors.New("the signed-in identity's access may rest on it, and another change in this apply has failed")
	// ErrWouldLockOut means that a create needs the signed-in identity's last administrator access to be deleted first.
	ErrWouldLockOut = errors.New("Azure allows this only once the old one is deleted, and without that the signed-in identity could not create the new one")
)

// Reliance is how far the signed-in identity's access rests on an object.
type Reliance int

// The degrees of reliance, in the order in which an apply deletes.
const (
	NotOwnAccess Reliance = iota
	OwnAccess
	// AdminAccess lets the identity assign roles, and LastAdminAccess is the only such access that it has there.
	AdminAccess
	LastAdminAccess
)

func (s *Store[T]) relianceOn(ctx context.Context, object T) (_ Reliance, unsure error) {
	if s.Reliance == nil {
		return NotOwnAccess, nil
	}
	return s.Reliance(ctx, object)
}

// Remove deletes an object, unless another resource takes it or has tried to. The signed-in identity's own access
// goes last, since every other write may need it.
func (s *Store[T]) Remove(ctx context.Context, object T) error {
	return s.remove(ctx, object, s.delete)
}

// RemoveForReplacement is Remove for an object whose successor is yet to be created.
func (s *Store[T]) RemoveForReplacement(ctx context.Context, object T) error {
	return s.remove(ctx, object, s.makeRoom)
}

// RemoveDeposed is Remove for a delete that cannot know whether a resource will yet start and take the object. It returns
// ErrWouldLockOut for the signed-in identity's last administrator access, but not for what only may be the identity's.
func (s *Store[T]) RemoveDeposed(ctx context.Context, object T) error {
	return s.remove(ctx, object, func(ctx context.Context, object T) error {
		if _, unsure := s.relianceOn(ctx, object); unsure != nil {
			return s.delete(ctx, object)
		}
		return s.makeRoom(ctx, object)
	})
}

func (s *Store[T]) remove(ctx context.Context, object T, send func(context.Context, T) error) error {
	s.Offer(object)
	err := s.removeOffered(ctx, object, send)
	if !s.Withdraw(object) {
		return nil // It was deleted or taken, perhaps by a write that outlasted an interrupt.
	}
	return err
}

func (s *Store[T]) removeOffered(ctx context.Context, object T, send func(context.Context, T) error) error {
	// A delete during the wait can leave this as the last such access, which then waits again.
	var waited Reliance
	reliance, unsure := s.relianceOn(ctx, object)
	for reliance > waited && s.isStillHeld(object) {
		if err := s.awaitTaker(ctx, quietForOwn(reliance), object); err != nil {
			return fmt.Errorf("%w while waiting for the rest of the apply to finish", err)
		}
		if waited = reliance; waited == AdminAccess {
			reliance, unsure = s.relianceOn(ctx, object)
		}
	}
	s.AwaitCreates(ctx)
	unlock, err := s.lock(ctx, append(s.KeysOf(object), s.ID(object).Key()), true)
	if err != nil {
		return err
	}
	defer unlock()
	switch {
	case !s.isStillHeld(object):
		return nil
	case s.anyClaim(object, func(c *claim[T]) bool { return c.unmet }):
		return ErrStillConfigured
	case waited != NotOwnAccess && s.runHasFailed():
		return errors.Join(ErrRunFailed, unsure)
	}
	return send(ctx, object)
}

func (s *Store[T]) runHasFailed() bool {
	s.client.run.mu.Lock()
	defer s.client.run.mu.Unlock()
	return s.client.run.failed
}

// makeRoom deletes an object that stands in the way of a create, unless the create needs the access that it gives.
func (s *Store[T]) makeRoom(ctx context.Context, object T) error {
	s.AwaitCreates(ctx)
	if reliance, _ := s.relianceOn(ctx, object); reliance >= AdminAccess {
		// One at a time, or each of two would count on the other.
		unlock, err := s.lock(ctx, []string{"administrator access"}, false)
		if err != nil {
			return err
		}
		defer unlock()
		if reliance, unsure := s.relianceOn(ctx, object); reliance == LastAdminAccess {
			return errors.Join(ErrWouldLockOut, unsure)
		}
	}
	return s.delete(ctx, object)
}

func (s *Store[T]) delete(ctx context.Context, object T) error {
	switch err := s.write(ctx, object, false, func(ctx context.Context) error { return s.Delete(ctx, object) }); {
	case errors.Is(err, ErrNothingToWrite):
	case err == nil, s.isGone(err):
		s.record(object, Deleted, nil)
	default:
		s.client.run.update(func() { s.claimOf(s.ID(object).Key()).deleteFailed = true })
		return err
	}
	return nil
}
