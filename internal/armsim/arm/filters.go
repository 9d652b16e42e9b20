package arm

import "strings"

// EqualsFilter reads "<field> eq '<value>'", in which a quote is doubled.
func EqualsFilter(condition, field string) (string, bool) {
	return QuotedAfter(condition, field+" eq ", "")
}

// QuotedAfter reads a condition that is one quoted string between two fixed parts.
func QuotedAfter(condition, before, after string) (string, bool) {
	start, end := len(before)+1, len(condition)-len(after)-1
	if start > end || !strings.EqualFold(condition[:start], before+"'") || condition[end:] != "'"+after {
		return "", false
	}
	value := condition[start:end]
	return strings.ReplaceAll(value, "''", "'"), !strings.Contains(strings.ReplaceAll(value, "''", ""), "'")
}

func (c *Call) FilterNotModelled() *Reply {
	return NotModelled("the filter %q on %s", c.Query.Get("$filter"), c.Path)
}
