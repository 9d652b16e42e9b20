package arm

import (
	"math"
	"net/http"
	"strconv"
	"time"
)

const (
	remainingHeader = "x-ms-ratelimit-remaining-"
	// A subscription's buckets for all callers together are this many times the size of each caller's own.
	sharedBucketFactor = 15
)

type throttle struct {
	levels   map[string]*level
	counters map[string]*counter
	retryAt  map[string]time.Time // when each throttled request may come back
}

// level is how full one bucket is.
type level struct {
	tokens float64
	at     time.Time
}

type counter struct {
	used int
	ends time.Time
}

// spendLimits charges the request to its buckets and counter. It returns the rate-limit headers, and a 429 if one is
// spent.
func (c *Call) spendLimits(route *Route) (map[string]int, *Reply) {
	t := &c.server.throttle
	if t.levels == nil {
		*t = throttle{levels: map[string]*level{}, counters: map[string]*counter{}, retryAt: map[string]time.Time{}}
	}
	remaining := map[string]int{}
	refusal := c.spendBuckets(remaining)
	if refusal == nil && route.counterLimit > 0 && c.Behaviour.GroupCounterWindow > 0 {
		refusal = c.spendCounter(route.counterLimit, remaining)
	}
	return remaining, refusal
}

func (c *Call) bucket() (verb string, bucket Bucket) {
	switch c.Method {
	case http.MethodGet:
		return "read", c.Behaviour.ReadBucket
	case http.MethodDelete:
		return "delete", c.Behaviour.DeleteBucket
	default:
		return "write", c.Behaviour.WriteBucket
	}
}

func (c *Call) spendBuckets(remaining map[string]int) *Reply {
	verb, bucket := c.bucket()
	if bucket.Size == 0 {
		return nil
	}
	t, subscription := &c.server.throttle, ParseScope(c.Path).Subscription
	own := t.refilled(c.Caller+subscription+verb, bucket, c.Now)
	levels, wait := map[string]*level{"tenant-": own}, own.wait(bucket)
	if subscription != "" {
		large := Bucket{bucket.Size * sharedBucketFactor, bucket.RefillPerSecond * sharedBucketFactor}
		shared := t.refilled(subscription+verb, large, c.Now)
		levels, wait = map[string]*level{"subscription-": own, "subscription-global-": shared}, max(wait, shared.wait(large))
	}
	request := c.Caller + c.String() + c.Query.Encode()
	// An early retry is refused even if a token has come in. It does not put the time back, since parallel requests for
	// one address look the same, and would then starve each other.
	early := t.retryAt[request].Sub(c.Now)
	if wait = max(wait, early); early <= 0 {
		delete(t.retryAt, request)
	}
	for name, level := range levels {
		if wait <= 0 {
			level.tokens--
		}
		remaining[remainingHeader+name+verb+"s"] = int(level.tokens)
	}
	delete(remaining, remainingHeader+"subscription-reads") // Azure reports only the shared bucket for these.
	if wait <= 0 {
		return nil
	}

	seconds := WholeSeconds(wait)
	if early <= 0 {
		t.retryAt[request] = c.Now.Add(time.Duration(seconds) * time.Second)
	}
	code, subject := "TenantRequestsThrottled", "tenant '"+TenantID+"'"
	if subscription != "" {
		code, subject = "SubscriptionRequestsThrottled", "subscription '"+subscription+"'"
	}
	return Refuse(http.StatusTooManyRequests, code,
		"Number of '%s' requests for %s actor '%s' exceeded. Please try again after '%d' seconds after additional tokens are available. Refer to https://aka.ms/arm-throttling for additional information.",
		verb, subject, c.Caller, seconds).With("Retry-After", strconv.Itoa(seconds))
}

func (t *throttle) refilled(key string, bucket Bucket, now time.Time) *level {
	l := t.levels[key]
	if l == nil {
		l = &level{tokens: float64(bucket.Size), at: now}
		t.levels[key] = l
	}
	l.tokens, l.at = min(float64(bucket.Size), l.tokens+now.Sub(l.at).Seconds()*bucket.RefillPerSecond), now
	return l
}

// wait is the time until the bucket has a token.
func (l *level) wait(bucket Bucket) time.Duration {
	if l.tokens >= 1 {
		return 0
	}
	return time.Duration(min((1-l.tokens)/bucket.RefillPerSecond, time.Hour.Seconds()) * float64(time.Second))
}

func (c *Call) spendCounter(limit int, remaining map[string]int) *Reply {
	counters, key := c.server.throttle.counters, c.Caller+strconv.Itoa(limit)
	if counters[key] == nil || c.Now.After(counters[key].ends) {
		counters[key] = &counter{ends: c.Now.Add(c.Behaviour.GroupCounterWindow)}
	}
	count := counters[key]
	count.used++
	remaining[remainingHeader+"managementgroups-requests"] = max(0, limit-count.used)
	if count.used <= limit {
		return nil
	}
	seconds := WholeSeconds(count.ends.Sub(c.Now))
	return Refuse(http.StatusTooManyRequests, "ResourceRequestsThrottled",
		"Number of requests for Microsoft.Management exceeded the limit of '%d' for time interval '%s'. Please try again after '%d' seconds.",
		limit, time.Time{}.Add(c.Behaviour.GroupCounterWindow).Format(time.TimeOnly), seconds).With("Retry-After", strconv.Itoa(seconds))
}

func WholeSeconds(d time.Duration) int { return int(math.Ceil(d.Seconds())) }
