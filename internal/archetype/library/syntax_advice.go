package library

import (
	"bytes"
	"fmt"
	"regexp"
)

// slips are what editors, web pages and other formats leave in a file, and a parser's message does not name.
var slips = []struct {
	json, yaml bool
	pattern    *regexp.Regexp
	advice     string
}{
	{true, true, regexp.MustCompile("(?m)^```"), "Remove the Markdown fence (```)"},
	{true, true, regexp.MustCompile(`(?m)(^|:)[ \t-]*\x{a0}`), "Type a plain space in place of the no-break space"},
	{false, true, regexp.MustCompile(`(?m)^ *\t`), "YAML is indented with spaces: replace the tab"},
	{true, false, regexp.MustCompile(`(?m)(^|[\s,])(//|/\*|#)`), "JSON has no comments: remove the one"},
	{true, false, regexp.MustCompile(`,\s*[}\]]`), "JSON has no comma after the last item: remove the one"},
	{true, false, regexp.MustCompile(`[“”']`), `JSON takes straight double quotes ("): replace the quotes`},
}

// jsonString matches a string, in which anything may stand.
var jsonString = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)

// syntaxAdvice names the first kind of slip in content that could not be parsed, or returns "".
func syntaxAdvice(content []byte, isYAML bool) string {
	content = jsonString.ReplaceAll(content, []byte(`""`))
	for _, slip := range slips {
		if isYAML && !slip.yaml || !isYAML && !slip.json {
			continue
		}
		if at := slip.pattern.FindIndex(content); at != nil {
			return fmt.Sprintf(" %s on line %d.", slip.advice, 1+bytes.Count(content[:at[0]+1], []byte("\n")))
		}
	}
	return ""
}
