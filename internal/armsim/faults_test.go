package armsim_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestAFaultStrikesBeforeOrAfterTheWrite(t *testing.T) {
	for name, test := range map[string]struct {
		injected armsim.Fault
		random   armsim.RandomFaults
		status   int
		parent   string
	}{
		"error before":        {injected: armsim.Fault{Status: 503}, status: 503, parent: "A1"},
		"error after":         {injected: armsim.Fault{Status: 503, AfterCommit: true}, status: 503, parent: "A2"},
		"cut before":          {injected: armsim.Fault{Cut: true}, parent: "A1"},
		"cut after":           {injected: armsim.Fault{Cut: true, AfterCommit: true}, parent: "A2"},
		"random throttle":     {random: armsim.RandomFaults{Throttle: 1}, status: 429, parent: "A1"},
		"random error after":  {random: armsim.RandomFaults{ErrorAfterCommit: 1}, status: 500, parent: "A2"},
		"random cut before":   {random: armsim.RandomFaults{CutBeforeCommit: 1}, parent: "A1"},
		"random cut after":    {random: armsim.RandomFaults{CutAfterCommit: 1}, parent: "A2"},
		"random token expiry": {random: armsim.RandomFaults{ExpiredToken: 1}, status: 401, parent: "A1"},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, armsim.Behaviour{RandomFaults: test.random})
			c.Inject(test.injected)
			c.put(groupA2+subscription, "").is(test.status)
			equal(t, "parent", c.ParentOf(guid), test.parent)
			equal(t, "logged status", c.Writes()[0].Status, test.status)
			c.ClearFaults()
			c.withNewToken().put(groupA2+subscription, "").is(200)
		})
	}
}

func TestAFaultChoosesItsRequests(t *testing.T) {
	c := start(t, armsim.Instant())
	c.Inject(armsim.Fault{Method: http.MethodGet, Path: "groups/a1", Skip: 1, Times: 2, Status: 500})
	c.Inject(armsim.Fault{Match: func(r armsim.Request) bool { return r.Query.Has("$expand") }, Status: 502})
	c.Inject(armsim.Fault{Kind: armsim.Metadata, Status: 503})
	c.patch(groupA1, "{}").is(200)
	c.get(groupA2).is(200)
	sequence(t, "reads", c.statuses(groupA1, 4), 200, 500, 500, 200)
	c.get(groupA1+"?$expand=path").refused(502, "BadGateway")
	c.get("/metadata/endpoints").is(503)
}

func TestAFaultShapesItsAnswer(t *testing.T) {
	c := start(t, armsim.Behaviour{PlainTextThrottling: true})
	c.Inject(armsim.Fault{Times: 1, Status: 429, Code: "Busy", Message: "100% full", Details: "why", RetryAfter: "7", Header: map[string]string{"X-Extra": "1"}})
	c.Inject(armsim.Fault{Times: 1, Status: 429, Body: "<html>"})
	c.get(groupA).refused(429, "Busy", "100% full").has("error.details", "why").hasHeader("Retry-After", "7").hasHeader("X-Extra", "1")
	equal(t, "body", c.get(groupA).is(429).body, "<html>")
}

func TestHooksRunOnEitherSideOfTheWrite(t *testing.T) {
	c := start(t, armsim.Instant())
	parents := make(chan string, 2)
	note := func(armsim.Request) { parents <- c.ParentOf(guid) }
	c.Inject(armsim.Fault{Before: note, After: note})
	c.put(groupA2+subscription, "").is(200)
	sequence(t, "parents seen", []string{<-parents, <-parents}, "A1", "A2")
}

func TestRandomFaultsFollowTheirSeedAndNeverStrikeThriceRunning(t *testing.T) {
	c := start(t, armsim.Instant())
	draw := func(seed uint64, path string) []int {
		c.Adjust(func(b *armsim.Behaviour) {
			b.RandomFaults = armsim.RandomFaults{Seed: seed, Throttle: 0.4, ServerError: 0.4}
		})
		return c.statuses(path, 30)
	}
	first, other := draw(1, groupA), draw(2, groupA1)
	sequence(t, "the same seed again", draw(1, groupA2), first...)
	if slices.Equal(first, other) {
		t.Errorf("two seeds both gave %v", first)
	}
	for i := range len(first) - 2 {
		if !slices.Contains(first[i:i+3], 200) {
			t.Fatalf("three faults in a row: %v", first)
		}
	}
}
