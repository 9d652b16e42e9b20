package document

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// ParseJSON reads what policyjson.ParseFile does. That parser can point at a fault but goes token by token, so it
// gets only the content that one quick decoding cannot vouch for.
func ParseJSON(content []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	var decoded any
	if decoder.Decode(&decoded) == nil && len(bytes.Trim(content[decoder.InputOffset():], " \t\r\n")) == 0 {
		// Decoding keeps one of two repeated keys, which leaves fewer than were written.
		if keys, depth := outline(content); keys == countKeys(decoded) && depth <= policyjson.MaxDepth {
			return decoded, nil
		}
	}
	value, err := policyjson.ParseFile(string(content))
	return value.Native(), err
}

// outline counts the keys in valid JSON, and how deep it nests.
func outline(content []byte) (keys, deepest int) {
	depth, quoted := 0, false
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
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		}
	}
	return keys, deepest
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
