package policy

import (
	"fmt"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// NonCompliantResource is what a remediation task for an assignment finds, on every run.
type NonCompliantResource struct {
	ID, Location string
	// ReferenceID is for the assignment of a set.
	AssignmentID, ReferenceID string
	// Failure, if set, is why its deployment fails.
	Failure string
}

// RemediationTask is a task as it is now.
type RemediationTask struct {
	// ID and AssignmentID are in lower case.
	ID, AssignmentID, State string
}

// SetNonCompliant replaces the resources that tasks find.
func (s *Remediations) SetNonCompliant(resources ...NonCompliantResource) {
	defer s.store.tenant.Lock()()
	s.nonCompliant = resources
}

// RemediationTasks lists every task, by ID.
func (s *Remediations) RemediationTasks() []RemediationTask {
	defer s.store.tenant.Lock()()
	return lists.Map(s.tasks.All(), func(t *task) RemediationTask {
		return RemediationTask{t.Key(), t.request.AssignmentID, t.stateAt(time.Now())}
	})
}

// RemediationRuns counts the runs that have started under an ID, those of deleted tasks included.
func (s *Remediations) RemediationRuns(id string) int {
	defer s.store.tenant.Lock()()
	return s.runs[arm.Fold(id)]
}

// AgeRemediations makes every task that much older. One that ended more than 60 days ago is purged.
func (s *Remediations) AgeRemediations(age time.Duration) {
	defer s.store.tenant.Lock()()
	for _, t := range s.tasks.All() {
		older := *t
		older.ends = t.ends.Add(-age) // It keeps its createdOn, by which a client tells one run from another.
		s.tasks.Put(&older, nil)
	}
}

func (s *Remediations) seedState(state arm.State) error {
	for _, level := range []string{"management_group", "subscription", "resource_group", "resource"} {
		for _, a := range state["azurerm_"+level+"_policy_remediation"] {
			request := taskRequest{
				AssignmentID: a.Text("policy_assignment_id"), ReferenceID: a.Text("policy_definition_reference_id"), DiscoveryMode: a.Text("resource_discovery_mode"),
				ResourceCount: rawjson.Decoded[int](a.Get("resource_count")), ParallelDeployments: rawjson.Decoded[int](a.Get("parallel_deployments")),
			}
			request.FailureThreshold.Percentage, request.Filters.Locations = rawjson.Decoded[float64](a.Get("failure_percentage")), a.Texts("location_filters")
			s.store.tenant.AddMissingNodes(a.Text(level + "_id"))
			if err := s.store.tenant.Restore(arm.CallerID, a.Text("id"), string(rawjson.Encode(rawjson.Object{}.With("properties", request)))); err != nil {
				return fmt.Errorf("seeding %s: %w", a.Text("id"), err)
			}
		}
	}
	return nil
}
