package azure

import (
	"context"
	"slices"
	"time"
)

// One apply can pass an object from one resource to another, and Terraform runs the two in either order. The holder
// offers the object as soon as it starts, which lets two resources swap. The taker claims it by writing it. Until then
// it is still the holder's.

// claim is what the resources of this run want of one key.
type claim[T any] struct {
	offer *offer[T]
	// withdrawn is set once a holder has ended its offer.
	withdrawn bool
	// requests counts the creates that are under way.
	requests int
	// unmet is set once a create has failed, and freed while this run's last write under the key is a delete or a renaming.
	unmet, freed bool
	// deleteFailed is set under an ID that its holder therefore keeps in state, whether or not it exists.
	deleteFailed bool
	locked       bool
}

type offer[T any] struct {
	object T
	// left is set if the holder has left state, so that only the taker can record the object.
	left bool
}

// claimOf must be called under the run's mutex.
func (s *Store[T]) claimOf(key string) *claim[T] {
	if s.claims[key] == nil {
		s.claims[key] = &claim[T]{}
	}
	return s.claims[key]
}

func (s *Store[T]) anyClaim(object T, test func(*claim[T]) bool) bool {
	s.client.run.mu.Lock()
	defer s.client.run.mu.Unlock()
	return slices.ContainsFunc(s.KeysOf(object), func(key string) bool { return test(s.claimOf(key)) })
}

// lock keeps the writes under some keys apart. With afterCreates it also lets the creates that are under way finish.
func (s *Store[T]) lock(ctx context.Context, keys []string, afterCreates bool) (unlock func(), err error) {
	set := func(locked bool) {
		for _, key := range keys {
			s.claimOf(key).locked = locked
		}
	}
	err = s.client.run.until(ctx, 0, func() bool {
		if slices.ContainsFunc(keys, func(key string) bool {
			return s.claimOf(key).locked || afterCreates && s.claimOf(key).requests > 0
		}) {
			return false
		}
		set(true)
		return true
	})
	return func() { s.client.run.update(func() { set(false) }) }, err
}

// Claim protects an object from every delete of this run.
func (s *Store[T]) Claim(object T) {
	key := s.ID(object).Key()
	s.client.run.update(func() { s.claimed[key] = object })
}

// Claimed reports whether a create or update of this run has taken the object.
func (s *Store[T]) Claimed(object T) bool {
	_, claimed := s.claimedAs(object)
	return claimed
}

// claimedAs returns the object as the resource that has taken it wants it.
func (s *Store[T]) claimedAs(object T) (wanted T, claimed bool) {
	s.client.run.mu.Lock()
	defer s.client.run.mu.Unlock()
	wanted, claimed = s.claimed[s.ID(object).Key()]
	return wanted, claimed
}

// AwaitClaims returns once all the objects are claimed, or after limit.
func (s *Store[T]) AwaitClaims(ctx context.Context, limit time.Duration, objects ...T) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for _, object := range objects {
		key := s.ID(object).Key()
		_ = s.client.run.until(ctx, 0, func() bool { // The limit is no failure.
			_, claimed := s.claimed[key]
			return claimed
		})
	}
}

// AwaitClaimsOrLull returns once all the objects are claimed, or the apply has done nothing else for the lull. It leaves
// time for the caller's own writes. It reports whether another operation has failed, which may keep a claim from coming.
func (s *Store[T]) AwaitClaimsOrLull(ctx context.Context, lull time.Duration, objects ...T) (runFailed bool) {
	ctx, cancel := context.WithTimeout(ctx, Within(ctx, HierarchyCacheTime))
	defer cancel()
	_ = s.client.run.awaitQuiet(ctx, quiet{rank: releaseRank, lull: lull, spacing: applySpacing}, func() bool { // The limit is no failure.
		runFailed = s.client.run.failed
		return !slices.ContainsFunc(objects, func(object T) bool {
			_, claimed := s.claimed[s.ID(object).Key()]
			return !claimed
		})
	})
	return runFailed
}

// Offer says that the object's holder is giving it up. Remove or Withdraw must follow.
func (s *Store[T]) Offer(object T) {
	s.client.run.update(func() { s.offerUnder(&offer[T]{object: object}, s.KeysOf(object)) })
}

