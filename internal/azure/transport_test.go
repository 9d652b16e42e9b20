package azure

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestThrottlingEndsOnlyAtTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sentAt []time.Time
		client := inMemory(t, func(w http.ResponseWriter, _ *http.Request) {
			sentAt = append(sentAt, time.Now())
			w.Header().Set("Retry-After", "17")
			reply(w, http.StatusTooManyRequests, "Too Many Requests")
		})
		started := time.Now()
		_, err := client.Do(within(t, 30*time.Minute), putThing)

		if waited := time.Since(started); waited != 30*time.Minute {
			t.Errorf("gave up after %s", waited)
		}
		if !errors.Is(err, context.DeadlineExceeded) || Status(err) != http.StatusTooManyRequests || InDoubt(err) {
			t.Errorf("want a timeout that reports the 429 and is not in doubt, got %v", err)
		}
		for i := 1; i < len(sentAt); i++ {
			if gap := sentAt[i].Sub(sentAt[i-1]); gap < 17*time.Second {
				t.Fatalf("retried after %s, before Retry-After", gap)
			}
		}
	})
}

func TestWhichAnswersAreRetried(t *testing.T) {
	for status, attempts := range map[int]int{400: 1, 403: 1, 404: 1, 409: 1, 501: 1, 408: maxFaults, 500: maxFaults, 503: maxFaults} {
		synctest.Test(t, func(t *testing.T) {
			sent := 0
			client := inMemory(t, func(w http.ResponseWriter, r *http.Request) {
				if body, _ := io.ReadAll(r.Body); string(body) == `{"a":1}` {
					sent++
				}
				reply(w, status, "")
			})
			_, err := client.Do(within(t, time.Hour), putThing)
			if sent != attempts || Status(err) != status || InDoubt(err) != (attempts > 1) {
				t.Errorf("status %d: sent the body %d times, want %d; in doubt %t; error %v", status, sent, attempts, InDoubt(err), err)
			}
		})
	}
}

func TestAWriteWhoseAnswerWasLostIsResent(t *testing.T) {
	var sent atomic.Int32
	client := served(t, func(w http.ResponseWriter, _ *http.Request) {
		if sent.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		reply(w, http.StatusOK, "{}")
	})
	response, err := client.Do(t.Context(), putThing)
	if err != nil || sent.Load() != 2 {
		t.Errorf("got %+v and %v after %d requests, want a resent success after 2", response, err, sent.Load())
	}
}

func TestAnInterruptLetsAWriteFinishButEndsAWait(t *testing.T) {
	for _, test := range []struct {
		name        string
		answerAfter time.Duration
		succeeds    bool
	}{
		{"an answer that comes soon is kept", 500 * time.Millisecond, true},
		{"a late one leaves the write in doubt", time.Minute, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			client := inMemory(t, func(w http.ResponseWriter, r *http.Request) {
				interrupt()
				_ = sleep(r.Context(), test.answerAfter)
				reply(w, http.StatusCreated, "{}")
			})
			started := time.Now()
			_, err := client.Do(ctx, putThing)
			if (err == nil) != test.succeeds || InDoubt(err) == test.succeeds || time.Since(started) >= 2*time.Second {
				t.Errorf("%s: got %v after %s of the fake clock", test.name, err, time.Since(started))
			}
		})
	}
}

// tokenBucket is Azure's tenant write bucket.
type tokenBucket struct {
	mu        sync.Mutex
	tokens    float64
	countedAt time.Time
	refused   int
}

func (b *tokenBucket) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	time.Sleep(50 * time.Millisecond)
	defer time.Sleep(50 * time.Millisecond)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tokens, b.countedAt = min(200, b.tokens+10*time.Since(b.countedAt).Seconds()), time.Now()
	if b.tokens < 1 {
		b.refused++
		w.Header().Set("Retry-After", "1")
		reply(w, http.StatusTooManyRequests, "")
		return
	}
	b.tokens--
	w.Header().Set("x-ms-ratelimit-remaining-tenant-writes", strconv.Itoa(int(b.tokens)))
	reply(w, http.StatusOK, "")
}

func TestTheLimiterFollowsTheBucketWithoutBeingThrottled(t *testing.T) {
	for _, left := range []float64{200, 30} {
		synctest.Test(t, func(t *testing.T) {
			bucket := &tokenBucket{tokens: left, countedAt: time.Now()}
			client, started := inMemory(t, bucket.ServeHTTP), time.Now()
			var workers sync.WaitGroup
			for range 10 {
				workers.Go(func() {
					for range 60 {
						if _, err := client.Do(t.Context(), putThing); err != nil {
							t.Error(err)
						}
					}
				})
			}
			workers.Wait()
			needed := (600 - left) / 10
			if took := time.Since(started).Seconds(); bucket.refused > 0 || took > 1.1*needed {
				t.Errorf("with %.0f tokens left: %d requests throttled, and %.1f s of the fake clock where the bucket needs %.0f", left, bucket.refused, took, needed)
			}
		})
	}
}

func TestErrorsKeepWhatAzureSaid(t *testing.T) {
	for name, test := range map[string]struct{ body, want string }{
		"details as a string": {`{"error":{"code":"BadRequest","message":"Failed","details":"The role"}}`, "400 BadRequest: Failed\nDetails: The role\nRequest ID: r1"},
		"details as an array": {`{"error":{"code":"C","message":"M","details":[{"code":"A","message":"a"},{"message":"b"}]}}`, "400 C: M\nDetails: A: a\nb\nRequest ID: r1"},
		"null details":        {`{"error":{"code":"C","message":"M","details":null}}`, "400 C: M\nRequest ID: r1"},
		"plain text":          {"<html>proxy</html>\n", "400: <html>proxy</html>\nRequest ID: r1"},
		"no body":             {"", "400: Bad Request\nRequest ID: r1"},
	} {
		client := inMemory(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("x-ms-request-id", "r1")
			reply(w, http.StatusBadRequest, test.body)
		})
		if _, err := client.Do(t.Context(), getThings); err == nil || !strings.HasSuffix(err.Error(), test.want) {
			t.Errorf("%s: got %q, want it to end in %q", name, err, test.want)
		}
	}
}
