package policyrule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Problem is a fault in a rule or in parameters.
type Problem struct {
	// Place is the keys that lead to it, such as if.allOf[2].notEqual.
	Place string
	// Warning is set unless Azure is known to refuse it.
	Warning bool
	// Message is one or more sentences.
	Message string
}

func (p Problem) String() string {
	if p.Place == "" {
		return p.Message
	}
	return p.Place + ": " + p.Message
}

// Problems are in the order in which they were found.
type Problems []Problem

// Errors describes the problems that Azure is known to refuse.
func (ps Problems) Errors() []string { return ps.describe(false) }

// Warnings describes the other problems.
func (ps Problems) Warnings() []string { return ps.describe(true) }

func (ps Problems) describe(warnings bool) []string {
	var descriptions []string
	for _, p := range ps {
		if p.Warning == warnings {
			descriptions = append(descriptions, p.String())
		}
	}
	return descriptions
}

// maxProblems of each severity are kept, so that a huge, wholly wrong input gets a short answer.
const maxProblems = 50

// hasRoom also spares the search for a nearest word, where the problem would be dropped.
func (ps *Problems) hasRoom(warning bool) bool {
	kept := 0
	for _, p := range *ps {
		if p.Warning == warning {
			kept++
		}
	}
	return kept < maxProblems
}

func (ps *Problems) add(at *place, warning bool, format string, args ...any) {
	if ps.hasRoom(warning) {
		*ps = append(*ps, Problem{Place: at.String(), Warning: warning, Message: fmt.Sprintf(format, args...)})
	}
}

func (ps *Problems) errorf(at *place, format string, args ...any) { ps.add(at, false, format, args...) }
func (ps *Problems) warnf(at *place, format string, args ...any)  { ps.add(at, true, format, args...) }

// place is a position in a JSON document, nil for its top. It becomes a string only when it is reported.
type place struct {
	parent *place
	name   string
	index  int // -1 for a key.
}

var top *place

func (p *place) key(name string) *place { return &place{p, name, -1} }
func (p *place) item(index int) *place  { return &place{p, "", index} }

func (p *place) String() string {
	var steps []string
	for ; p != nil; p = p.parent {
		if p.index >= 0 {
			steps = append(steps, "["+strconv.Itoa(p.index)+"]")
		} else {
			steps = append(steps, "."+abridge(p.name))
		}
	}
	slices.Reverse(steps)
	return strings.TrimPrefix(strings.Join(steps, ""), ".")
}

func abridge(s string) string {
	const longest = 300
	if len(s) > longest {
		return strings.ToValidUTF8(s[:longest], "") + "..."
	}
	return s
}

func quote(s string) string { return strconv.Quote(abridge(s)) }
