package armsim

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const maxRequestBytes = 4 << 20

// call is one request, with everything that a handler may consult.
type call struct {
	Request
	*store
	tenant    *Tenant
	behaviour Behaviour
	origin    string    // the scheme and host that the client used
	segments  []string  // of the path, unescaped
	arrived   time.Time // before latency
	now       time.Time
	token     *token
	outOfBand bool
	seeded    seeded

	scope         scope             // what the route's {scope} matched
	names         map[string]string // what its other placeholders matched
	top           int               // the route's default for $top
	noCache       bool              // whether the read bypasses the service's caches
	cachedListing bool              // whether it is a listing that does not
	staleAt       map[*lag]bool     // so that one request sees one version of each object
}

func (t *Tenant) newCall(method string, target *url.URL, body string) *call {
	c := &call{
		Request: Request{Kind: ResourceManager, Time: time.Now(), Method: method, Path: target.Path, Query: target.Query(), Body: body},
		store:   t.store,
		tenant:  t,
		origin:  t.url,
	}
	for segment := range strings.SplitSeq(strings.Trim(target.EscapedPath(), "/"), "/") {
		name, _ := url.PathUnescape(segment) // EscapedPath is always well formed.
		c.segments = append(c.segments, name)
	}
	return c
}

func (t *Tenant) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		refuse(http.StatusRequestEntityTooLarge, "RequestEntityTooLarge", "The request body could not be read: %v.", err).write(w)
		return
	}
	c := t.newCall(r.Method, r.URL, string(body))
	c.Header = r.Header
	c.origin = "http://" + r.Host
	if r.TLS != nil {
		c.origin = "https://" + r.Host
	}
	if control := c.match(controlRoutes); control != nil {
		control.handle(c).write(w)
		return
	}
	route := c.match(routes)
	if route != nil && route.kind != "" {
		c.Kind = route.kind
	}

	fault, latency := t.admit(c)
	if fault.Before != nil {
		fault.Before(c.Request)
	}
	c.arrived = time.Now()
	if latency > 0 {
		select {
		case <-time.After(latency):
		case <-t.closed:
		}
	}
	answer := t.run(c, route, fault)
	if fault.After != nil {
		fault.After(c.Request)
	}
	answer.write(w)
}

func (t *Tenant) admit(c *call) (Fault, time.Duration) {
	defer t.lock()()
	fault := t.faults.injectedInto(c.Request)
	if c.Kind != ResourceManager {
		return fault, 0
	}
	return fault, t.behaviour.Latency
}

// run answers a request and logs it in one step, so that the log has the order of the writes.
func (t *Tenant) run(c *call, route *route, fault Fault) *reply {
	defer t.lock()()
	c.behaviour, c.now = t.behaviour, time.Now()
	if c.Kind == ResourceManager && !fault.fails() {
		fault = c.randomFault(fault)
	}

	var answer *reply
	switch {
	case route == nil:
		answer = notModelled("%s", c.Request)
	case fault.fails() && !fault.AfterCommit:
		answer = fault.reply()
	case c.Kind == ResourceManager:
		answer = c.manageResource(route)
	default:
		answer = route.handle(c)
	}
	unrouted := answer.status == http.StatusNotImplemented && fault.Status != answer.status
	if fault.fails() && fault.AfterCommit {
		answer = fault.reply()
	}

	c.Status = answer.status
	if refusal := answer.refusal(); refusal != nil {
		c.Code = refusal.Code
	}
	if c.Status == http.StatusTooManyRequests && c.behaviour.PlainTextThrottling && fault.Code == "" && fault.Body == "" {
		answer.body = plainText("Too Many Requests")
	}
	t.log = append(t.log, c.Request)
	for _, watch := range t.watchers {
		watch(c.Request)
	}
	if unrouted {
		t.unrouted = append(t.unrouted, c.Request)
	}
	return answer
}

// manageResource is Resource Manager's front door: the token, the limits and the API version come before any handler.
func (c *call) manageResource(route *route) *reply {
	if refusal := c.authenticate(); refusal != nil {
		return refusal
	}
	remaining, answer := c.spendLimits(route)
	switch {
	case answer != nil:
	case c.Query.Get("api-version") == "":
		answer = invalid("MissingApiVersionParameter", "The api-version query parameter (?api-version=) is required for all requests.")
	default:
		if answer = c.requireVersion(route.api); answer == nil {
			answer = c.dispatch(route)
		}
	}
	for name, value := range remaining {
		answer.with(name, fmt.Sprint(value))
	}
	return answer
}

func (c *call) dispatch(route *route) *reply {
	if c.scope.malformed {
		return invalid("InvalidApiVersionParameter", "The api-version '%s' is invalid.", c.Query.Get("api-version"))
	}
	c.top = route.defaultTop
	if position := c.Query.Get("$skiptoken"); position != "" {
		return c.nextPage(position)
	}
	noCache := strings.Contains(c.Header.Get("Cache-Control"), "no-cache")
	c.noCache = noCache && route.honoursNoCache && !c.behaviour.StaleDespiteNoCache
	c.cachedListing = !noCache && route.isListing
	return route.handle(c)
}

// Do runs one Resource Manager request out of band, as the principal with the given object ID, and returns the body of
// the answer. Azure's rules and stamps apply; permissions, limits, faults, lag, paging and the log do not. The path may
// carry a query and needs no api-version. A refused request gives a *Refusal.
func (t *Tenant) Do(objectID, method, path, body string) ([]byte, error) {
	return t.do(objectID, method, path, body, seeded{})
}

func (t *Tenant) do(objectID, method, path, body string, fixed seeded) ([]byte, error) {
	target, err := url.ParseRequestURI(strings.ReplaceAll(path, " ", "%20"))
	if err != nil {
		return nil, fmt.Errorf("reading the path of a simulated request: %w", err)
	}
	defer t.lock()()
	c := t.newCall(method, target, body)
	c.outOfBand, c.Caller, c.now, c.arrived, c.seeded = true, objectID, c.Time, c.Time, fixed
	c.behaviour = Behaviour{Limits: t.behaviour.Limits, RoleGuesses: t.behaviour.RoleGuesses, PolicyGuesses: t.behaviour.PolicyGuesses, LockGuesses: t.behaviour.LockGuesses}
	if fixed != (seeded{}) {
		c.behaviour.PolicyGuesses = PolicyGuesses{} // The state says what was stored.
	}
	answer := notModelled("%s", c.Request)
	if route := c.match(routes); route != nil && route.kind == "" {
		answer = c.dispatch(route)
	}
	t.store.finishOperations(c.now)
	if refusal := answer.refusal(); refusal != nil {
		return nil, refusal
	}
	if answer.body == nil {
		return nil, nil
	}
	return encode(answer.body), nil
}

func (c *call) decode(into any) *reply {
	if err := json.Unmarshal([]byte(c.Body), into); err != nil {
		return undecodable(err.Error())
	}
	return nil
}

func undecodable(reason string) *reply {
	return invalid("InvalidRequestContent", "The request content was invalid and could not be deserialized: '%s'.", reason)
}

// guessed is a refusal whose code is known but whose status, 400 or 409, is not.
func (c *call) guessed(status int, code, format string, args ...any) *reply {
	if c.behaviour.OtherRefusalStatuses {
		status = http.StatusBadRequest + http.StatusConflict - status
	}
	return refuse(status, code, format, args...)
}

// firstRefusal runs checks in order until one refuses.
func firstRefusal[T any](subject T, checks ...func(T) *reply) *reply {
	for _, check := range checks {
		if refusal := check(subject); refusal != nil {
			return refusal
		}
	}
	return nil
}
