package azure

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// How long an answer may be put down to lag.
const (
	// RetryOnce allows one more attempt, with a fresh token.
	RetryOnce = time.Nanosecond
	// StaleReadLimit is how long a read that contradicts state is repeated before it is believed.
	StaleReadLimit = 2 * time.Second
	// BriefLag is for an error that is as likely to be a mistake as lag. Reads 10 s apart have been seen to disagree.
	BriefLag = 20 * time.Second
	// HierarchyCacheTime is how long Resource Manager caches the hierarchy with a token.
	HierarchyCacheTime = 30 * time.Minute
	// newGroupAccessLag is the longest that access to a new management group is reported to take.
	newGroupAccessLag = 15 * time.Minute
	// UntilTimeout leaves the limit to the context.
	UntilTimeout = 1000 * time.Hour
	// LockLag follows azurerm's wait, since no bound is known.
	LockLag = 2 * time.Minute
)

// LockType is the resource type of a management lock, which can block a write to an object of any kind.
const LockType = "Microsoft.Authorization/locks"

// AccessLag is how long access may take to follow a change to the hierarchy.
func (c *Client) AccessLag() time.Duration {
	if c.session.cannotRenew.Load() {
		return HierarchyCacheTime
	}
	return newGroupAccessLag
}

// Within shortens a limit so that it ends before the context does, with time left to explain a failure.
func Within(ctx context.Context, limit time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		return max(min(limit, left-min(left/2, time.Minute)), time.Nanosecond)
	}
	return limit
}

// RetryLag repeats an operation for as long as lag allows its error, counted from when that error code was first seen.
// Azure caches access and the hierarchy with the token, so each retry has a fresh one if there is one to be had.
// Once an attempt is in doubt, so is every error.
func (c *Client) RetryLag(ctx context.Context, what string, lag func(error) time.Duration, operation func(context.Context) error) error {
	var failedAt time.Time
	var final error
	firstSeen, inDoubt := map[string]time.Time{}, false
	err := WaitUpTo(ctx, Within(ctx, UntilTimeout), what, func(ctx context.Context) error {
		if !failedAt.IsZero() {
			c.session.renew(ctx, failedAt)
		}
		err := operation(ctx)
		if inDoubt = inDoubt || InDoubt(err); err == nil {
			return nil
		} else if inDoubt {
			err = Doubtful(err)
		}
		code, limit := Refusal(err).Code, lag(err)
		since, seenBefore := firstSeen[code]
		if limit == 0 || seenBefore && time.Since(since) >= limit {
			final = err
			return err
		}
		if failedAt = time.Now(); !seenBefore {
			firstSeen[code] = failedAt
		}
		return NotYet(err)
	})
	if err != nil && final == nil && ctx.Err() == nil {
		err = fmt.Errorf("timed out while waiting for %s. Last seen: %w", what, err)
	}
	if err != nil && inDoubt {
		return Doubtful(err)
	}
	return err
}

// RetryStaleRead repeats a read for up to limit while its result may be stale, because a replica can lack an object,
// or hold an old version, that an earlier read already showed. Then it returns the last object seen, if there was one.
func RetryStaleRead[T any](ctx context.Context, limit time.Duration, what string, read func(context.Context) (T, error), mayBeStale func(T, error) bool) (T, error) {
	var object T
	var readErr error
	seen, stale := false, errors.New("the read may be stale")
	err := WaitUpTo(ctx, Within(ctx, limit), "reads to agree on "+what, func(ctx context.Context) error {
		got, err := read(ctx)
		if readErr = err; err == nil {
			object, seen = got, true
		}
		if mayBeStale(got, err) {
			return NotYet(stale)
		}
		return err
	})
	switch {
	case !errors.Is(err, stale) || ctx.Err() != nil:
		return object, err
	case seen:
		return object, nil
	}
	return object, readErr
}
