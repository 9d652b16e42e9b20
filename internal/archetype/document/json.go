package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// ParseJSON reads what policyjson.ParseFile does, within this package's limits. That parser can point at a fault but
// goes token by token, so it gets only the content that one quick decoding cannot vouch for.
func ParseJSON(content []byte) (any, error) {
	decoded, keys, err := DecodeJSON(content)
	// Decoding keeps one of two repeated keys, which leaves fewer than were written.
	if err == nil && keys == countKeys(decoded) || IsPastLimit(err) {
		return decoded, err
	}
	value, err := policyjson.ParseFile(string(content))
	if err == nil {
		_, err = checkJSON(content)
	}
	return value.Native(), err
}

// DecodeJSON reads JSON as encoding/json does, within this package's limits, and counts the keys that were written.
func DecodeJSON(content []byte) (decoded any, keys int, err error) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil {
		return nil, 0, err
	}
	if len(bytes.Trim(content[decoder.InputOffset():], " \t\r\n")) > 0 {
		return nil, 0, errors.New("there is more after the JSON value")
	}
	if keys, err = checkJSON(content); err != nil {
		return nil, 0, err
	}
	return decoded, keys, nil
}

func countKeys(value any) (keys int) {
	switch value := value.(type) {
	case map[string]any:
		for _, item := range value {
			keys += 1 + countKeys(item)
		}
	case []any:
		for _, item := range value {
			keys += countKeys(item)
		}
	}
	return keys
}

// Encode returns compact JSON with sorted keys.
func Encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // Every value here was parsed from JSON, or converted to its types.
	}
	return strings.TrimSuffix(out.String(), "\n")
}
