package azure

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	groupCounterHeader = remainingPrefix + "Managementgroups-Requests"
	// probePause is how often a request looks whether the one ahead of it has been answered.
	probePause = 100 * time.Millisecond
)

// groupCounter follows a limit that the management group service keeps on top of Resource Manager's buckets. Azure does
// not publish its window, so none is assumed: once the header says that it is spent, requests go one at a time, until
// one is answered with a new count, or refused with the time to wait.
type groupCounter struct {
	left int
	// metered is set while answers have the header: a server that sends none is not paced.
	metered     bool
	closedUntil time.Time
	sent, done  int
}

// groupCounterOf returns nil for a request that the service is not recorded to count. It counts down from 60 for calls
// on a group, and from 250 for writes of an association.
func (l *limiter) groupCounterOf(request *http.Request) *groupCounter {
	rest, ok := strings.CutPrefix(strings.ToLower(request.URL.EscapedPath()), "/providers/microsoft.management/managementgroups/")
	switch segments := strings.Split(rest, "/"); {
	case ok && len(segments) == 1:
		return &l.groupCalls
	case ok && len(segments) == 3 && segments[1] == "subscriptions" && request.Method != http.MethodGet:
		return &l.associationWrites
	}
	return nil
}

// pause says how long a request must wait.
func (c *groupCounter) pause(now time.Time) time.Duration {
	if c.isSpent() && c.sent > c.done {
		return max(c.closedUntil.Sub(now), probePause)
	}
	return c.closedUntil.Sub(now)
}

func (c *groupCounter) isSpent() bool { return c.metered && c.left <= 0 }

// spend counts a request as sent. Call correct with its answer, or with nil: it reports whether this limit refused it.
func (c *groupCounter) spend() (correct func(time.Time, *Response) (refused bool)) {
	doneBefore, wasSpent := c.done, c.isSpent()
	c.left--
	c.sent++
	return func(now time.Time, response *Response) bool {
		c.done++
		if response == nil {
			return false
		}
		// Whether a refusal has the header is not known.
		if remaining, err := strconv.Atoi(response.Header.Get(groupCounterHeader)); err == nil {
			// Any request that overlapped this one may have reached Azure after the header was written.
			c.left, c.metered, wasSpent = remaining-(c.sent-doneBefore-1), true, remaining == 0
		} else if response.Status/100 == 2 {
			c.metered = false
		}
		if response.Status != http.StatusTooManyRequests || !wasSpent {
			return false
		}
		c.closedUntil = reopensAt(c.closedUntil, now, response)
		return true
	}
}
