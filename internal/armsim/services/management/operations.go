package management

import (
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// operation is a write to a management group that takes effect later.
type operation struct {
	group   string
	parent  string // of a group that is being created
	due     time.Time
	commit  func() *arm.Reply // gives the finished group's properties, nothing, or a refusal
	outcome *arm.Reply        // nil while it runs
}

type operations struct {
	running  []*operation
	byPath   map[string]*operation
	failNext *arm.Reply
}

// FailNextOperation makes Azure accept the next create or delete of a management group, and then fail it.
func (s *Hierarchy) FailNextOperation(code, message string) {
	defer s.tenant.Lock()()
	s.operations.failNext = arm.Invalid(code, "%s", message)
}

func (s *Hierarchy) finishOperations(now time.Time) {
	s.operations.running = lists.Filter(s.operations.running, func(op *operation) bool {
		if !op.due.After(now) {
			op.outcome = op.commit()
		}
		return op.outcome == nil
	})
}

type operationBody struct {
	ID         string           `json:"id"`
	Type       string           `json:"type,omitempty"`
	Name       string           `json:"name"`
	Status     string           `json:"status"`
	Properties *groupProperties `json:"properties,omitempty"`
	Error      *arm.Refusal     `json:"error,omitempty"`
}

func (op *operation) body(status string) operationBody {
	return operationBody{ID: arm.GroupID(op.group), Type: groupType, Name: op.group, Status: status}
}

func (c *call) startOperation(verb string, op *operation) *arm.Reply {
	op.due = c.Now.Add(c.Behaviour.OperationTime)
	commit := op.commit
	op.commit = func() *arm.Reply {
		c.Now = op.due // The write, and its lag, date from the end of the operation.
		return commit()
	}
	if failure := c.operations.failNext; failure != nil {
		c.operations.failNext, op.commit = nil, func() *arm.Reply { return failure }
	}
	name := op.group
	if verb == "create" && c.Behaviour.OpaqueOperationURLs {
		name = uuid.NewString()
	}
	c.operations.running = append(c.operations.running, op)
	c.operations.byPath[arm.Fold(verb+"/"+name)] = op

	base, tail := c.Origin+operationsPath+"/"+verb, "/managementGroups/"+name+"?api-version="+c.Query.Get("api-version")
	return c.stillRunning(arm.Respond(http.StatusAccepted, op.body("NotStarted"))).
		With("Location", base+tail).
		With("Azure-AsyncOperation", base+"/asyncOperation/status"+tail)
}

func (c *call) stillRunning(answer *arm.Reply) *arm.Reply {
	return answer.With("Retry-After", strconv.Itoa(c.Behaviour.OperationRetryAfter))
}

func (c *call) findOperation() (*operation, *arm.Reply) {
	op := c.operations.byPath[arm.Fold(c.Names["verb"]+"/"+c.Names["operation"])]
	if op == nil {
		return nil, arm.Refuse(http.StatusNotFound, "NotFound", "The operation '%s' was not found.", c.Path)
	}
	return op, nil
}

// getOperationResult serves the Location header's URL.
func (c *call) getOperationResult() *arm.Reply {
	op, refusal := c.findOperation()
	switch {
	case refusal != nil:
		return refusal
	case op.outcome == nil:
		return c.stillRunning(arm.Respond(http.StatusAccepted, op.body("Running"))).With("Location", c.Origin+c.Path+"?"+c.Query.Encode())
	case op.outcome.Refusal() != nil:
		return arm.Respond(op.outcome.Status, op.outcome.Body)
	}
	body := op.body("Succeeded")
	if finished, has := op.outcome.Body.(groupBody); has {
		body.Properties = &finished.Properties
	}
	return arm.OK(body)
}

// getOperationStatus serves the Azure-AsyncOperation header's URL.
func (c *call) getOperationStatus() *arm.Reply {
	op, refusal := c.findOperation()
	if refusal != nil {
		return refusal
	}
	body := operationBody{ID: arm.GroupID(op.group), Name: op.group, Status: "Running"}
	if op.outcome == nil {
		return c.stillRunning(arm.OK(body))
	}
	body.Status = "Succeeded"
	if body.Error = op.outcome.Refusal(); body.Error != nil {
		body.Status = "Failed"
	}
	return arm.OK(body)
}
