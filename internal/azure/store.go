package azure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Kind is what a Store needs to know about one kind of object. Get and Delete are given the object as state has it.
type Kind[T any] struct {
	// Noun is the kind as users say it, such as "role assignment".
	Noun string
	// ID is the zero ID for an object that has no name yet.
	ID     func(T) resourceid.ID
	Get    func(ctx context.Context, at T) (T, error)
	Delete func(ctx context.Context, at T) error
	// Put returns the object as Azure stored it. current is nil for a new one, and is otherwise where Put finds the
	// properties that the provider does not model.
	Put func(ctx context.Context, want T, current *T) (T, error)
	// Listings could each hold the object, widest first, under the key of its ID.
	Listings func(T) []Listing[T]
	// Shows reports whether a read reflects a write.
	Shows func(read, written T) bool
	// NotFoundCode is Azure's error code for a missing object of this kind.
	NotFoundCode string
	// ReadLag is how long reads may miss a write.
	ReadLag time.Duration

	// The rest is optional.

	// WithAccess wraps every call, to wait for access to the object's scope.
	WithAccess func(ctx context.Context, scope resourceid.ID, call func(context.Context) error) error
	// Lag says for how long an error from Put or Delete may be lag.
	Lag func(ctx context.Context, object T, err error) time.Duration
	// AgreeingReads is how many reads in a row must show a write. The default is one.
	AgreeingReads int
	// AnswerSuffices reports that what Put returned has all that a read would give. It lets most creates go unread while
	// reads do not lag, so it is only for a kind that no other object refers to.
	AnswerSuffices func(stored T) bool

	// Keys say which other object is the same one, most exact first. The default is the key of its ID.
	Keys func(T) []string
	// WithName names an object whose configuration does not.
	WithName func(object T, name string) T
	// ConflictCode is Azure's refusal of an object that exists under another name, which FindConflict then finds.
	ConflictCode string
	FindConflict func(ctx context.Context, want T) (T, error)
	// GetBeforeCreate stands in for Get in the check that a name is free.
	GetBeforeCreate func(ctx context.Context, want T) (T, error)
	// ShowsCreate reports whether a read is of a create that got no response, where more than being found says so.
	ShowsCreate func(read, want T) bool
	// CanUpdate reports whether Azure can turn an object into the wanted one in place. The default is that it can.
	CanUpdate func(want, current T) bool
	// Reliance says whether the signed-in identity's access rests on the object. With an error it assumes so.
	Reliance func(ctx context.Context, object T) (Reliance, error)

	// AlwaysExists is for what is there before any create, as a subscription's parent is.
	AlwaysExists bool
	// Patches is for a Put that sends only what differs from current, and so needs no read first.
	Patches bool
}

// Store reads and writes one kind of object under the rules that all kinds share. It remembers what this run has
// written, and which resources are giving up and taking objects.
type Store[T any] struct {
	Kind[T]
	client *Client
	reads  *SharedReads[T]
	sample readBackSample[T]

	// These are guarded by the run's mutex.
	written map[string]T
	claimed map[string]T
	claims  map[string]*claim[T]
}

// NewStore makes a client's store for a kind. Kinds of one Go type share their count of single reads.
func NewStore[T any](client *Client, kind Kind[T]) *Store[T] {
	return &Store[T]{
		Kind: kind, client: client, reads: Service(client, func(*Client) *SharedReads[T] { return &SharedReads[T]{} }),
		written: map[string]T{}, claimed: map[string]T{}, claims: map[string]*claim[T]{}, sample: readBackSample[T]{turn: newGate()},
	}
}

var (
	// ErrGone means that Azure has said that an object, or its scope, does not exist.
	ErrGone = errors.New("does not exist")
	// ErrMayLag is an object that reads as gone so soon after its last write that the answer may be stale.
	ErrMayLag = errors.New("reads do not show it yet")
	// ErrNotListed is a search that found nothing, which like a 404 may be stale.
	ErrNotListed = errors.New("no listing shows it")
	// ErrHidden means that the signed-in identity cannot see an object, and that nothing says it is gone.
	ErrHidden = errors.New("the signed-in identity cannot see it")
)

