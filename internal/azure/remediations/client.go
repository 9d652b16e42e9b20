// Package remediations holds the calls to Azure Policy's remediation tasks. It uses go-azure-sdk's models but not its
// client, through which a PUT could not be kept from being repeated.
package remediations

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	model "github.com/hashicorp/go-azure-sdk/resource-manager/policyinsights/2021-10-01/remediations"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// readLag is that of policy objects, since no bound is known.
const readLag = 2 * time.Minute

// Client makes the calls, and holds the store of tasks.
type Client struct {
	Tasks *azure.Store[Task]

	azure *azure.Client
}

// For returns the provider's one remediation client.
func For(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		c := &Client{azure: client}
		c.Tasks = azure.NewStore(client, azure.Kind[Task]{
			Noun:        "remediation task",
			ID:          idOf,
			Get:         c.get,
			Put:         c.put,
			Delete:      c.delete,
			Shows:       Task.shows,
			ReadLag:     readLag,
			WithAccess:  hierarchy.For(client).WithAccessRetry,
			Lag:         c.lag,
			ShowsCreate: func(read, want Task) bool { return read.CreatedOn.After(want.Supersedes) },
			Listings: func(at Task) []azure.Listing[Task] {
				scope := at.ID.Scope()
				if subscription, ok := scope.Subscription(); ok {
					scope = subscription.ID()
				}
				return []azure.Listing[Task]{azure.NewListing("the remediation tasks in "+scope.Key(), idOf,
					func(ctx context.Context) ([]Task, error) { return c.list(ctx, scope) })}
			},
		})
		return c
	})
}

func request(method, path string) azure.Request {
	return azure.Request{Method: method, Path: path, APIVersion: "2021-10-01", Fresh: true}
}

// missingError has the store take any 404 that is about the task or its scope, since a missing task's code is not known.
type missingError struct{ error }

func (e missingError) Unwrap() []error { return []error{e.error, azure.ErrNotListed} }

func orMissing(err error) error {
	if azure.IsNotFound(err) {
		return missingError{err}
	}
	return err
}

func (c *Client) get(ctx context.Context, at Task) (Task, error) {
	answer, err := azure.Call[model.Remediation](ctx, c.azure, request(http.MethodGet, at.ID.EscapedPath()))
	return taskOf(at.ID, answer), orMissing(err)
}

func (c *Client) list(ctx context.Context, scope resourceid.ID) ([]Task, error) {
	answers, err := azure.List[model.Remediation](ctx, c.azure, request(http.MethodGet, scope.EscapedPath()+"/providers/"+Type))
	var tasks []Task
	for _, answer := range answers {
		if id, err := resourceid.Parse(pointer.From(answer.Id)); err == nil {
			tasks = append(tasks, taskOf(id, answer))
		}
	}
	return tasks, err
}

func (c *Client) delete(ctx context.Context, at Task) error {
	_, err := c.stop(ctx, at)
	if err == nil {
		_, err = c.azure.Do(ctx, request(http.MethodDelete, at.ID.EscapedPath()))
	}
	return orMissing(err)
}

func (c *Client) lag(ctx context.Context, task Task, err error) time.Duration {
	switch {
	case azure.HasCode(err, "InvalidDeleteRemediationRequest"):
		return azure.BriefLag // A stale read showed it as finished.
	case azure.InDoubt(err):
		return 0 // Another try could cancel a run of its own, and start a second.
	case errors.Is(err, errStillActive):
		return azure.BriefLag
	case azure.HasCode(err, "InvalidCreateRemediationRequest"):
		policy := policies.For(c.azure)
		if valid, _ := policy.AssignedReferenceIDs(ctx, task.AssignmentID); len(valid) > 0 && task.ReferenceID == "" {
			return 0 // No wait gives it the reference ID that a set needs.
		}
		return policy.AssignmentLag(task.AssignmentID)
	}
	return 0
}
