package azure_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/locks"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// These tests run the real stores through waits of minutes, on synctest's clock.

const guid = "00000000-0000-4000-8000-000000000001"

var (
	subscription = resourceid.Subscription(guid).ID()
	assignment   = roles.Assignment{Scope: subscription, Role: guid, Principal: guid}
)

func newTokens() (string, error) { return fmt.Sprint(time.Now().UnixNano()), nil }

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"error":{"code":%q,"message":"Refused."}}`, code)
}

// refusingFor refuses every write until that much time has passed, and shows the assignment to every read.
func refusingFor(lag time.Duration, status int, code string) http.HandlerFunc {
	started := time.Now()
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && time.Since(started) < lag {
			refuse(w, status, code)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"name":%[1]q,"properties":{"scope":%[2]q,"roleDefinitionId":%[1]q,"principalId":%[1]q}}`, guid, subscription)
	}
}

func timeout(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

func expectAbout(t *testing.T, started time.Time, want time.Duration) {
	t.Helper()
	if took := time.Since(started); took < want || took > want+30*time.Second {
		t.Errorf("it ended after %s, want %s", took, want)
	}
}

func TestANewPrincipalIsWaitedForFiveMinutesOrUntilItsTimeout(t *testing.T) {
	for name, c := range map[string]struct {
		knownAfter, timeout, ends time.Duration
		ownTimeout, fails         bool
	}{
		"a directory group that takes 75 s": {knownAfter: 75 * time.Second, timeout: 45 * time.Minute, ends: 75 * time.Second},
		"a client ID":                       {knownAfter: time.Hour, timeout: 45 * time.Minute, ends: 5 * time.Minute, fails: true},
		"a longer timeout":                  {knownAfter: 12 * time.Minute, timeout: 20 * time.Minute, ownTimeout: true, ends: 12 * time.Minute},
		"a timeout that runs out":           {knownAfter: time.Hour, timeout: 20 * time.Minute, ownTimeout: true, ends: 19 * time.Minute, fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var log bytes.Buffer
				client, want, started := azure.InMemory(t, refusingFor(c.knownAfter, 400, "PrincipalNotFound"), newTokens), assignment, time.Now()
				want.AwaitsPrincipal = c.ownTimeout
				_, err := roles.For(client).Assignments.Create(tflogtest.RootLogger(timeout(t, c.timeout), &log), want)
				if azure.HasCode(err, "PrincipalNotFound") != c.fails || (err != nil) != c.fails {
					t.Errorf("got %v", err)
				}
				expectAbout(t, started, c.ends)
				if !strings.Contains(log.String(), "client ID") {
					t.Error("the log does not name the likely mix-up")
				}
			})
		})
	}
}

func TestAccessToAMovedSubscriptionIsWaitedForLongerWithoutNewTokens(t *testing.T) {
	for name, c := range map[string]struct {
		nextToken func() (string, error)
		waits     time.Duration
		renews    bool
	}{
		"new tokens":          {newTokens, 15 * time.Minute, true},
		"an expired ID token": {func() (string, error) { return "", errors.New("AADSTS700024") }, 30 * time.Minute, false},
		"a cached token":      {func() (string, error) { return "first", nil }, 30 * time.Minute, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				signIns, started := 0, time.Now()
				client := azure.InMemory(t, refusingFor(time.Hour, 403, "AuthorizationFailed"), func() (string, error) {
					signIns++
					return c.nextToken()
				})
				client.RecordWrite(subscription, azure.Updated)
				if _, err := roles.For(client).Assignments.Create(timeout(t, 45*time.Minute), assignment); !azure.IsForbidden(err) {
					t.Errorf("got %v, want the 403", err)
				}
				expectAbout(t, started, c.waits)
				if (signIns > 1) != c.renews {
					t.Errorf("it signed in again %d times", signIns)
				}
			})
		})
	}
}

func TestATokenThatCannotBeRenewedServesUntilItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := azure.InMemory(t, refusingFor(0, 0, ""), func() (string, error) { return "", errors.New("AADSTS700024") })
		read := func() error {
			_, err := client.Do(t.Context(), azure.Request{Method: http.MethodGet, Path: "/things"})
			return err
		}
		time.Sleep(58 * time.Minute)
		if err := read(); err != nil {
			t.Errorf("a token that is due but good gave %v", err)
		}
		time.Sleep(3 * time.Minute)
		if err := read(); err == nil || !strings.Contains(err.Error(), "AADSTS700024") {
			t.Errorf("an expired token gave %v", err)
		}
	})
}

func TestALockIsWaitedForOnlyIfThisRunChangedOne(t *testing.T) {
	for name, c := range map[string]struct {
		lockScope resourceid.ID
		fails     bool
	}{
		"over the scope": {subscription, false},
		"somewhere else": {resourceid.Subscription(azure.TestCaller).ID(), true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client := azure.InMemory(t, refusingFor(100*time.Second, 409, "ScopeLocked"), newTokens)
				lock, _ := resourceid.Build(c.lockScope, azure.LockType, "lock")
				client.RecordWrite(lock, azure.Deleted)
				held := assignment
				held.Name = guid
				if err := roles.For(client).Assignments.Remove(timeout(t, time.Hour), held); azure.HasCode(err, "ScopeLocked") != c.fails {
					t.Errorf("got %v", err)
				}
			})
		})
	}
}

func TestA404IsBelievedOnlyOutsideTheServicesLagWindow(t *testing.T) {
	held, lock := assignment, locks.Lock{}
	held.Name = guid
	lock.ID, _ = resourceid.Build(subscription, azure.LockType, "lock")
	for code, c := range map[string]struct {
		window  time.Duration
		refresh func(context.Context, *azure.Client, time.Time) error
	}{
		"RoleAssignmentNotFound": {10 * time.Minute, func(ctx context.Context, client *azure.Client, writtenAt time.Time) error {
			_, err := roles.For(client).Assignments.Refresh(ctx, held, writtenAt, held.SameAccess)
			return err
		}},
		"LockNotFound": {2 * time.Minute, func(ctx context.Context, client *azure.Client, writtenAt time.Time) error {
			_, err := locks.For(client).Locks.Refresh(ctx, lock, writtenAt, func(locks.Lock) bool { return true })
			return err
		}},
	} {
		t.Run(code, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, writtenAt := azure.InMemory(t, func(w http.ResponseWriter, _ *http.Request) { refuse(w, 404, code) }, newTokens), time.Now()
				time.Sleep(c.window - 10*time.Second)
				if err := c.refresh(t.Context(), client, writtenAt); !errors.Is(err, azure.ErrMayLag) {
					t.Errorf("inside the window it gave %v", err)
				}
				time.Sleep(20 * time.Second)
				if err := c.refresh(t.Context(), client, writtenAt); !errors.Is(err, azure.ErrGone) {
					t.Errorf("outside the window it gave %v", err)
				}
			})
		})
	}
}
