package arm

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Call is one request, with everything that a handler may consult.
type Call struct {
	Request
	*Tenant
	server    *Server // nil out of band
	Behaviour Behaviour
	Origin    string    // the scheme and host that the client used
	segments  []string  // of the path, unescaped
	Arrived   time.Time // before latency
	Now       time.Time
	token     *Token
	outOfBand bool
	Restoring bool // whether the body comes from a Terraform state, and holds values that Azure would generate

	Scope         Scope             // what the route's {scope} matched
	Names         map[string]string // what its other placeholders matched
	top           int               // the route's default for $top
	noCache       bool              // whether the read bypasses the service's caches
	cachedListing bool              // whether it is a listing that does not
	staleAt       map[*lag]bool     // so that one request sees one version of each object
}

func (t *Tenant) newCall(method string, target *url.URL, body string) *Call {
	c := &Call{
		Request: Request{Kind: ResourceManager, Time: time.Now(), Method: method, Path: target.Path, Query: target.Query(), Body: body},
		Tenant:  t,
		Origin:  t.URL,
	}
	for segment := range strings.SplitSeq(strings.Trim(target.EscapedPath(), "/"), "/") {
		name, _ := url.PathUnescape(segment) // EscapedPath is always well formed.
		c.segments = append(c.segments, name)
	}
	return c
}

// Decode reads the request's body, and refuses one that does not fit.
func (c *Call) Decode(into any) *Reply {
	if err := json.Unmarshal([]byte(c.Body), into); err != nil {
		return Undecodable(err.Error())
	}
	return nil
}

func Undecodable(reason string) *Reply {
	return Invalid("InvalidRequestContent", "The request content was invalid and could not be deserialized: '%s'.", reason)
}

// Guessed is a refusal whose code is known but whose status, 400 or 409, is not.
func (c *Call) Guessed(status int, code, format string, args ...any) *Reply {
	if c.Behaviour.OtherRefusalStatuses {
		status = http.StatusBadRequest + http.StatusConflict - status
	}
	return Refuse(status, code, format, args...)
}

// FirstRefusal runs checks in order until one refuses.
func FirstRefusal[T any](subject T, checks ...func(T) *Reply) *Reply {
	for _, check := range checks {
		if refusal := check(subject); refusal != nil {
			return refusal
		}
	}
	return nil
}
