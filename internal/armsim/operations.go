package armsim

import (
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"
)

// operation is a write to a management group that takes effect later.
type operation struct {
	group   string
	parent  string // of a group that is being created
	due     time.Time
	commit  func() *reply // gives the finished group's properties, nothing, or a refusal
	outcome *reply        // nil while it runs
}

type operations struct {
	running  []*operation
	byPath   map[string]*operation
	failNext *reply
}

// FailNextOperation makes Azure accept the next create or delete of a management group, and then fail it.
func (t *Tenant) FailNextOperation(code, message string) {
	defer t.lock()()
	t.store.operations.failNext = invalid(code, "%s", message)
}

func (s *store) finishOperations(now time.Time) {
	s.operations.running = filter(s.operations.running, func(op *operation) bool {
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
	Error      *Refusal         `json:"error,omitempty"`
}

func (op *operation) body(status string) operationBody {
	return operationBody{ID: GroupID(op.group), Type: groupType, Name: op.group, Status: status}
}

func (c *call) startOperation(verb string, op *operation) *reply {
	op.due = c.now.Add(c.behaviour.OperationTime)
	commit := op.commit
	op.commit = func() *reply {
		c.now = op.due // The write, and its lag, date from the end of the operation.
		return commit()
	}
	if failure := c.operations.failNext; failure != nil {
		c.operations.failNext, op.commit = nil, func() *reply { return failure }
	}
	name := op.group
	if verb == "create" && c.behaviour.OpaqueOperationURLs {
		name = uuid.NewString()
	}
	c.operations.running = append(c.operations.running, op)
	c.operations.byPath[fold(verb+"/"+name)] = op

	base, tail := c.origin+operationsPath+"/"+verb, "/managementGroups/"+name+"?api-version="+c.Query.Get("api-version")
	return c.stillRunning(respond(http.StatusAccepted, op.body("NotStarted"))).
		with("Location", base+tail).
		with("Azure-AsyncOperation", base+"/asyncOperation/status"+tail)
}

func (c *call) stillRunning(answer *reply) *reply {
	return answer.with("Retry-After", strconv.Itoa(c.behaviour.OperationRetryAfter))
}

func (c *call) findOperation() (*operation, *reply) {
	op := c.operations.byPath[fold(c.names["verb"]+"/"+c.names["operation"])]
	if op == nil {
		return nil, refuse(http.StatusNotFound, "NotFound", "The operation '%s' was not found.", c.Path)
	}
	return op, nil
}

// getOperationResult serves the Location header's URL.
func (c *call) getOperationResult() *reply {
	op, refusal := c.findOperation()
	switch {
	case refusal != nil:
		return refusal
	case op.outcome == nil:
		return c.stillRunning(respond(http.StatusAccepted, op.body("Running"))).with("Location", c.origin+c.Path+"?"+c.Query.Encode())
	case op.outcome.refusal() != nil:
		return respond(op.outcome.status, op.outcome.body)
	}
	body := op.body("Succeeded")
	if finished, has := op.outcome.body.(groupBody); has {
		body.Properties = &finished.Properties
	}
	return ok(body)
}

// getOperationStatus serves the Azure-AsyncOperation header's URL.
func (c *call) getOperationStatus() *reply {
	op, refusal := c.findOperation()
	if refusal != nil {
		return refusal
	}
	body := operationBody{ID: GroupID(op.group), Name: op.group, Status: "Running"}
	if op.outcome == nil {
		return c.stillRunning(ok(body))
	}
	body.Status = "Succeeded"
	if body.Error = op.outcome.refusal(); body.Error != nil {
		body.Status = "Failed"
	}
	return ok(body)
}
