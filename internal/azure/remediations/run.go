package remediations

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	model "github.com/hashicorp/go-azure-sdk/resource-manager/policyinsights/2021-10-01/remediations"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// errStillActive is the refusal to change a task that a stale read showed as finished.
var errStillActive = errors.New("its last run is still active")

// put starts a run, once any earlier one has stopped.
func (c *Client) put(ctx context.Context, want Task, current *Task) (Task, error) {
	earlier, _ := c.Tasks.Written(want.ID) // Reads may still show what this apply has deleted.
	runs := []time.Time{want.Supersedes, earlier.CreatedOn}
	if current != nil {
		stopped, err := c.stop(ctx, want)
		if err == nil && !resourceid.Equal(current.AssignmentID, want.AssignmentID) {
			err = c.delete(ctx, want) // Azure may not let a task change its assignment.
		}
		if err != nil && !azure.IsNotFound(err) {
			return want, err
		}
		runs = append(runs, current.CreatedOn, stopped.CreatedOn)
	}
	started, err := c.start(ctx, want, slices.MaxFunc(runs, time.Time.Compare))
	if current != nil && azure.HasCode(err, "InvalidUpdateRemediationRequest") {
		err = fmt.Errorf("%w: %w", errStillActive, err)
	}
	return started, err
}

// start sends the PUT again only if no run later than the last one shows, since each that arrives is another run.
func (c *Client) start(ctx context.Context, want Task, lastRun time.Time) (started Task, err error) {
	const mostAttempts = 6
	put := request(http.MethodPut, want.ID.EscapedPath())
	put.Body, _ = json.Marshal(want.request()) // Its numbers are finite.
	put.Once = true
	isOwn := func(task Task, err error) bool { return err == nil && task.CreatedOn.After(lastRun) }

	unanswered := 0
	err = azure.Wait(ctx, "Azure to start remediation task "+want.ID.String(), func(ctx context.Context) error {
		response, err := c.azure.Do(ctx, put)
		switch {
		case err == nil:
			answer, err := azure.Decode[model.Remediation](response)
			if started = taskOf(want.ID, answer); err != nil {
				return fmt.Errorf("%w: %w", azure.ErrUnreadable, err)
			}
			return nil
		case azure.InDoubt(err):
			unanswered++
		case unanswered == 0:
			return err
		}
		found, readErr := azure.RetryStaleRead(ctx, azure.StaleReadLimit, "remediation task "+want.ID.String(),
			func(ctx context.Context) (Task, error) { return c.get(ctx, want) },
			func(task Task, err error) bool { return azure.IsNotFound(err) || err == nil && !isOwn(task, err) })
		switch {
		case isOwn(found, readErr):
			started = found
			return nil
		case azure.InDoubt(err) && unanswered < mostAttempts && (readErr == nil || azure.IsNotFound(readErr)):
			return azure.NotYet(err)
		}
		return err
	})
	if err != nil && unanswered > 0 {
		err = azure.Doubtful(err)
	}
	return started, err
}

// stop cancels the task if it is active, and returns it once it has ended. One that reads as missing needs no stopping.
func (c *Client) stop(ctx context.Context, at Task) (task Task, err error) {
	err = azure.Wait(ctx, "remediation task "+at.ID.String()+" to stop", func(ctx context.Context) (err error) {
		if task, err = c.get(ctx, at); err != nil || !task.isActive() {
			return err
		}
		if !task.isIn("Cancelling") {
			// The refusal is of a task that has just ended.
			if _, err := c.azure.Do(ctx, request(http.MethodPost, at.ID.EscapedPath()+"/cancel")); err != nil && !azure.HasCode(err, "InvalidCancelRemediationRequest") {
				return err
			}
		}
		return azure.NotYet(errors.New(task.Progress()))
	})
	if azure.IsNotFound(err) {
		return task, nil
	}
	return task, err
}

// Await follows a run to its end, and logs its progress. With an error it returns the run as it was last seen.
func (c *Client) Await(ctx context.Context, started Task) (Task, error) {
	last, since := started, time.Now()
	err := azure.Wait(ctx, "remediation task "+started.ID.String()+" to finish", func(ctx context.Context) error {
		var read Task
		err := c.Tasks.WithAccess(ctx, started.ID.Scope(), func(ctx context.Context) (err error) {
			read, err = c.get(ctx, started)
			return err
		})
		switch {
		case azure.IsNotFound(err) && time.Since(since) < readLag, err == nil && read.CreatedOn.Before(started.CreatedOn):
			return azure.NotYet(errors.New(last.Progress())) // It is a stale read.
		case err != nil:
			return err
		case read.Progress() != last.Progress():
			tflog.Info(ctx, fmt.Sprintf("remediation task %s is %s", started.ID, read.Progress()))
		}
		if last = read; read.isActive() {
			return azure.NotYet(errors.New(read.Progress()))
		}
		return nil
	})
	return last, err
}

// Failures gives the resource and the reason of each deployment that failed.
func (c *Client) Failures(ctx context.Context, task Task) (failures []string, err error) {
	deployments, err := azure.List[model.RemediationDeployment](ctx, c.azure, request(http.MethodPost, task.ID.EscapedPath()+"/listDeployments"))
	for _, deployment := range deployments {
		if strings.EqualFold(pointer.From(deployment.Status), "Failed") {
			failures = append(failures, pointer.From(deployment.RemediatedResourceId)+": "+reasonOf(pointer.From(deployment.Error)))
		}
	}
	return failures, err
}

// reasonOf takes in the details, since a deployment's own error often says only that an operation failed.
func reasonOf(failure model.ErrorDefinition) string {
	reason := strings.TrimSpace(pointer.From(failure.Code) + " " + pointer.From(failure.Message))
	for _, detail := range pointer.From(failure.Details) {
		reason += " " + reasonOf(detail)
	}
	return reason
}
