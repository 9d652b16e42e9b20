package policyrule

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// formatItem matches .NET's {index,width:specifier} at the start of a string.
var formatItem = regexp.MustCompile(`^\{(\d{1,9}) *(?:, *(-?\d+) *)?(?::([^{}]*))?\}`)

// format is .NET's composite formatting.
func format(args []value) (value, error) {
	var out strings.Builder
	for rest := args[0].Text(); rest != ""; {
		if rest[0] != '{' && rest[0] != '}' {
			out.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		if len(rest) > 1 && rest[1] == rest[0] {
			out.WriteByte(rest[0])
			rest = rest[2:]
			continue
		}
		item := formatItem.FindStringSubmatch(rest)
		if item == nil {
			return value{}, errors.New("a brace must be doubled, or enclose an argument's number")
		}
		rest = rest[len(item[0]):]
		index, _ := strconv.Atoi(item[1])
		width, _ := strconv.Atoi(item[2]) // The nearest integer, if it is out of range.
		if index+1 >= len(args) {
			return value{}, errors.New("the format asks for more arguments than it is given")
		}
		s, err := formatArgument(args[index+1], item[3])
		if err != nil {
			return value{}, err
		}
		if width > maxStringLength || width < -maxStringLength || tooLong(out.Len()) {
			return value{}, errTooLong
		}
		fmt.Fprintf(&out, "%*s", width, s)
	}
	return str(out.String()), nil
}

func formatArgument(v value, specifier string) (string, error) {
	switch {
	case isCompound(v):
		return strings.ReplaceAll(v.String(), `"`, "'"), nil
	case v.Kind() != policyjson.Number:
		return scalarString(v)
	case specifier == "":
		return v.Scalar(), nil
	}
	digits, err := strconv.Atoi("0" + specifier[1:])
	if err == nil && digits > maxStringLength {
		return "", errTooLong
	}
	decimals := digits
	if len(specifier) == 1 {
		decimals = 2
	}
	switch n, whole := integerOf(v); {
	case err != nil:
	case whole && fold(specifier[:1]) == "D":
		return fmt.Sprintf("%.*d", max(digits, 1), n), nil
	case whole && fold(specifier[:1]) == "X":
		return fmt.Sprintf("%.*"+specifier[:1], max(digits, 1), uint64(n)), nil
	case fold(specifier[:1]) == "F":
		return strconv.FormatFloat(floatOf(v), 'f', decimals, 64), nil
	case fold(specifier[:1]) == "N":
		return groupThousands(strconv.FormatFloat(floatOf(v), 'f', decimals, 64)), nil
	}
	return "", lacks("Of format()'s specifiers for numbers, only D, F, N and X are known here.")
}

func groupThousands(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for i := len(whole) - 3; i > strings.Count(whole, "-"); i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}
