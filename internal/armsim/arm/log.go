package arm

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// Kind tells which service a request went to.
type Kind string

// The kinds of request.
const (
	ResourceManager Kind = "resource-manager"
	SignIn          Kind = "sign-in"
	Metadata        Kind = "metadata"
)

// Request is one entry in the log.
type Request struct {
	Kind   Kind        `json:"kind"`
	Time   time.Time   `json:"time"`
	Method string      `json:"method"`
	Path   string      `json:"path"` // unescaped
	Query  url.Values  `json:"query,omitempty"`
	Header http.Header `json:"-"`
	Body   string      `json:"body,omitempty"`
	// Caller is the object ID behind a valid token.
	Caller string `json:"caller,omitempty"`
	// Status is zero if the connection was cut.
	Status int `json:"status"`
	// Code is the error code of a refusal.
	Code string `json:"code,omitempty"`
}

// String gives the method and path.
func (r Request) String() string { return r.Method + " " + r.Path }

// IsWrite reports whether r is a PUT, PATCH or DELETE to Resource Manager.
func (r Request) IsWrite() bool {
	return r.Kind == ResourceManager && r.Method != http.MethodGet && r.Method != http.MethodPost
}

// Requests lists every request since ResetLog, of all three kinds, in the order in which they took effect.
func (s *Server) Requests() []Request { return s.logged(func(Request) bool { return true }) }

// Writes lists the PUT, PATCH and DELETE requests to Resource Manager, refused ones included.
func (s *Server) Writes() []Request { return s.logged(Request.IsWrite) }

// Reads lists the other requests to Resource Manager: GET, and the POSTs that only look.
func (s *Server) Reads() []Request {
	return s.logged(func(r Request) bool { return r.Kind == ResourceManager && !r.IsWrite() })
}

// Unrouted lists the requests that got a 501 because the simulator does not model them. ResetLog leaves it alone.
func (s *Server) Unrouted() []Request {
	defer s.tenant.Lock()()
	return slices.Clone(s.unrouted)
}

// Watch calls a function with each request as it is logged, before its answer is sent. It must not call the tenant.
func (s *Server) Watch(watcher func(Request)) {
	defer s.tenant.Lock()()
	s.watchers = append(s.watchers, watcher)
}

// ResetLog empties the request log, the visits and the role assignment history.
func (s *Server) ResetLog() {
	defer s.tenant.Lock()()
	s.log = nil
	s.tenant.resetLog()
}

func (s *Server) logged(keep func(Request) bool) []Request {
	defer s.tenant.Lock()()
	return lists.Filter(s.log, keep)
}
