package policyrule

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// integerOf reads a number that is written with no fraction or exponent, and fits in 64 bits.
func integerOf(v value) (int64, bool) {
	if v.Kind() != policyjson.Number {
		return 0, false
	}
	n, err := strconv.ParseInt(v.Scalar(), 10, 64)
	return n, err == nil
}

// floatOf gives an infinity for a number that is out of range.
func floatOf(v value) float64 {
	f, _ := strconv.ParseFloat(v.Scalar(), 64)
	return f
}

func compareNumbers(a, b value) int {
	if x, ok := integerOf(a); ok {
		if y, ok := integerOf(b); ok {
			return cmp.Compare(x, y)
		}
	}
	return cmp.Compare(floatOf(a), floatOf(b))
}

// collators are pooled because one keeps state while it compares.
var collators = sync.Pool{New: func() any { return collate.New(language.Und) }}

// compareStrings orders as .NET's invariant culture does: punctuation, digits, then letters, with case as a tie-break.
func compareStrings(a, b string) int {
	collator := collators.Get().(*collate.Collator)
	defer collators.Put(collator)
	return collator.CompareString(a, b)
}

// timeFormat is the form in which Azure Policy writes a time.
const timeFormat = "2006-01-02T15:04:05.0000000Z"

// parseTime reads ISO 8601. A time with no zone is in UTC.
func parseTime(s string) (time.Time, bool) {
	if len(s) < len(time.DateOnly) || s[4] != '-' {
		return time.Time{}, false
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, s); err == nil {
			return t.UTC(), true
		}
	}
	return time.Time{}, false
}

// identity returns a string that two values share exactly when they are deeply equal, with case.
func identity(v value) string { return string(appendIdentity(nil, v)) }

func appendIdentity(out []byte, v value) []byte {
	counted := func(s string) { out = append(append(strconv.AppendInt(out, int64(len(s)), 10), ':'), s...) }
	out = append(out, '0'+byte(v.Kind()))
	if _, whole := integerOf(v); v.Kind() == policyjson.Number && !whole {
		counted(strconv.FormatFloat(floatOf(v), 'f', -1, 64))
	} else {
		counted(v.Scalar())
	}
	for _, item := range v.Items() {
		out = appendIdentity(out, item)
	}
	if len(v.Fields()) > 0 {
		for _, f := range slices.SortedFunc(slices.Values(v.Fields()), func(a, b policyjson.Field) int { return strings.Compare(a.Key, b.Key) }) {
			counted(f.Key)
			out = appendIdentity(out, f.Value)
		}
	}
	return append(out, ';')
}
