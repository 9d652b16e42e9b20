package policy

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

const (
	remediationType = "Microsoft.PolicyInsights/remediations"
	storedResults   = "ExistingNonCompliant"
	rescan          = "ReEvaluateCompliance"
)

// Remediations holds the tenant's remediation tasks, and the resources that they find.
type Remediations struct {
	store        *Store
	tasks        *arm.Table[*task]
	nonCompliant []NonCompliantResource
	runs         map[string]int // by a task's key
}

type remediationCall struct {
	*call
	*Remediations
}

// RegisterRemediations adds remediation tasks for the store's assignments to its tenant.
func RegisterRemediations(store *Store) *Remediations {
	const all = "{scope}/providers/" + remediationType
	s := &Remediations{store: store, tasks: arm.NewTable[*task](store.tenant), runs: map[string]int{}}
	on := arm.Router(func(c *arm.Call) remediationCall { return remediationCall{&call{c, store}, s} })
	routes := arm.InEveryCloud("Microsoft.PolicyInsights", "remediations", "2021-10-01", "2024-10-01").Serves(
		on(http.MethodGet, all, remediationCall.list).Listing(),
		on(http.MethodGet, all+"/{name}", remediationCall.get),
		on(http.MethodPut, all+"/{name}", remediationCall.put),
		on(http.MethodDelete, all+"/{name}", remediationCall.delete),
		on(http.MethodPost, all+"/{name}/cancel", remediationCall.cancel),
		on(http.MethodPost, all+"/{name}/listDeployments", remediationCall.listDeployments),
	)
	store.tenant.Register(arm.Service{Routes: routes, Advance: s.advance, ClearScope: s.clearScope, SeedState: s.seedState})
	return s
}

// taskRequest is what a PUT gives, and a GET echoes.
type taskRequest struct {
	AssignmentID        string `json:"policyAssignmentId"`
	ReferenceID         string `json:"policyDefinitionReferenceId,omitzero"`
	DiscoveryMode       string `json:"resourceDiscoveryMode,omitzero"`
	ResourceCount       int    `json:"resourceCount,omitzero"`
	ParallelDeployments int    `json:"parallelDeployments,omitzero"`
	FailureThreshold    struct {
		Percentage float64 `json:"percentage"`
	} `json:"failureThreshold,omitzero"`
	Filters struct {
		Locations []string `json:"locations"`
	} `json:"filters,omitzero"`
}

func (r taskRequest) withDefaults() taskRequest {
	r.ResourceCount, r.ParallelDeployments = cmp.Or(r.ResourceCount, 500), cmp.Or(r.ParallelDeployments, 10)
	r.FailureThreshold.Percentage = cmp.Or(r.FailureThreshold.Percentage, 1)
	return r
}

func (c remediationCall) render(t *task) rawjson.Object {
	request, done := t.request, t.deployedBy(c.Now)
	if c.Behaviour.RemediationDefaultsFilledIn {
		request = request.withDefaults()
	}
	state, total := t.stateAt(c.Now), len(t.deployments)
	if state == "Accepted" || state == "Evaluating" {
		total = 0
	}
	properties := rawjson.Decoded[rawjson.Object](rawjson.Encode(request)).With("provisioningState", state).
		With("createdOn", arm.Timestamp(t.started)).With("lastUpdatedOn", arm.Timestamp(t.changedBy(c.Now))).With("correlationId", t.correlationID).
		With("deploymentStatus", map[string]int{"totalDeployments": total, "successfulDeployments": len(done) - failures(done), "failedDeployments": failures(done)})
	return rawjson.Object{}.With("properties", properties).With("id", t.Key()).With("name", t.name).With("type", remediationType).With("systemData", t.systemData)
}

func (c remediationCall) require(verb string) *arm.Reply {
	if refusal := c.Require(remediationType+"/"+verb, c.Scope); refusal != nil || c.Scope.Node() != "/" {
		return refusal
	}
	return arm.Invalid("InvalidRemediationScope", "A remediation cannot be at the scope '%s'.", c.Scope.Text)
}

func (c remediationCall) key() string { return (&task{scope: c.Scope, name: c.Names["name"]}).Key() }

// find gives the request's task as the reader sees it.
func (c remediationCall) find(verb string, reader arm.Observer) (*task, *arm.Reply) {
	if refusal := c.require(verb); refusal != nil {
		return nil, refusal
	}
	if t := c.tasks.Seen(c.key(), reader); t != nil {
		return t, nil
	}
	code := "RemediationNotFound"
	if c.Behaviour.MissingRemediationIsResourceNotFound {
		code = "ResourceNotFound"
	}
	return nil, arm.Refuse(http.StatusNotFound, code, "The remediation '%s' could not be found.", c.Names["name"])
}

func (c remediationCall) refuse(verb, reason string) *arm.Reply {
	return arm.Invalid("Invalid"+verb+"RemediationRequest", "The request to %s remediation '%s' is invalid. %s", arm.Fold(verb), c.Names["name"], reason)
}

func (c remediationCall) list() *arm.Reply {
	if refusal := c.require("read"); refusal != nil {
		return refusal
	}
	if c.Query.Has("$filter") {
		return c.FilterNotModelled()
	}
	return arm.Paged(c.Call, lists.Filter(c.tasks.SeenIn(arm.InNode(c.Scope.Node()), c.Call), func(t *task) bool { return c.Scope.Contains(t.scope) }), c.render)
}

