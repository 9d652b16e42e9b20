package azure

import (
	"context"
	"errors"
	"time"
)

// Result is what a write leaves a resource with.
type Result[T any] struct {
	Object T
	// Exists is set if Object belongs in state, which it can after an error too.
	Exists bool
	// Sent is set if Azure has applied a write, or may have.
	Sent bool
	// Unconfirmed says why a completed write could not be read back.
	Unconfirmed error
}

// ErrNothingToWrite is how Put and Delete say that Azure already has it so.
var ErrNothingToWrite = errors.New("there is nothing to write")

// Update writes an object that is in state. A whole object would overwrite what has changed since the plan, so it is
// read first, and unchanged must accept it.
func (s *Store[T]) Update(ctx context.Context, recorded, want T, writtenAt time.Time, unchanged func(current T) error) (Result[T], error) {
	unlock, err := s.claimAndLock(ctx, want)
	if err != nil {
		return Result[T]{}, err
	}
	defer unlock()

	current := recorded
	if !s.Patches {
		if current, err = s.readUnchanged(ctx, recorded, writtenAt, unchanged); err != nil {
			return Result[T]{}, err
		}
	}
	// A read that shows the wanted object, where state has another, may be of a version from before the last write.
	if s.Shows(current, want) && s.Shows(recorded, want) {
		return Result[T]{Object: current, Exists: true}, nil
	}
	return s.put(ctx, want, &current)
}

func (s *Store[T]) claimAndLock(ctx context.Context, object T) (unlock func(), err error) {
	s.Claim(object)
	return s.lock(ctx, []string{s.ID(object).Key()}, false)
}

// readUnchanged reads the object that a write would overwrite, and fails unless unchanged accepts it.
func (s *Store[T]) readUnchanged(ctx context.Context, recorded T, writtenAt time.Time, unchanged func(current T) error) (T, error) {
	limit := StaleReadLimit
	if time.Since(writtenAt) < s.ReadLag {
		limit = BriefLag
	}
	current, err := s.readUntil(ctx, limit, s.Get, recorded, func(current T) bool { return unchanged(current) == nil })
	if err == nil {
		err = unchanged(current)
	}
	return current, err
}

// put sends one object, and waits until what comes next can rely on it.
func (s *Store[T]) put(ctx context.Context, want T, current *T) (Result[T], error) {
	stored, isNew := want, current == nil
	isOwn, canTell := s.recogniserOf(want)
	err := s.write(ctx, want, isNew, func(ctx context.Context) error {
		answer, err := s.Put(ctx, want, current)
		if err == nil || errors.Is(err, ErrNothingToWrite) {
			stored = answer
		}
		return err
	})
	if InDoubt(err) && isNew && canTell {
		if found, readErr := s.readUntil(ctx, BriefLag, s.Get, want, isOwn); readErr == nil && isOwn(found) {
			stored, err = found, nil
		}
	}
	result := Result[T]{Object: stored, Exists: true, Sent: true}
	switch {
	case errors.Is(err, ErrNothingToWrite):
		s.Claim(stored)
		result.Sent = false
		return result, nil
	case errors.Is(err, ErrUnreadable):
		result.Unconfirmed = err
	case InDoubt(err):
		s.client.RecordWrite(s.ID(want), Unanswered)
		result.Exists = isNew
		return result, err
	case err != nil:
		return Result[T]{}, err
	}
	s.Claim(stored)
	if isNew {
		s.record(stored, Created, nil)
	} else {
		s.record(stored, Updated, s.KeysOf(*current))
	}
	if result.Unconfirmed == nil {
		result.Object, result.Unconfirmed = s.confirm(ctx, stored, isNew)
	}
	return result, nil
}

// recogniserOf says whether a read is of a create whose response was lost. The ID was free, so what holds it now is that
// write. But reads may still show what this run deleted there, and only a difference that no update can make tells the two apart.
func (s *Store[T]) recogniserOf(want T) (isOwn func(read T) bool, canTell bool) {
	isAlike := func(other T) bool { return s.CanUpdate == nil || s.CanUpdate(want, other) }
	former, outcome := s.Written(s.ID(want))
	return func(read T) bool { return isAlike(read) && (s.ShowsCreate == nil || s.ShowsCreate(read, want)) },
		!s.AlwaysExists && (outcome != Deleted || !isAlike(former))
}

// record notes a write, which frees the keys that the object had before and has no longer.
func (s *Store[T]) record(object T, outcome Outcome, formerKeys []string) {
	id := s.ID(object)
	s.client.run.update(func() {
		s.written[id.Key()], s.client.run.writes[id.Key()] = object, write{id, outcome}
		for _, key := range formerKeys {
			s.claimOf(key).freed = true
		}
		for _, key := range s.KeysOf(object) {
			s.claimOf(key).freed = outcome == Deleted
		}
	})
}

// write retries a Put or Delete through the lag that every kind has, and that of its own.
func (s *Store[T]) write(ctx context.Context, object T, isNew bool, send func(context.Context) error) error {
	return s.client.RetryLag(ctx, "Azure to accept the change to "+s.describe(object), func(err error) time.Duration {
		switch {
		case HasCode(err, "ScopeLocked") && s.client.wroteLockOver(s.ID(object)):
			return LockLag
		case HasCode(err, "ScopeLocked"):
			return StaleReadLimit
		case isNew && s.isConflict(err) && s.anyClaim(object, func(c *claim[T]) bool { return c.freed }):
			return BriefLag
		case isNew && s.isConflict(err), s.Lag == nil:
			return 0
		}
		return s.Lag(ctx, object, err)
	}, func(ctx context.Context) error { return s.withAccess(ctx, object, send) })
}

func (s *Store[T]) isConflict(err error) bool {
	return s.ConflictCode != "" && HasCode(err, s.ConflictCode)
}
