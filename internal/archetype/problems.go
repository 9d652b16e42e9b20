package archetype

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/suggest"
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

// problemSet reports a problem once, however many groups run into it.
type problemSet map[Problem]struct{}

func (s problemSet) errorf(at Place, format string, args ...any) {
	s[Problem{Place: at, Message: fmt.Sprintf(format, args...)}] = struct{}{}
}

func (s problemSet) warnf(at Place, format string, args ...any) {
	s[Problem{Place: at, Warning: true, Message: fmt.Sprintf(format, args...)}] = struct{}{}
}

func (s problemSet) sorted() Problems {
	return slices.SortedFunc(maps.Keys(s), func(a, b Problem) int { return cmp.Compare(a.String(), b.String()) })
}

// nearest returns a sentence that leads to a valid name: the closest one, or all of them if they are few.
func nearest(given string, valid []string) string {
	if hint := suggest.Hint(given, valid); hint != "" {
		return hint
	}
	const few = 15
	if len(valid) == 0 || len(valid) > few {
		return ""
	}
	return " Valid: " + strings.Join(slices.Compact(slices.Sorted(slices.Values(valid))), ", ") + "."
}

// fold returns the key under which a name is compared.
func fold(name string) string { return strings.ToLower(name) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
