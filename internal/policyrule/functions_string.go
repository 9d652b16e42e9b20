package policyrule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func stringFunctions() []*function {
	return []*function{
		conversion("toLower", strings.ToLower),
		conversion("toUpper", strings.ToUpper),
		conversion("trim", strings.TrimSpace),
		affix("startsWith", strings.HasPrefix),
		affix("endsWith", strings.HasSuffix),
		pure("string", func(args []value) (value, error) {
			if isCompound(args[0]) {
				return str(args[0].String()), nil
			}
			s, err := scalarString(args[0])
			return str(s), err
		}, anything),
		pure("concat", concat, anything).repeating(),
		pure("format", format, aString, anything).repeating().lastOptional(),
		pure("join", join, kinds("an array", policyjson.Array), aString),
		pure("padLeft", padLeft, anything, anInteger, aString).lastOptional(),
		pure("replace", replace, aString, aString, aString),
		pure("substring", substring, aString, anInteger, anInteger).lastOptional(),
		{name: "split", takes: []argument{aString, aSequence}, call: split},
	}
}

func conversion(name string, convert func(string) string) *function {
	return total(name, func(args []value) value { return str(convert(args[0].Text())) }, aString)
}

func affix(name string, has func(s, affix string) bool) *function {
	return total(name, func(args []value) value { return boolean(has(fold(args[0].Text()), fold(args[1].Text()))) }, aString, aString)
}

// Lengths and positions count UTF-16 units, as in .NET.
func unitsOf(s string) []uint16      { return utf16.Encode([]rune(s)) }
func fromUnits(units []uint16) value { return str(string(utf16.Decode(units))) }

func lengthOf(s string) (length int) {
	for _, r := range s {
		length += utf16.RuneLen(r)
	}
	return length
}

// tooLong reports whether a string of so many bytes is surely past the limit, so that it need not be made.
func tooLong(bytes int) bool { return bytes > 3*maxStringLength }

// scalarString writes a value as .NET does, where booleans have capitals.
func scalarString(v value) (string, error) {
	switch {
	case isCompound(v):
		return "", fmt.Errorf("it cannot make a string of %s here", v.Kind())
	case v.Kind() == policyjson.Number && !anInteger.accepts(v):
		return "", errors.New("it cannot make a string of a number that is not an integer")
	case v.Kind() == policyjson.Bool:
		return fold(v.Scalar()[:1]) + v.Scalar()[1:], nil
	}
	return v.Scalar(), nil
}

func concat(args []value) (value, error) {
	if !slices.ContainsFunc(args, func(v value) bool { return v.Kind() != policyjson.Array }) {
		var items []value
		for _, arg := range args {
			if items = append(items, arg.Items()...); len(items) > maxValueNodes {
				break // The caller refuses it.
			}
		}
		return policyjson.NewArray(items...), nil
	}
	var out strings.Builder
	for _, arg := range args {
		s, err := scalarString(arg)
		if err != nil {
			return value{}, err
		}
		out.WriteString(s)
	}
	return str(out.String()), nil
}

func join(args []value) (value, error) {
	items, delimiter := args[0].Items(), args[1].Text()
	if tooLong((len(items) - 1) * len(delimiter)) {
		return value{}, errTooLong
	}
	parts := make([]string, len(items))
	for i, item := range items {
		if parts[i] = item.Text(); !aString.accepts(item) {
			return value{}, fmt.Errorf("it joins strings, but item %d is %s", i, item.Kind())
		}
	}
	return str(strings.Join(parts, delimiter)), nil
}

func padLeft(args []value) (value, error) {
	const widest = 16
	s, width, padding := args[0].Scalar(), int64Of(args[1]), " "
	if len(args) == 3 && !isMissing(args[2]) {
		padding = args[2].Text()
	}
	switch {
	case !aKey.accepts(args[0]) && !isMissing(args[0]):
		return value{}, fmt.Errorf("it pads a string or an integer, but this is %s", args[0].Kind())
	case width < 1 || width > widest:
		return value{}, fmt.Errorf("the width must be from 1 to %d", widest)
	case lengthOf(padding) != 1:
		return value{}, errors.New("the padding must be one character")
	}
	return str(strings.Repeat(padding, max(0, int(width)-lengthOf(s))) + s), nil
}

// replace ignores case. Folding can change a character's length in bytes, so positions are counted in characters.
func replace(args []value) (value, error) {
	rest, old, replacement := []rune(args[0].Text()), fold(args[1].Text()), args[2].Text()
	if old == "" {
		return value{}, errors.New("the string to replace is empty")
	}
	var out strings.Builder
	for between := range strings.SplitSeq(fold(string(rest)), old) {
		kept := utf8.RuneCountInString(between)
		out.WriteString(string(rest[:kept]))
		if rest = rest[kept:]; len(rest) > 0 {
			rest = rest[utf8.RuneCountInString(old):]
			out.WriteString(replacement)
		}
		if tooLong(out.Len()) {
			return value{}, errTooLong
		}
	}
	return str(out.String()), nil
}

func substring(args []value) (value, error) {
	units, start := unitsOf(args[0].Text()), int64Of(args[1])
	available := int64(len(units)) - start
	length := available
	if len(args) == 3 {
		length = int64Of(args[2])
	}
	if start < 0 || length < 0 || length > available {
		return value{}, errors.New("the start and length must lie within the string")
	}
	return fromUnits(units[start : start+length]), nil
}

func split(e *evaluator, args []value) (value, error) {
	s, delimiters := args[0].Text(), toArray(args[1:]).Items()
	if slices.ContainsFunc(delimiters, func(v value) bool { return !aString.accepts(v) }) {
		return value{}, errors.New("each delimiter must be a string")
	}
	if isMissing(args[0]) {
		return policyjson.NewArray(), nil
	}
	for _, delimiter := range delimiters {
		e.spend(len(s) * (1 + len(delimiter.Text())/256) / bytesPerUnit)
	}
	if e.exhausted() {
		return value{}, errTooMuchWork
	}
	var parts []value
	start := 0
	for i := 0; i < len(s) && len(parts) <= maxValueNodes; {
		found := slices.IndexFunc(delimiters, func(d value) bool { return d.Text() != "" && strings.HasPrefix(s[i:], d.Text()) })
		if found < 0 {
			i++
			continue
		}
		parts = append(parts, str(s[start:i]))
		i += len(delimiters[found].Text())
		start = i
	}
	return policyjson.NewArray(append(parts, str(s[start:]))...), nil
}
