package suggest

import (
	"slices"
	"strings"
)

// HintOrChoices returns a sentence that leads to a valid name: the closest one, or all of them if they are few.
func HintOrChoices(given string, valid []string) string {
	if hint := Hint(given, valid); hint != "" {
		return hint
	}
	const few = 15
	if len(valid) == 0 || len(valid) > few {
		return ""
	}
	return " Valid: " + strings.Join(slices.Compact(slices.Sorted(slices.Values(valid))), ", ") + "."
}
