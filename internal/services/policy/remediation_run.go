package policy

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/remediations"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

type taskOperation = lifecycle.Operation[remediations.Task]

// isPurged reports a task that Azure no longer has. Whatever has its name since belongs to somebody else.
func isPurged(state cty.Value) bool { return state.GetAttr("purged").RawEquals(cty.True) }

func (r remediation) create(ctx context.Context, op *taskOperation) {
	if result, ok := op.Create(ctx, r.expand(op.Planned)); ok {
		awaitTask(ctx, op, result.Object)
	}
}

// read keeps a task that is gone in state, since the next apply would otherwise run it again.
func (r remediation) read(ctx context.Context, op *taskOperation) {
	recorded := r.expand(op.Prior)
	if !isPurged(op.Prior) {
		current, ok := op.Read(ctx)
		switch {
		case ok && current.CreatedOn.Before(recorded.CreatedOn):
			op.Revert() // The arguments of an earlier run would read as drift.
		case op.Gone() && recorded.CreatedOn.IsZero() && !op.WrittenAt.IsZero():
			return // Its create got no answer, and never ran.
		case op.Gone():
			op.Revert()
			op.RecordValues(attribute.Map{"purged": cty.True})
		}
	}
	lifecycle.LedgerOf[taskInState](op.Client).Enter(taskInState{}, recorded.ID.Key())
}

func (r remediation) update(ctx context.Context, op *taskOperation) {
	if attribute.Known(op.Planned, "provisioning_state") {
		op.RecordValues(op.Planned.AsValueMap()) // The plan showed no run.
		return
	}
	recorded, want, run := r.expand(op.Prior), r.expand(op.Planned), op.Create
	want.Supersedes = recorded.CreatedOn
	if !isPurged(op.Prior) {
		if _, err := op.Store.Read(ctx, recorded); !errors.Is(err, azure.ErrGone) {
			run = op.Update
		}
	}
	if result, ok := run(ctx, want); ok {
		awaitTask(ctx, op, result.Object)
	}
}

func (r remediation) delete(ctx context.Context, op *taskOperation) {
	if task := r.expand(op.Prior); !isPurged(op.Prior) && !op.Keeps(ctx, task) {
		op.Delete(ctx, task)
	}
}

// awaitTask follows the run that an operation has started and recorded, if wait is set.
func awaitTask(ctx context.Context, op *taskOperation, started remediations.Task) {
	if !op.Planned.GetAttr("wait").RawEquals(cty.True) {
		return
	}
	task, err := remediations.For(op.Client).Await(ctx, started)
	op.Record(op.Planned, task)
	next := "The next plan leaves it alone. To run it again, change its triggers."
	if op.Prior.IsNull() {
		next = "Terraform marks it as tainted, so the next plan runs it again. To keep this run instead, use terraform untaint."
	}
	switch {
	case errors.Is(err, context.Canceled):
		// An error would taint the task, and the next apply would cancel a run with which nothing is wrong.
		op.Warn("Stopped waiting for remediation task "+task.ID.String(), "It was last seen as "+task.Progress()+". It goes on in Azure, and is recorded in state.")
	case err != nil:
		op.Fail(ctx, "wait for", task, err, "The run may go on in Azure. The timeouts block sets how long to wait.", next)
	case !task.Succeeded():
		op.Fail(ctx, "complete", task, errors.New(strings.TrimSpace("it ended as "+task.Progress()+". "+task.StatusMessage)), describeFailures(ctx, op.Client, task), next)
	}
}

func describeFailures(ctx context.Context, client *azure.Client, task remediations.Task) string {
	const listed = 5
	if task.Failed == 0 {
		return ""
	}
	switch failures, err := remediations.For(client).Failures(ctx, task); {
	case err != nil:
		return fmt.Sprintf("Its deployments could not be listed: %s", err)
	case len(failures) > 0:
		return report.Paragraphs("The first that failed:\n"+report.Bullets(failures[:min(len(failures), listed)]...),
			"Deployments run as the assignment's identity, which needs the roles that the azscope_policy_roles data source gives.")
	}
	return ""
}