func (c remediationCall) get() *arm.Reply {
	t, refusal := c.find("read", c.Call)
	if refusal != nil {
		return refusal
	}
	return arm.OK(c.render(t))
}

// put starts a run, also of a task that exists.
func (c remediationCall) put() *arm.Reply {
	var body struct{ Properties taskRequest }
	if refusal := cmp.Or(c.require("write"), c.Decode(&body)); refusal != nil {
		return refusal
	}
	request, existing := body.Properties, c.tasks.Get(c.key())
	request.AssignmentID, request.ReferenceID = arm.Fold(request.AssignmentID), arm.Fold(request.ReferenceID)
	request.DiscoveryMode = lists.Respelled(cmp.Or(request.DiscoveryMode, storedResults), storedResults, rescan)
	switch {
	case existing != nil && existing.isActiveAt(c.Now):
		return c.refuse("Update", "A remediation may not be changed or replaced while it is active.")
	case existing != nil && c.Behaviour.RemediationAssignmentFixed && existing.request.AssignmentID != request.AssignmentID:
		return c.refuse("Update", "Its policy assignment cannot be changed.")
	}
	assignment := c.policies[assignmentKind].Seen(request.AssignmentID, c.Call)
	if problem := cmp.Or(c.formProblem(request), c.targetProblem(request, assignment)); problem != "" {
		return c.refuse("Create", problem)
	}

	t := &task{scope: c.Scope, name: c.Names["name"], request: request, correlationID: uuid.NewString(), started: c.Now, systemData: c.systemData(nil)}
	status := http.StatusCreated
	if existing != nil {
		t.name, t.systemData, status = existing.name, c.systemData(existing.systemData), http.StatusOK
	}
	c.start(t, assignment)
	c.tasks.Put(t, c.Call)
	c.runs[t.Key()]++
	return arm.Respond(status, c.render(t))
}

func (c remediationCall) formProblem(r taskRequest) string {
	switch name := c.Names["name"]; {
	case arm.LongerThan(260, name) || strings.ContainsAny(name, `%^#/\&?`):
		return `Its name must have at most 260 characters, and none of %^#/\&?`
	case r.DiscoveryMode != storedResults && r.DiscoveryMode != rescan:
		return "The resource discovery mode is not supported."
	case r.DiscoveryMode == rescan && c.Scope.Group != "":
		return "Evaluating compliance before remediation is only supported for remediations at subscription scope and below."
	case r.ResourceCount < 0 || r.ResourceCount > 50_000, r.ParallelDeployments < 0 || r.ParallelDeployments > 30,
		r.FailureThreshold.Percentage < 0 || r.FailureThreshold.Percentage > 1:
		return "The resource count, the number of parallel deployments or the failure threshold is out of range."
	}
	return ""
}

func (c remediationCall) targetProblem(r taskRequest, assignment *policy) string {
	unchecked := c.Restoring || c.Behaviour.RemediationTargetUnchecked
	if assignment == nil && unchecked {
		return ""
	} else if assignment == nil {
		return "The policy assignment '" + r.AssignmentID + "' could not be found."
	}
	switch valid, isSet := c.referenceIDsOf(assignment); {
	case isSet && r.ReferenceID == "":
		return "Remediations must specify a single policy definition reference ID within the policy set definition."
	case isSet && !unchecked && !lists.ContainsFold(valid, r.ReferenceID):
		return "The policy definition reference '" + r.ReferenceID + "' is not in the assigned policy set definition."
	}
	return ""
}

func (c remediationCall) cancel() *arm.Reply {
	found, refusal := c.find("write", nil)
	switch {
	case refusal != nil:
		return refusal
	case !found.isActiveAt(c.Now):
		return c.refuse("Cancel", "A completed remediation cannot be cancelled.")
	case !found.cancelled.IsZero():
		return arm.OK(c.render(found))
	}
	t := *found
	t.deployed, t.cancelled, t.ends, t.outcome = len(found.deployedBy(c.Now)), c.Now, c.Now.Add(c.Behaviour.OperationTime), "Canceled"
	c.tasks.Put(&t, c.Call)
	return arm.OK(c.render(&t))
}

func (c remediationCall) delete() *arm.Reply {
	if refusal := c.require("delete"); refusal != nil {
		return refusal
	}
	t := c.tasks.Get(c.key())
	switch {
	case t == nil:
		return arm.Respond(http.StatusNoContent, nil)
	case t.isActiveAt(c.Now):
		return c.refuse("Delete", "A remediation must be in a terminal provisioning state (Succeeded, Canceled, Failed) before it can be deleted.")
	}
	c.tasks.Remove(t.Key(), c.Call)
	return arm.OK(c.render(t))
}

func (c remediationCall) listDeployments() *arm.Reply {
	t, refusal := c.find("read", c.Call)
	if refusal != nil {
		return refusal
	}
	return arm.Paged(c.Call, slices.Clone(t.deployedBy(c.Now)), func(r NonCompliantResource) rawjson.Object {
		deployment := rawjson.Object{}.With("remediatedResourceId", r.ID).With("resourceLocation", r.Location).With("status", "Succeeded").
			With("createdOn", arm.Timestamp(t.started)).With("lastUpdatedOn", arm.Timestamp(t.started))
		if r.Failure == "" {
			return deployment
		}
		return deployment.With("status", "Failed").With("error", arm.Refusal{Code: "DeploymentFailed", Message: r.Failure})
	})
}
