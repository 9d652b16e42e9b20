package remediations

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	model "github.com/hashicorp/go-azure-sdk/resource-manager/policyinsights/2021-10-01/remediations"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Type is the resource type of a remediation task.
const Type = "Microsoft.PolicyInsights/remediations"

// The ways in which a task finds resources.
const (
	StoredResults = string(model.ResourceDiscoveryModeExistingNonCompliant)
	Rescan        = string(model.ResourceDiscoveryModeReEvaluateCompliance)
)

// Task is one run of an assignment's deployments. A zero limit is left to Azure.
type Task struct {
	ID                                       resourceid.ID
	AssignmentID, ReferenceID, DiscoveryMode string
	Locations                                []string
	ResourceCount, ParallelDeployments       int64
	FailureThreshold                         float64

	// CreatedOn tells one run from another under the same ID. It is zero in a task that has yet to start.
	CreatedOn time.Time
	// Supersedes is, in such a task, the CreatedOn of the last run that state knows.
	Supersedes                time.Time
	State, StatusMessage      string
	Total, Successful, Failed int64
}

func idOf(task Task) resourceid.ID { return task.ID }

func (t Task) isIn(states ...string) bool {
	return slices.ContainsFunc(states, func(state string) bool { return strings.EqualFold(t.State, state) })
}

func (t Task) isActive() bool { return !t.isIn("Succeeded", "Complete", "Failed", "Canceled") }

// Succeeded goes by the counters too, since the state of a run in which some deployments failed is not known.
func (t Task) Succeeded() bool { return t.isIn("Succeeded", "Complete") && t.Failed == 0 }

// Progress gives the state and the counters.
func (t Task) Progress() string {
	return fmt.Sprintf("%s: of %d deployments, %d succeeded and %d failed", t.State, t.Total, t.Successful, t.Failed)
}

// shows reports a read of the run that started, or of a later one.
func (t Task) shows(started Task) bool {
	return !started.CreatedOn.IsZero() && !t.CreatedOn.Before(started.CreatedOn)
}

func (t Task) request() model.Remediation {
	p := model.RemediationProperties{
		PolicyAssignmentId: &t.AssignmentID, PolicyDefinitionReferenceId: pointer.ToOrNil(t.ReferenceID),
		ResourceDiscoveryMode: pointer.ToOrNil(model.ResourceDiscoveryMode(t.DiscoveryMode)),
		ResourceCount:         pointer.ToOrNil(t.ResourceCount), ParallelDeployments: pointer.ToOrNil(t.ParallelDeployments),
	}
	if t.FailureThreshold != 0 {
		p.FailureThreshold = &model.RemediationPropertiesFailureThreshold{Percentage: &t.FailureThreshold}
	}
	if len(t.Locations) > 0 {
		p.Filters = &model.RemediationFilters{Locations: &t.Locations}
	}
	return model.Remediation{Properties: &p}
}

func taskOf(id resourceid.ID, answer model.Remediation) Task {
	p := pointer.From(answer.Properties)
	counters := pointer.From(p.DeploymentStatus)
	createdOn, _ := p.GetCreatedOnAsTime() // Without it, no read counts as showing a run.
	return Task{
		ID: id, AssignmentID: pointer.From(p.PolicyAssignmentId), ReferenceID: pointer.From(p.PolicyDefinitionReferenceId),
		DiscoveryMode: string(pointer.From(p.ResourceDiscoveryMode)), Locations: pointer.From(pointer.From(p.Filters).Locations),
		ResourceCount: pointer.From(p.ResourceCount), ParallelDeployments: pointer.From(p.ParallelDeployments),
		FailureThreshold: pointer.From(pointer.From(p.FailureThreshold).Percentage),

		CreatedOn: pointer.From(createdOn), State: pointer.From(p.ProvisioningState), StatusMessage: pointer.From(p.StatusMessage),
		Total: pointer.From(counters.TotalDeployments), Successful: pointer.From(counters.SuccessfulDeployments), Failed: pointer.From(counters.FailedDeployments),
	}
}
