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

// limiter paces all requests by a model of Resource Manager's token buckets, corrected by every answer's headers.
type limiter struct {
	mu      sync.Mutex
	buckets map[bucketKey]*bucket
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

// admit waits until the request's bucket has a token. Call done with the answer, or with nil if there was none.
func (l *limiter) admit(ctx context.Context, request *http.Request) (done func(*Response), err error) {
	key := keyOf(request)
	what := fmt.Sprintf("Azure's rate limit on %s %s", key.level(), key.class)
	for ctx.Err() == nil {
		l.mu.Lock()
		b := l.bucket(key)
		pause, doneBefore := b.take(time.Now()), b.done
		l.mu.Unlock()
		if pause <= 0 {
			return func(response *Response) {
				l.mu.Lock()
				defer l.mu.Unlock()
				b.correct(time.Now(), key, doneBefore, response)
			}, nil
		}
		logWait(ctx, pause, what)
		if sleep(ctx, jitter(pause)) != nil {
			return nil, fmt.Errorf("%w while waiting for %s", &endedError{ctx.Err()}, what)
		}
	}
	return nil, &endedError{ctx.Err()}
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
	const prefix = "X-Ms-Ratelimit-Remaining-"
	if remaining, err := strconv.Atoi(response.Header.Get(prefix + key.level() + "-" + key.class)); err == nil {
		// Any request that overlapped this one may have reached Azure after the header was written.
		overlapping := b.sent - doneBefore - 1
		b.tokens, b.countedAt, b.metered = float64(max(remaining-overlapping, 0)), now, true
	} else if response.Header.Get(prefix+"subscription-global-"+key.class) != "" {
		b.metered = true // Subscription reads report only the bucket that all callers share, so the model stands alone.
	}
	if response.Status == http.StatusTooManyRequests {
		b.tokens, b.countedAt = 0, now
		if until := now.Add(retryAfter(response.Header)); until.After(b.closedUntil) {
			b.closedUntil = until
		}
	}
}