// isNotFound goes by the code, since a proxy or a cloud that lacks an API version answers 404 too.
func (s *Store[T]) isNotFound(err error) bool {
	return IsNotFound(err) && HasCode(err, s.NotFoundCode) || IsScopeNotFound(err) || errors.Is(err, ErrNotListed)
}

func (s *Store[T]) isGone(err error) bool { return errors.Is(err, ErrGone) || s.isNotFound(err) }

// Named reports whether the object has an ID yet.
func (s *Store[T]) Named(object T) bool { return s.ID(object).Kind() != resourceid.KindTenant }

// KeysOf returns the object's Keys.
func (s *Store[T]) KeysOf(object T) []string {
	if s.Keys != nil {
		return s.Keys(object)
	}
	return []string{s.ID(object).Key()}
}

func (s *Store[T]) describe(object T) string { return s.Noun + " " + s.ID(object).String() }

func (s *Store[T]) withAccess(ctx context.Context, object T, call func(context.Context) error) error {
	if s.WithAccess == nil {
		return call(ctx)
	}
	return s.WithAccess(ctx, s.ID(object).Scope(), call)
}

func (s *Store[T]) getBy(ctx context.Context, get func(context.Context, T) (T, error), at T) (object T, err error) {
	err = s.withAccess(ctx, at, func(ctx context.Context) (err error) {
		object, err = get(ctx, at)
		return err
	})
	return object, err
}

// Read returns the object as it is now. One 404 may be stale, so ErrGone takes several.
func (s *Store[T]) Read(ctx context.Context, at T) (T, error) {
	return s.readUntil(ctx, StaleReadLimit, s.Get, at, func(T) bool { return true })
}

func (s *Store[T]) readUntil(ctx context.Context, limit time.Duration, get func(context.Context, T) (T, error), at T, expected func(T) bool) (T, error) {
	object, err := RetryStaleRead(ctx, limit, s.describe(at),
		func(ctx context.Context) (T, error) { return s.getBy(ctx, get, at) },
		func(object T, err error) bool { return s.isNotFound(err) || err == nil && !expected(object) })
	if s.isNotFound(err) {
		err = fmt.Errorf("it %w: %w", ErrGone, err)
	}
	return object, err
}

// Listed looks for the object in the listings that refreshes share. They may be stale.
func (s *Store[T]) Listed(ctx context.Context, at T, listings []Listing[T]) (object T, ok bool) {
	if len(listings) == 0 {
		return object, false
	}
	return s.reads.Listed(ctx, s.ID(at).Key(), listings...)
}

// Refresh reads an object that is in state, and was last written at the given time, if that is known. A shared listing
// can only confirm state, which matches decides: anything else is read singly.
func (s *Store[T]) Refresh(ctx context.Context, recorded T, writtenAt time.Time, matches func(T) bool) (T, error) {
	if listed, ok := s.Listed(ctx, recorded, s.Listings(recorded)); ok && matches(listed) {
		return listed, nil
	}
	if time.Since(writtenAt) > s.ReadLag {
		return s.Read(ctx, recorded)
	}
	object, err := s.readUntil(ctx, StaleReadLimit, s.Get, recorded, matches)
	if errors.Is(err, ErrGone) {
		return object, ErrMayLag
	}
	return object, err
}

// Written returns what this run last wrote under an ID or, if that was a delete, what it deleted.
func (s *Store[T]) Written(id resourceid.ID) (T, Outcome) {
	s.client.run.mu.Lock()
	defer s.client.run.mu.Unlock()
	return s.written[id.Key()], s.client.run.writes[id.Key()].outcome
}

// FindWritten returns an object that this run has created or updated.
func (s *Store[T]) FindWritten(match func(T) bool) (found T, ok bool) {
	s.client.run.mu.Lock()
	defer s.client.run.mu.Unlock()
	for key, object := range s.written {
		if s.client.run.writes[key].outcome != Deleted && match(object) {
			return object, true
		}
	}
	return found, false
}
