package document

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Place is where something was written: a file or an input, and the keys that lead to it.
type Place struct {
	Source string
	Path   string
}

func (p Place) String() string {
	if p.Path == "" {
		return p.Source
	}
	return p.Source + ": " + p.Path
}

// Problem is input that could not take effect as written. Message is one or more sentences.
type Problem struct {
	Place   Place
	Warning bool
	Message string
}

func (p Problem) String() string {
	severity := "error"
	if p.Warning {
		severity = "warning"
	}
	return fmt.Sprintf("%s: %s: %s", severity, p.Place, p.Message)
}

// Problems is everything that one resolution found.
type Problems []Problem

// HasError reports whether any problem is more than a warning.
func (ps Problems) HasError() bool {
	return slices.ContainsFunc(ps, func(p Problem) bool { return !p.Warning })
}

// ProblemSet reports a problem once, however many groups run into it.
type ProblemSet map[Problem]struct{}

// Add reports a problem.
func (s ProblemSet) Add(p Problem) { s[p] = struct{}{} }

// Errorf reports an error.
func (s ProblemSet) Errorf(at Place, format string, args ...any) {
	s.Add(Problem{Place: at, Message: fmt.Sprintf(format, args...)})
}

// Warnf reports a warning.
func (s ProblemSet) Warnf(at Place, format string, args ...any) {
	s.Add(Problem{Place: at, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// Sorted returns the errors and then the warnings, each by place.
func (s ProblemSet) Sorted() Problems {
	return slices.SortedFunc(maps.Keys(s), func(a, b Problem) int { return cmp.Compare(a.String(), b.String()) })
}
