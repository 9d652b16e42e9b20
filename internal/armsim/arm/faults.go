package arm

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
)

// Fault makes chosen requests fail or wait. The first injected fault that matches a request applies to it.
type Fault struct {
	// Method and Path choose the requests: Path is any part of the path, in any case. Empty matches all.
	Method, Path string
	// Kind is ResourceManager if empty.
	Kind Kind
	// Match narrows the choice further. It must not call the tenant.
	Match func(Request) bool
	// Skip lets that many matching requests through first.
	Skip int
	// Times is how many requests the fault applies to. Zero means all.
	Times int

	// Status, if set, is the answer, with an error body made of Code, Message and Details.
	Status                 int
	Code, Message, Details string
	// RetryAfter is that header's value, if any.
	RetryAfter string
	// Header adds to the answer's headers, and Body replaces the error body with any JSON or text.
	Header map[string]string
	Body   string
	// Cut closes the connection with no answer.
	Cut bool
	// AfterCommit lets the request take effect before Status or Cut applies.
	AfterCommit bool

	// Before runs ahead of the request, and After between its effect and its answer. Both may block and call the tenant.
	Before, After func(Request)
}

// Inject adds a fault.
func (s *Server) Inject(fault Fault) {
	defer s.tenant.Lock()()
	s.faults.injected = append(s.faults.injected, &fault)
}

// ClearFaults removes the injected faults and turns the random ones off.
func (s *Server) ClearFaults() {
	defer s.tenant.Lock()()
	s.faults.injected = nil
	s.tenant.behaviour.RandomFaults = RandomFaults{}
}

func (f Fault) matches(r Request) bool {
	return cmp.Or(f.Kind, ResourceManager) == r.Kind &&
		(f.Method == "" || f.Method == r.Method) &&
		strings.Contains(Fold(r.Path), Fold(f.Path)) &&
		(f.Match == nil || f.Match(r))
}

func (f Fault) fails() bool { return f.Cut || f.Status != 0 }

func (f Fault) reply() *Reply {
	if f.Cut {
		return cutConnection()
	}
	text := http.StatusText(f.Status)
	answer := Refuse(f.Status, cmp.Or(f.Code, strings.ReplaceAll(text, " ", "")), "%s", cmp.Or(f.Message, text)).Detailed("%s", f.Details)
	if f.Body != "" {
		answer.Body = TextOrJSON(f.Body)
	}
	if f.RetryAfter != "" {
		answer.With("Retry-After", f.RetryAfter)
	}
	for name, value := range f.Header {
		answer.With(name, value)
	}
	return answer
}

type faults struct {
	injected []*Fault
	seed     uint64
	random   *rand.Rand
	streaks  map[string]int // random faults in a row, by method and path
}

func (f *faults) injectedInto(r Request) Fault {
	for i, fault := range f.injected {
		switch {
		case !fault.matches(r):
		case fault.Skip > 0:
			fault.Skip--
		default:
			if fault.Times--; fault.Times == 0 {
				f.injected = slices.Delete(f.injected, i, i+1)
			}
			return *fault
		}
	}
	return Fault{}
}

func (c *Call) chance(probability float64) bool {
	if probability <= 0 {
		return false
	}
	f, seed := &c.server.faults, c.Behaviour.RandomFaults.Seed
	if f.random == nil || f.seed != seed {
		f.seed, f.random = seed, rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The sequence has to be repeatable.
	}
	return f.random.Float64() < probability
}

// randomFault adds a random failure, if one is drawn, to a fault that has none.
func (c *Call) randomFault(fault Fault) Fault {
	const longestStreak = 2
	f, rates, request := &c.server.faults, c.Behaviour.RandomFaults, Fold(c.String())
	streak := f.streaks[request]
	delete(f.streaks, request)
	switch {
	case streak == longestStreak:
		return fault
	case c.chance(rates.Throttle):
		fault.Status, fault.RetryAfter = http.StatusTooManyRequests, "0"
	case c.chance(rates.ServerError):
		statuses := []int{http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable}
		fault.Status, fault.RetryAfter = statuses[f.random.IntN(len(statuses))], "0"
	case c.IsWrite() && c.chance(rates.ErrorAfterCommit):
		fault.Status, fault.RetryAfter, fault.AfterCommit = http.StatusInternalServerError, "0", true
	case c.chance(rates.CutBeforeCommit):
		fault.Cut, fault.AfterCommit = true, false
	case c.chance(rates.CutAfterCommit):
		fault.Cut, fault.AfterCommit = true, true
	case c.chance(rates.ExpiredToken):
		if token := c.bearer(); token != nil {
			token.Expires = c.Now
		}
	default:
		return fault
	}
	if f.streaks == nil {
		f.streaks = map[string]int{}
	}
	f.streaks[request] = streak + 1
	return fault
}
