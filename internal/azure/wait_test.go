package azure

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
)

var errStillThere = errors.New("it is still there")

func TestWaitPollsSoonThenBacksOffAndReportsTheLastThingSeen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		var at []time.Duration
		started := time.Now()
		err := Wait(tflogtest.RootLogger(within(t, 2*time.Minute), &log), "the thing to go", func(context.Context) error {
			at = append(at, time.Since(started))
			return NotYet(errStillThere)
		})
		if want := "timed out while waiting for the thing to go. Last seen: it is still there"; err.Error() != want || !errors.Is(err, errStillThere) {
			t.Errorf("got %q, want %q", err, want)
		}
		if at[0] != 0 || at[1] > 100*time.Millisecond || len(at) > 25 {
			t.Errorf("polled at %v", at)
		}
		if !strings.Contains(log.String(), `"@level":"info"`) || !strings.Contains(log.String(), "for the thing to go: it is still there") {
			t.Errorf("a long wait did not log its reason:\n%s", &log)
		}
	})
}

func TestWaitUpToReturnsWhatItSawAtItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		err := WaitUpTo(t.Context(), time.Minute, "it", func(context.Context) error { return NotYet(errStillThere) })
		if waited := time.Since(started); err.Error() != errStillThere.Error() || waited < time.Minute || waited > 65*time.Second {
			t.Errorf("got %v after %s", err, waited)
		}
	})
}

func TestAnInterruptEndsAWaitAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(time.Minute, interrupt)
		started := time.Now()
		err := Wait(ctx, "it", func(context.Context) error { return NotYetFor(time.Hour, errStillThere) })
		if !strings.HasPrefix(err.Error(), "interrupted") || time.Since(started) != time.Minute {
			t.Errorf("got %v after %s", err, time.Since(started))
		}
	})
}

func TestFollow(t *testing.T) {
	for _, test := range []struct {
		name, outcome, wantError string
		takes, seenBy            time.Duration
	}{
		{"a quick operation is seen before Retry-After", `{"status":"Succeeded"}`, "", 2 * time.Second, 4 * time.Second},
		{"a failure is reported", `{"status":"Failed","error":{"code":"NotEmpty","message":"It has children"}}`, "NotEmpty: It has children", time.Minute, 2 * time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			started := time.Now()
			var lastPoll time.Time
			client := inMemory(t, func(w http.ResponseWriter, _ *http.Request) {
				if lastPoll.Sub(started) > earlyPolling && time.Since(lastPoll) < 30*time.Second {
					t.Errorf("%s: a slow operation was polled before Retry-After", test.name)
				}
				lastPoll = time.Now()
				if time.Since(started) < test.takes {
					w.Header().Set("Retry-After", "30")
					reply(w, http.StatusAccepted, "")
					return
				}
				reply(w, http.StatusOK, test.outcome)
			})
			err := client.Follow(t.Context(), "it", &Response{Status: http.StatusAccepted, Header: http.Header{"Location": {"http://127.0.0.1/operation"}}})
			if (err == nil) != (test.wantError == "") || err != nil && !strings.Contains(err.Error(), test.wantError) || time.Since(started) > test.seenBy {
				t.Errorf("%s: got %v after %s", test.name, err, time.Since(started))
			}
		})
	}
}
