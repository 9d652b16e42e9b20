package arm

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const maxRequestBytes = 4 << 20

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		Refuse(http.StatusRequestEntityTooLarge, "RequestEntityTooLarge", "The request body could not be read: %v.", err).write(w)
		return
	}
	c := s.tenant.newCall(r.Method, r.URL, string(body))
	c.server, c.Header = s, r.Header
	c.Origin = "http://" + r.Host
	if r.TLS != nil {
		c.Origin = "https://" + r.Host
	}
	if control := c.match(controlRoutes); control != nil {
		control.handle(c).write(w)
		return
	}
	route := c.match(s.tenant.routes)
	if route != nil && route.kind != "" {
		c.Kind = route.kind
	}

	fault, latency := s.admit(c)
	if fault.Before != nil {
		fault.Before(c.Request)
	}
	c.Arrived = time.Now()
	if latency > 0 {
		select {
		case <-time.After(latency):
		case <-s.closed:
		}
	}
	answer := s.run(c, route, fault)
	if fault.After != nil {
		fault.After(c.Request)
	}
	answer.write(w)
}

func (s *Server) admit(c *Call) (Fault, time.Duration) {
	defer s.tenant.Lock()()
	fault := s.faults.injectedInto(c.Request)
	if c.Kind != ResourceManager {
		return fault, 0
	}
	return fault, s.tenant.behaviour.Latency
}

// run answers a request and logs it in one step, so that the log has the order of the writes.
func (s *Server) run(c *Call, route *Route, fault Fault) *Reply {
	defer s.tenant.Lock()()
	c.Behaviour, c.Now = s.tenant.behaviour, time.Now()
	if c.Kind == ResourceManager && !fault.fails() {
		fault = c.randomFault(fault)
	}

	var answer *Reply
	switch {
	case route == nil:
		answer = NotModelled("%s", c.Request)
	case fault.fails() && !fault.AfterCommit:
		answer = fault.reply()
	case c.Kind == ResourceManager:
		answer = c.manageResource(route)
	default:
		answer = route.handle(c)
	}
	unrouted := answer.Status == http.StatusNotImplemented && fault.Status != answer.Status
	if fault.fails() && fault.AfterCommit {
		answer = fault.reply()
	}

	c.Status = answer.Status
	if refusal := answer.Refusal(); refusal != nil {
		c.Code = refusal.Code
	}
	if c.Status == http.StatusTooManyRequests && c.Behaviour.PlainTextThrottling && fault.Code == "" && fault.Body == "" {
		answer.Body = plainText("Too Many Requests")
	}
	s.log = append(s.log, c.Request)
	for _, watch := range s.watchers {
		watch(c.Request)
	}
	if unrouted {
		s.unrouted = append(s.unrouted, c.Request)
	}
	return answer
}

// manageResource is Resource Manager's front door: the token, the limits and the API version come before any handler.
func (c *Call) manageResource(route *Route) *Reply {
	if refusal := c.authenticate(); refusal != nil {
		return refusal
	}
	remaining, answer := c.spendLimits(route)
	switch {
	case answer != nil:
	case c.Query.Get("api-version") == "":
		answer = Invalid("MissingApiVersionParameter", "The api-version query parameter (?api-version=) is required for all requests.")
	default:
		if answer = c.requireVersion(route.api); answer == nil {
			answer = c.dispatch(route)
		}
	}
	for name, value := range remaining {
		answer.With(name, fmt.Sprint(value))
	}
	return answer
}

func (c *Call) dispatch(route *Route) *Reply {
	if c.Scope.Malformed {
		return Invalid("InvalidApiVersionParameter", "The api-version '%s' is invalid.", c.Query.Get("api-version"))
	}
	c.top = route.defaultTop
	if position := c.Query.Get("$skiptoken"); position != "" {
		return c.nextPage(position)
	}
	noCache := strings.Contains(c.Header.Get("Cache-Control"), "no-cache")
	c.noCache = noCache && route.honoursNoCache && !c.Behaviour.StaleDespiteNoCache
	c.cachedListing = !noCache && route.isListing
	return route.handle(c)
}
