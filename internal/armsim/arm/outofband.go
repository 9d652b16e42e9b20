package arm

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// Do runs one Resource Manager request out of band, as the principal with the given object ID, and returns the body of
// the answer. A refused request gives a *Refusal. The tenant must not be locked.
func (t *Tenant) Do(objectID, method, path, body string) ([]byte, error) {
	return t.do(objectID, method, path, body, false)
}

// Restore is Do for the PUT of an object that a Terraform state describes.
func (t *Tenant) Restore(objectID, path, body string) error {
	_, err := t.do(objectID, http.MethodPut, path, body, true)
	return err
}

func (t *Tenant) do(objectID, method, path, body string, restoring bool) ([]byte, error) {
	target, err := url.ParseRequestURI(strings.ReplaceAll(path, " ", "%20"))
	if err != nil {
		return nil, fmt.Errorf("reading the path of a simulated request: %w", err)
	}
	defer t.Lock()()
	c := t.newCall(method, target, body)
	c.outOfBand, c.Caller, c.Now, c.Arrived, c.Restoring = true, objectID, c.Time, c.Time, restoring
	c.Behaviour = Behaviour{Limits: t.behaviour.Limits}
	if !restoring { // A state says what was stored, so no guess may rewrite it.
		c.Behaviour.RoleGuesses, c.Behaviour.PolicyGuesses, c.Behaviour.LockGuesses = t.behaviour.RoleGuesses, t.behaviour.PolicyGuesses, t.behaviour.LockGuesses
	}
	answer := NotModelled("%s", c.Request)
	if route := c.match(t.routes); route != nil && route.kind == "" {
		answer = c.dispatch(route)
	}
	t.advance(c.Now)
	if refusal := answer.Refusal(); refusal != nil {
		return nil, refusal
	}
	if answer.Body == nil {
		return nil, nil
	}
	return rawjson.Encode(answer.Body), nil
}
