package azure

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const remainingPrefix = "X-Ms-Ratelimit-Remaining-"

// limiter paces all requests by a model of Resource Manager's token buckets, corrected by every answer's headers.
type limiter struct {
	mu      sync.Mutex
	buckets map[bucketKey]*bucket

	groupCalls, associationWrites groupCounter
}

// bucketKey names one of Azure's buckets. The subscription is empty for the tenant's.
type bucketKey struct {
	subscription, class string
}

type bucket struct {
	size, perSecond float64
	tokens          float64
	countedAt       time.Time
	// metered is set by the first rate limit header: a server that sends none is not paced.
	metered     bool
	closedUntil time.Time
	sent, done  int
}

func keyOf(request *http.Request) bucketKey {
	key := bucketKey{class: "writes"}
	switch request.Method {
	case http.MethodGet:
		key.class = "reads"
	case http.MethodDelete:
		key.class = "deletes"
	}
	if rest, ok := strings.CutPrefix(strings.ToLower(request.URL.Path), "/subscriptions/"); ok {
		key.subscription, _, _ = strings.Cut(rest, "/")
	}
	return key
}

func (k bucketKey) level() string {
	if k.subscription == "" {
		return "tenant"
	}
	return "subscription"
}

// admit waits until the request's limits allow it. Call done with the answer, or with nil if there was none.
func (l *limiter) admit(ctx context.Context, request *http.Request) (done func(*Response), err error) {
	for ctx.Err() == nil {
		done, pause, limit := l.tryAdmit(request)
		if pause <= 0 {
			return done, nil
		}
		what := "Azure's rate limit on " + limit
		logWait(ctx, pause, what)
		if sleep(ctx, jitter(pause)) != nil {
			return nil, fmt.Errorf("%w while waiting for %s", &endedError{ctx.Err()}, what)
		}
	}
	return nil, &endedError{ctx.Err()}
}

// tryAdmit charges the request to its limits, or says how long to wait, and for which.
func (l *limiter) tryAdmit(request *http.Request) (done func(*Response), pause time.Duration, limit string) {
	key, counter := keyOf(request), l.groupCounterOf(request)
	l.mu.Lock()
	defer l.mu.Unlock()
	if counter != nil {
		if pause := counter.pause(time.Now()); pause > 0 {
			return nil, pause, "management groups"
		}
	}
	b := l.bucket(key)
	if pause := b.take(time.Now()); pause > 0 {
		return nil, pause, key.level() + " " + key.class
	}
	doneBefore, correctCounter := b.done, func(time.Time, *Response) bool { return false }
	if counter != nil {
		correctCounter = counter.spend()
	}
	return func(response *Response) {
		l.mu.Lock()
		defer l.mu.Unlock()
		now := time.Now()
		b.correct(now, key, doneBefore, response)
		// The counter's refusal leaves the bucket open, for the policy and role requests that share it.
		if refused := correctCounter(now, response); !refused && response != nil && response.Status == http.StatusTooManyRequests {
			b.tokens, b.countedAt, b.closedUntil = 0, now, reopensAt(b.closedUntil, now, response)
		}
	}, 0, ""
}

func (l *limiter) bucket(key bucketKey) *bucket {
	if l.buckets[key] == nil {
		b := &bucket{size: 200, perSecond: 10}
		if key.class == "reads" {
			b = &bucket{size: 250, perSecond: 25}
		}
		b.tokens, b.countedAt = b.size, time.Now()
		if l.buckets == nil {
			l.buckets = map[bucketKey]*bucket{}
		}
		l.buckets[key] = b
	}
	return l.buckets[key]
}

// take spends a token, or says how long to wait for one.
func (b *bucket) take(now time.Time) time.Duration {
	if now.Before(b.closedUntil) {
		return b.closedUntil.Sub(now)
	}
	b.tokens = min(b.size, b.tokens+now.Sub(b.countedAt).Seconds()*b.perSecond)
	b.countedAt = now
	if b.metered && b.tokens < 1 {
		return time.Millisecond + time.Duration((1-b.tokens)/b.perSecond*float64(time.Second))
	}
	b.tokens = max(b.tokens-1, 0)
	b.sent++
	return 0
}

func (b *bucket) correct(now time.Time, key bucketKey, doneBefore int, response *Response) {
	b.done++
	if response == nil {
		return
	}
	if remaining, err := strconv.Atoi(response.Header.Get(remainingPrefix + key.level() + "-" + key.class)); err == nil {
		// Any request that overlapped this one may have reached Azure after the header was written.
		overlapping := b.sent - doneBefore - 1
		b.tokens, b.countedAt, b.metered = float64(max(remaining-overlapping, 0)), now, true
	} else if response.Header.Get(remainingPrefix+"subscription-global-"+key.class) != "" {
		b.metered = true // Subscription reads report only the bucket that all callers share, so the model stands alone.
	}
}

// reopensAt obeys a refusal's Retry-After, unless an earlier one asked for longer.
func reopensAt(closedUntil, now time.Time, refusal *Response) time.Time {
	if until := now.Add(retryAfter(refusal.Header)); until.After(closedUntil) {
		return until
	}
	return closedUntil
}
