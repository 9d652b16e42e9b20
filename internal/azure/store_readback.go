package azure

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/parallel"
)

const (
	// promptReads is how many writes must read back at the first attempt before a create goes unread.
	promptReads = 10
	// sampleEvery has one create in so many read back even then, to notice lag that begins later.
	sampleEvery = 20
)

// readBackSample decides which creates are read back. A read that shows an object at once has only said that reads do
// not lag just now, which one read can say for many objects. Once any read has missed a write, every write is read back.
type readBackSample[T any] struct {
	// turn is held while the unread objects are read, so that everyone who needs them waits.
	turn gate

	mu          sync.Mutex
	prompt      int
	missed      bool
	sinceSample int
	unread      []T
}

// skips reports whether a new object may go unread, and if so remembers it.
func (r *readBackSample[T]) skips(object T) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.missed || r.prompt < promptReads {
		return false
	}
	if r.sinceSample = (r.sinceSample + 1) % sampleEvery; r.sinceSample == 0 {
		return false
	}
	r.unread = append(r.unread, object)
	return true
}

// note records whether a read showed a write.
func (r *readBackSample[T]) note(shown bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.missed = r.missed || !shown; shown {
		r.prompt++
	}
}

func (r *readBackSample[T]) status() (unread []T, missed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.unread), r.missed
}

// forget drops the oldest unread objects.
func (r *readBackSample[T]) forget(count int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unread = slices.Delete(r.unread, 0, count)
}

// confirm returns a written object once what comes next can rely on it or, with an error, as it was written.
func (s *Store[T]) confirm(ctx context.Context, written T, isNew bool) (T, error) {
	if isNew && s.AnswerSuffices != nil && s.AnswerSuffices(written) && s.sample.skips(written) {
		return written, nil
	}
	read, err := s.readBack(ctx, written, s.ReadLag)
	if _, missed := s.sample.status(); missed && err == nil {
		s.AwaitCreates(ctx) // The lag may have begun before this write.
	}
	return read, err
}

// AwaitCreates waits, for up to ReadLag, until reads show the objects that this run created and did not read back.
// Call it before relying on them: a listing could miss one, and a delete could remove what one replaces too soon.
func (s *Store[T]) AwaitCreates(ctx context.Context) {
	deadline := time.Now().Add(s.ReadLag)
	if s.sample.turn.enter(ctx) != nil {
		return
	}
	defer s.sample.turn.leave()
	unread, _ := s.sample.status()
	var fresh SharedReads[T]
	parallel.Map(concurrentParts, unread, func(_ int, written T) (none struct{}) {
		if listings := s.Listings(written); len(listings) > 0 {
			if listed, ok := fresh.Listed(ctx, s.ID(written).Key(), listings...); ok && s.Shows(listed, written) {
				return none
			}
		}
		// Azure has completed the write, so it counts even if reads never show it.
		_, _ = s.readBack(ctx, written, max(time.Until(deadline), RetryOnce))
		return none
	})
	s.sample.forget(len(unread))
}

// readBack returns the object as reads show it or, with an error, as it was written.
func (s *Store[T]) readBack(ctx context.Context, written T, limit time.Duration) (T, error) {
	var read T
	err := WaitUpTo(ctx, Within(ctx, limit), s.describe(written)+" to read back", func(ctx context.Context) (err error) {
		defer func() { s.sample.note(err == nil) }()
		for range max(s.AgreeingReads, 1) {
			switch read, err = s.getBy(ctx, s.Get, written); {
			case s.isGone(err), IsNotFound(err):
				return NotYet(err)
			case err != nil:
				return err
			case !s.Shows(read, written):
				return NotYet(errors.New("Azure still shows an earlier version"))
			}
		}
		return nil
	})
	if err != nil {
		return written, err
	}
	return read, nil
}
