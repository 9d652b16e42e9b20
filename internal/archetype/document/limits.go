package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

const (
	// MaxSize is the most bytes that a file may have, also once its template is rendered or its aliases are expanded.
	MaxSize = 4 << 20
	// MaxDepth is how deep values, and a template's expressions, may nest.
	MaxDepth = policyjson.MaxDepth
	// MaxDigits is how long a number may be once its exponent is written out, as Terraform does with every number.
	// It leaves room for any 64-bit float.
	MaxDigits = 400

	maxValues = 1_000_000
)

// The errors for input that is past a limit.
var (
	ErrTooDeep       = fmt.Errorf("values nest more than %d deep", MaxDepth)
	ErrNumberTooLong = fmt.Errorf("a number has more than %d digits when written out", MaxDigits)
	errTooManyValues = fmt.Errorf("there are more than %d values", maxValues)
)

// IsPastLimit reports whether content was refused for a limit, and not for its syntax.
func IsPastLimit(err error) bool {
	return errors.Is(err, ErrTooDeep) || errors.Is(err, ErrNumberTooLong) || errors.Is(err, errTooManyValues)
}

// numberPattern is what math/big reads. It works through the digits before it finds out whether the rest is valid.
var numberPattern = regexp.MustCompile(`^[+-]?([0-9.]+)(?:[eEpP][+-]?([0-9]+)$)?`)

// IsLongNumber reports whether reading a string as a number would take more than MaxDigits digits.
func IsLongNumber(s string) bool {
	match := numberPattern.FindStringSubmatch(s[:min(len(s), 2*MaxDigits)])
	if match == nil {
		return false
	}
	exponent, _ := strconv.Atoi(match[2]) // No exponent gives 0, and one out of range the largest int.
	return exponent > MaxDigits-len(match[1]) || len(match[0]) > MaxDigits
}

// checkJSON counts the keys in valid JSON, and checks it against the limits.
func checkJSON(content []byte) (keys int, err error) {
	depth, values, quoted := 0, 0, false
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == ':':
			keys++
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				err = ErrTooDeep
			}
			fallthrough
		case c == ',':
			if values++; values > maxValues {
				err = errTooManyValues
			}
		case c == '}' || c == ']':
			depth--
		case c >= '0' && c <= '9':
			rest := bytes.TrimLeft(content[i:], "0123456789.eE+-")
			end := len(content) - len(rest)
			if IsLongNumber(string(content[i:end])) {
				err = ErrNumberTooLong
			}
			i = end - 1
		}
		if err != nil {
			return 0, fmt.Errorf("line %d: %w", 1+bytes.Count(content[:i], []byte("\n")), err)
		}
	}
	return keys, nil
}

// Size estimates the bytes that a parsed value takes in memory.
func Size(value any) int {
	const perValue = 64
	size := perValue
	switch value := value.(type) {
	case string:
		size += len(value)
	case json.Number:
		size += len(value)
	case []any:
		for _, item := range value {
			size += Size(item)
		}
	case map[string]any:
		for key, field := range value {
			size += len(key) + Size(field)
		}
	}
	return size
}
