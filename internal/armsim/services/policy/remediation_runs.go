package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// retention is how long Azure keeps a task after its last change.
const retention = 60 * 24 * time.Hour

// task is one run. How it will end is settled when it starts, and the clock says how far it has got.
type task struct {
	scope               arm.Scope
	name, correlationID string
	request             taskRequest
	systemData          rawjson.Object
	// goesWith is the instance ID of the assignment with which it is deleted, if there is one.
	goesWith string

	started, cancelled, ends time.Time
	deployments              []NonCompliantResource
	// deployed is how many of the deployments it has made when it ends, in the state that outcome gives.
	deployed int
	outcome  string
}

func (t *task) Key() string {
	return arm.Fold(t.scope.Child("/providers/" + remediationType + "/" + t.name))
}

func (t *task) Indexes() []string { return []string{arm.Everything, arm.InNode(t.scope.Node())} }

// isActiveAt holds at the instant of a PUT or a cancel, however soon the task ends, so that their answers say so.
func (t *task) isActiveAt(now time.Time) bool { return !now.After(t.ends) }

// progressAt goes from 0 to 1. The first quarter passes before any deployment.
func (t *task) progressAt(now time.Time) float64 {
	return float64(now.Sub(t.started)) / float64(max(t.ends.Sub(t.started), 1))
}

func (t *task) stateAt(now time.Time) string {
	switch {
	case !t.isActiveAt(now):
		return t.outcome
	case !t.cancelled.IsZero():
		return "Cancelling"
	case t.progressAt(now) >= 0.25:
		return "Running"
	case t.request.DiscoveryMode == rescan && now.After(t.started):
		return "Evaluating"
	}
	return "Accepted"
}

func (t *task) deployedBy(now time.Time) []NonCompliantResource {
	if t.isActiveAt(now) && t.cancelled.IsZero() {
		return t.deployments[:int(float64(t.deployed)*max(t.progressAt(now)-0.25, 0))]
	}
	return t.deployments[:t.deployed]
}

func (t *task) changedBy(now time.Time) time.Time {
	if t.isActiveAt(now) {
		return now
	}
	return t.ends
}

func failures(deployments []NonCompliantResource) int {
	return len(lists.Filter(deployments, func(r NonCompliantResource) bool { return r.Failure != "" }))
}

// start settles what a new task deploys, and how it ends.
func (c remediationCall) start(t *task, assignment *policy) {
	request := t.request.withDefaults()
	if assignment != nil {
		if c.Behaviour.RemediationGoesWithAssignment {
			t.goesWith = assignment.properties().Text("instanceId")
		}
		found := c.discover(request, assignment)
		t.deployments = found[:min(len(found), request.ResourceCount)]
	}
	t.ends, t.outcome = c.Now.Add(c.Behaviour.RemediationTime), "Succeeded"
	for failed := 0; t.deployed < len(t.deployments); {
		if t.deployed++; t.deployments[t.deployed-1].Failure == "" {
			continue
		}
		failed++
		stops := float64(failed) > request.FailureThreshold.Percentage*float64(len(t.deployments))
		if t.outcome = "Failed"; stops {
			return
		} else if c.Behaviour.FailedRemediationIsComplete {
			t.outcome = "Complete"
		}
	}
}

// discover lists the resources that a task deploys to. An assignment with no identity only audits, so it has none.
func (c remediationCall) discover(request taskRequest, assignment *policy) (found []NonCompliantResource) {
	identity, asIdentity := assignment.document().Child("identity"), *c.Call
	asIdentity.Caller = identity.Text("principalId")
	for _, assigned := range identity.Child("userAssignedIdentities") {
		asIdentity.Caller = rawjson.Decoded[rawjson.Object](assigned.Value).Text("principalId")
	}
	for _, r := range c.nonCompliant {
		lineage := arm.Lineage(arm.ParseScope(r.ID), c.ParentOf)
		if identity == nil || !strings.EqualFold(r.AssignmentID, request.AssignmentID) || !strings.EqualFold(r.ReferenceID, request.ReferenceID) ||
			!slices.Contains(lineage, c.Scope.Key) || len(request.Filters.Locations) > 0 && !lists.ContainsFold(request.Filters.Locations, r.Location) {
			continue
		}
		if !asIdentity.MayIn("Microsoft.Resources/deployments/write", lineage) && !asIdentity.MayIn("Microsoft.Resources/tags/write", lineage) {
			r.Failure = "The policy assignment '" + assignment.id() + "' resource identity does not have the necessary permissions to create deployment."
		}
		found = append(found, r)
	}
	return found
}

// advance purges by the real clock, since a tenant that settles only finishes what is running.
func (s *Remediations) advance(until time.Time) {
	now := time.Now()
	for _, t := range slices.Collect(s.tasks.Unsorted(arm.Everything)) {
		switch {
		case now.Sub(t.ends) > retention, t.goesWith != "" && s.lostAssignment(t):
			s.tasks.Remove(t.Key(), nil)
		case t.isActiveAt(now) && !t.isActiveAt(until):
			finished := *t
			finished.ends = now
			s.tasks.Put(&finished, nil)
		}
	}
}

func (s *Remediations) lostAssignment(t *task) bool {
	assignment := s.store.findPolicy(t.request.AssignmentID)
	return assignment == nil || assignment.properties().Text("instanceId") != t.goesWith
}

func (s *Remediations) clearScope(gone arm.Scope) {
	for _, t := range s.tasks.In(arm.InNode(gone.Node())) {
		if gone.Contains(t.scope) {
			s.tasks.Remove(t.Key(), nil)
		}
	}
}
