package azure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// earlyPolling is how long an operation is polled before its Retry-After is obeyed. Azure suggests about ten seconds
// for work that mostly takes two.
const earlyPolling = 5 * time.Second

type operationStatus struct {
	Status string `json:"status"`
}

// Follow waits for the operation that a 202 started, and returns its failure if it has one.
func (c *Client) Follow(ctx context.Context, what string, accepted *Response) error {
	link := cmp.Or(accepted.Header.Get("Azure-AsyncOperation"), accepted.Header.Get("Location"))
	if accepted.Status != http.StatusAccepted || link == "" {
		return nil
	}
	started := time.Now()
	return Wait(ctx, what, func(ctx context.Context) error {
		response, err := c.Do(ctx, Request{Method: http.MethodGet, Link: link, Fresh: true})
		if IsNotFound(err) {
			return NotYet(err) // The region that answered has not heard of the operation yet.
		} else if err != nil {
			return err
		}
		var operation operationStatus
		if len(response.Body) > 0 {
			if operation, err = Decode[operationStatus](response); err != nil {
				return err
			}
		}
		switch status := strings.ToLower(operation.Status); {
		case status == "failed" || status == "canceled":
			return fmt.Errorf("%w: %w", ErrOperationFailed, newError(response))
		case status == "succeeded" || status == "" && response.Status != http.StatusAccepted:
			return nil
		}
		running := fmt.Errorf("the operation is %s", cmp.Or(operation.Status, "running"))
		if time.Since(started) < earlyPolling {
			return NotYet(running)
		}
		return NotYetFor(retryAfter(response.Header), running)
	})
}

// ErrOperationFailed marks an operation that Azure accepted and then reported as failed.
var ErrOperationFailed = errors.New("the operation failed")
