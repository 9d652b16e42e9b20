// Package suggest finds the valid names that a mistyped one was probably meant to be.
package suggest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

const (
	maxSuggestions = 3
	// maxNameLength keeps a generated name from stalling the comparison, which takes quadratic time.
	maxNameLength = 512
)

// Nearest returns up to three valid names close to the given one, best first, ignoring case.
// A name is close when at most two edits, or a third of the longer name, separate them, and something is left unedited.
func Nearest(given string, valid []string) []string {
	type candidate struct {
		name  string
		edits int
	}
	given = strings.ToLower(given)
	givenLength := utf8.RuneCountInString(given)
	if givenLength > maxNameLength {
		return nil
	}

	var candidates []candidate
	for _, name := range valid {
		length := utf8.RuneCountInString(name)
		longer := max(length, givenLength)
		limit := min(max(2, longer/3), longer-1)
		if longer-min(length, givenLength) > limit {
			continue
		}
		if edits := levenshtein.Distance(given, strings.ToLower(name), nil); edits <= limit {
			candidates = append(candidates, candidate{name, edits})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.edits, b.edits), cmp.Compare(a.name, b.name))
	})
	candidates = slices.Compact(candidates)

	var names []string
	for _, c := range candidates[:min(len(candidates), maxSuggestions)] {
		names = append(names, c.name)
	}
	return names
}

// Hint returns a sentence to append to a message, such as ` Did you mean "x"?`, or "" when no name is close.
func Hint(given string, valid []string) string {
	names := Nearest(given, valid)
	if len(names) == 0 {
		return ""
	}
	return " Did you mean " + strconv.Quote(names[0]) + "?"
}