// Leave offers an object whose holder is leaving state without deleting it, for a create that comes later. That may
// know it by a further key. Leave reports false, and does nothing, if another object is on offer under that.
func (s *Store[T]) Leave(object T, further ...string) (left bool) {
	s.client.run.update(func() {
		if left = !slices.ContainsFunc(further, func(key string) bool { return s.claimOf(key).offer != nil }); left {
			s.offerUnder(&offer[T]{object: object, left: true}, append(s.KeysOf(object), further...))
		}
	})
	return left
}

// IsLeft reports an object that Leave has offered, and that no resource has taken.
func (s *Store[T]) IsLeft(object T) bool {
	return s.anyClaim(object, func(c *claim[T]) bool { return c.offer != nil && c.offer.left }) && s.isStillHeld(object)
}

func (s *Store[T]) offerUnder(offer *offer[T], keys []string) {
	for _, key := range keys {
		s.claimOf(key).offer, s.claimOf(key).withdrawn = offer, offer == nil
	}
}

// Withdraw ends an offer, and reports whether the object is still its holder's.
func (s *Store[T]) Withdraw(object T) (stillHeld bool) {
	s.client.run.update(func() {
		s.offerUnder(nil, slices.DeleteFunc(s.KeysOf(object), func(key string) bool {
			return s.claimOf(key).offer == nil || !s.ID(s.claimOf(key).offer.object).Equal(s.ID(object))
		}))
	})
	// A taker that has begun decides who holds the object, and ends within its own timeout.
	unlock, _ := s.lock(context.Background(), s.KeysOf(object), false)
	defer unlock()
	return s.isStillHeld(object)
}

func (s *Store[T]) isStillHeld(object T) bool {
	return !s.Claimed(object) && s.client.OutcomeOf(s.ID(object)) != Deleted
}

// offered returns the object that is on offer under a key, unless it has been taken or deleted.
func (s *Store[T]) offered(key string) (object T, ok bool) {
	s.client.run.mu.Lock()
	offer := s.claimOf(key).offer
	s.client.run.mu.Unlock()
	if offer == nil {
		return object, false
	}
	return offer.object, s.isStillHeld(offer.object)
}

// Abandon records that a resource has failed to get an object, so that no holder deletes it. If the object's holder has
// left state, it returns the object, which the failed resource must record.
func (s *Store[T]) Abandon(want T) (left T, ok bool) {
	var found *offer[T]
	if keys := s.KeysOf(want); len(keys) > 0 {
		s.client.run.update(func() {
			c := s.claimOf(keys[0])
			c.unmet, found = true, c.offer
		})
	}
	if found == nil || !found.left || !s.isStillHeld(found.object) {
		return left, false
	}
	s.Claim(found.object)
	return found.object, true
}

// awaitTaker returns once a resource has taken the offered object or failed to, or the run has gone quiet.
func (s *Store[T]) awaitTaker(ctx context.Context, wait quiet, object T) error {
	id, keys := s.ID(object).Key(), s.KeysOf(object)
	return s.client.run.awaitQuiet(ctx, wait, func() bool {
		_, claimed := s.claimed[id]
		return claimed || s.client.run.writes[id].outcome == Deleted ||
			slices.ContainsFunc(keys, func(key string) bool { return s.claimOf(key).unmet })
	})
}

// HandOver stands in for Remove where the object must not be deleted. It reports whether another resource took it.
func (s *Store[T]) HandOver(ctx context.Context, object T) (taken bool, err error) {
	return s.handOver(ctx, quietForHandOver, object, ErrStillConfigured)
}

// HandOverDeposed is HandOver for a delete that cannot know whether any resource takes the object.
func (s *Store[T]) HandOverDeposed(ctx context.Context, object T) (taken bool, err error) {
	return s.handOver(ctx, quietForDeposed, object, ErrMayBeConfigured)
}

func (s *Store[T]) handOver(ctx context.Context, wait quiet, object T, afterFailure error) (taken bool, err error) {
	s.Offer(object)
	err = s.awaitTaker(ctx, wait, object)
	switch {
	case !s.Withdraw(object):
		return true, nil
	case err == nil && (s.runHasFailed() || s.anyClaim(object, func(c *claim[T]) bool { return c.unmet })):
		return false, afterFailure
	}
	return false, err
}
