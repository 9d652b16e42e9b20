package azure

import (
	"math"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const groupPath = "/providers/Microsoft.Management/managementGroups/corp"

var (
	getGroup       = Request{Method: http.MethodGet, Path: groupPath}
	putAssociation = Request{Method: http.MethodPut, Path: groupPath + "/subscriptions/s"}
)

// countingService allows so many of one request in each window, and any number of others.
type countingService struct {
	counted     Request
	limit       int
	window      time.Duration
	bareRefusal bool

	mu            sync.Mutex
	ends          time.Time
	used, refused int
}

func (s *countingService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(50 * time.Millisecond)
	defer time.Sleep(50 * time.Millisecond)
	if r.Method != s.counted.Method || r.URL.Path != s.counted.Path {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().After(s.ends) {
		s.used, s.ends = 0, time.Now().Add(s.window)
	}
	if s.used++; s.used <= s.limit || !s.bareRefusal {
		w.Header().Set("x-ms-ratelimit-remaining-managementgroups-requests", strconv.Itoa(max(s.limit-s.used, 0)))
	}
	if s.used > s.limit {
		s.refused++
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(time.Until(s.ends).Seconds()))))
		reply(w, http.StatusTooManyRequests, "Too Many Requests")
	}
}

// sendInTens sends a request that many times, ten at a time, and says how long the fake clock ran.
func sendInTens(t *testing.T, client *Client, request Request, count int) time.Duration {
	started := time.Now()
	var workers sync.WaitGroup
	for range 10 {
		workers.Go(func() {
			for range count / 10 {
				if _, err := client.Do(t.Context(), request); err != nil {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	return time.Since(started)
}

func TestTheGroupServicesLimitCostsOneRefusalInEachWindowOfAnyLength(t *testing.T) {
	for name, service := range map[string]*countingService{
		"group calls":                  {counted: getGroup, limit: 60, window: time.Minute},
		"association writes":           {counted: putAssociation, limit: 250, window: time.Minute},
		"a short window":               {counted: getGroup, limit: 60, window: 10 * time.Second},
		"another limit":                {counted: getGroup, limit: 24, window: 5 * time.Minute},
		"a refusal without the header": {counted: getGroup, limit: 60, window: time.Minute, bareRefusal: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				took := sendInTens(t, inMemory(t, service.ServeHTTP), service.counted, service.limit*5/2)
				if service.refused != 2 || took > 2*service.window+10*time.Second {
					t.Errorf("%d requests were refused, and they took %s, where two windows of %s must pass", service.refused, took, service.window)
				}
			})
		})
	}
}

func TestTheGroupServicesLimitHoldsBackOnlyWhatItCounts(t *testing.T) {
	others := []Request{
		{Method: http.MethodGet, Path: groupPath + "/subscriptions/s"},
		{Method: http.MethodGet, Path: groupPath + "/descendants"},
		{Method: http.MethodGet, Path: groupPath + "/providers/Microsoft.Authorization/policyAssignments/a"},
		{Method: http.MethodPut, Path: groupPath + "/providers/Microsoft.Authorization/roleAssignments/a"},
		{Method: http.MethodPut, Path: groupPath + "/settings/default"},
	}
	for _, pair := range [][2]Request{{getGroup, putAssociation}, {putAssociation, getGroup}} {
		for _, bareRefusal := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				service := &countingService{counted: pair[0], limit: 20, window: time.Minute, bareRefusal: bareRefusal}
				client := inMemory(t, service.ServeHTTP)
				var held sync.WaitGroup
				held.Go(func() { sendInTens(t, client, service.counted, 30) })
				time.Sleep(10 * time.Second)
				for _, request := range append(others, pair[1]) {
					if took := sendInTens(t, client, request, 10); took != 100*time.Millisecond {
						t.Errorf("%s %s took %s while %s %s was held back", request.Method, request.Path, took, pair[0].Method, pair[0].Path)
					}
				}
				if held.Wait(); service.refused != 1 {
					t.Errorf("%d requests were refused, want 1", service.refused)
				}
			})
		}
	}
}

func TestAGroupServiceThatSendsNoCountIsNotPaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if took := sendInTens(t, inMemory(t, (&countingService{}).ServeHTTP), getGroup, 200); took != 2*time.Second {
			t.Errorf("20 rounds of 100 ms took %s", took)
		}
	})
}
