// Package policyrule reads the language of Azure Policy: a rule's conditions, its template expressions and its
// parameters. Parse makes a tree of a rule. Definition.Check finds in it what Azure would refuse, and Policy.Evaluate
// judges a resource by it.
//
// Azure's engine is not public. The semantics follow Microsoft's documentation, the Azure Policy team's linter and what
// the built-in definitions rely on. A problem is an error only where Azure is known to refuse it. No problem or error
// repeats a parameter's value, which may be sensitive.
package policyrule

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

type value = policyjson.Value

// Azure's limits on saving or assigning a rule.
const (
	maxIfConditions        = 4096
	maxExistenceConditions = 128
	maxConditionDepth      = 512
	maxCalls               = 2048
	maxArguments           = 128
	maxCallDepth           = 64
	maxExpressionLength    = 81920
	maxCountsPerArray      = 5
	maxValueCounts         = 10
	maxParameters          = 400
	maxIterations          = 100
)

// Azure's limits on what a function returns.
const (
	maxStringLength = 131072
	maxValueDepth   = 128
	maxValueNodes   = 32768
)

// fold returns the form in which strings are compared without case. Upper case also joins the two lower-case sigmas.
func fold(s string) string { return strings.ToUpper(s) }

// spelling returns the word that name spells in any case, or "".
func spelling(words []string, name string) string {
	if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, name) }); i >= 0 {
		return words[i]
	}
	return ""
}

func cutPrefixFold(s, prefix string) (string, bool) {
	if len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) {
		return s[len(prefix):], true
	}
	return s, false
}

func hasPrefixFold(s, prefix string) bool {
	_, found := cutPrefixFold(s, prefix)
	return found
}

func isMissing(v value) bool { return v.Kind() <= policyjson.Null }
