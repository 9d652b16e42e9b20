package azure

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	firstPause   = 40 * time.Millisecond
	longestPause = 10 * time.Second
	// A wait that has lasted this long is logged at the info level.
	longWait = 5 * time.Second
)

type notYetError struct {
	seen  error
	pause time.Duration
}

func (e *notYetError) Error() string { return e.seen.Error() }

// NotYet tells Wait to try again. seen says what stands in the way, and is reported if time runs out.
func NotYet(seen error) error { return NotYetFor(0, seen) }

// NotYetFor is NotYet with a least pause, such as a Retry-After.
func NotYetFor(pause time.Duration, seen error) error { return &notYetError{seen: seen, pause: pause} }

// Wait calls check until it returns anything but NotYet: at once, then soon, then less and less often. what completes
// "waiting for". When the context ends first, the error wraps both the context's error and the last thing seen.
func Wait(ctx context.Context, what string, check func(context.Context) error) error {
	return WaitUpTo(ctx, 0, what, check)
}

// WaitUpTo is Wait with a limit of its own (0 for none), after which it returns the last thing seen.
func WaitUpTo(ctx context.Context, limit time.Duration, what string, check func(context.Context) error) error {
	started := time.Now()
	var seen error
	for pause := firstPause; ; pause = min(pause*2, longestPause) {
		err := check(ctx)
		var pending *notYetError
		if !errors.As(err, &pending) {
			if err != nil && seen != nil && ctx.Err() != nil && !InDoubt(err) {
				return outOfTime(ctx, what, seen)
			}
			return err
		}
		seen = pending.seen
		waited := time.Since(started)
		if limit > 0 {
			if waited >= limit {
				return seen
			}
			pause = min(pause, limit-waited)
		}
		logWait(ctx, waited, fmt.Sprintf("%s: %s", what, seen))
		if sleep(ctx, max(jitter(pause), pending.pause)) != nil {
			return outOfTime(ctx, what, seen)
		}
	}
}

func outOfTime(ctx context.Context, what string, seen error) error {
	return fmt.Errorf("%w while waiting for %s. Last seen: %w", &endedError{ctx.Err()}, what, seen)
}

// endedError words the end of a context for users.
type endedError struct{ cause error }

func (e *endedError) Unwrap() error { return e.cause }

func (e *endedError) Error() string {
	if errors.Is(e.cause, context.DeadlineExceeded) {
		return "timed out"
	}
	return "interrupted"
}

func logWait(ctx context.Context, length time.Duration, what string) {
	log := tflog.Debug
	if length >= longWait {
		log = tflog.Info
	}
	log(ctx, fmt.Sprintf("waiting (%s) for %s", length.Round(time.Millisecond), what))
}

// jitter keeps callers that failed together from retrying together.
func jitter(pause time.Duration) time.Duration {
	return pause + rand.N(min(pause, longestPause)/4+1)
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// gate is a mutex that a caller can give up waiting for.
type gate chan struct{}

func newGate() gate { return make(gate, 1) }

func (g gate) enter(ctx context.Context) error {
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return &endedError{ctx.Err()}
	}
}

func (g gate) leave() { <-g }
