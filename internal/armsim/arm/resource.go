package arm

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
)

func IsGUID(text string) bool {
	return len(text) == len(uuid.Nil.String()) && uuid.Validate(text) == nil
}

func LongerThan(limit int, text string) bool { return utf8.RuneCountInString(text) > limit }

// Resource is the envelope of most objects.
type Resource[P any] struct {
	ID         string `json:"id"`
	Type       string `json:"type"`
	Name       string `json:"name"`
	Properties P      `json:"properties"`
}

var badGroupNameCharacters = regexp.MustCompile(`[^A-Za-z0-9\-_().]`)

// GroupNameProblem is empty for a valid name.
func GroupNameProblem(name string) string {
	const longest = 90
	if bad := badGroupNameCharacters.FindAllString(name, -1); bad != nil {
		return fmt.Sprintf("The provided management group name '%s' has these invalid characters: '%s'. The name can only be an ASCII letter, digit, -, _, (, ), .",
			name, strings.Join(bad, ""))
	}
	if name == "" || len(name) > longest {
		return fmt.Sprintf("The provided management group name '%s' must have 1 to %d characters.", name, longest)
	}
	return ""
}
