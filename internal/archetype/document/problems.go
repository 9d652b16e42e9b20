package document

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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

// Add reports a problem. So that a flood cannot fill memory, a full set notes only where there are more.
func (s ProblemSet) Add(p Problem) {
	const most, longest = 50_000, 8000
	p.Message = shorten(p.Message, longest)
	if _, known := s[p]; !known && len(s) >= most {
		p.Place.Path, p.Message = "", "There are too many problems here to count."
	}
	s[p] = struct{}{}
}

// Errorf reports an error.
func (s ProblemSet) Errorf(at Place, format string, args ...any) {
	s.Add(Problem{Place: at, Message: fmt.Sprintf(format, args...)})
}

// Warnf reports a warning.
func (s ProblemSet) Warnf(at Place, format string, args ...any) {
	s.Add(Problem{Place: at, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// Sorted returns the errors and then the warnings, each by place. Past a hundred of either in one file or argument, the
// rest are only counted.
func (s ProblemSet) Sorted() Problems {
	const most = 100
	group := func(p Problem) Problem { return Problem{Place: Place{Source: p.Place.Source}, Warning: p.Warning} }
	byString, totals := make(map[string]Problem, len(s)), map[Problem]int{}
	for p := range s {
		byString[p.String()] = p
		totals[group(p)]++
	}
	var sorted Problems
	counts := map[Problem]int{}
	for _, key := range slices.Sorted(maps.Keys(byString)) {
		p := byString[key]
		rest := group(p)
		if counts[rest]++; counts[rest] <= most {
			sorted = append(sorted, p)
		} else if counts[rest] == most+1 {
			rest.Message = fmt.Sprintf("There are %d more here, which are not shown.", totals[rest]-most)
			sorted = append(sorted, rest)
		}
	}
	return sorted
}

// Shorten cuts a string from a file down to what a message can hold.
func Shorten(s string) string { return shorten(s, 1000) }

func shorten(s string, most int) string {
	if len(s) <= most {
		return s
	}
	return strings.ToValidUTF8(s[:most], "") + "..."
}
