package policyjson

import "encoding/json"

// ParseFile is Parse for the decoded text of a file, whose indentation may take it past MaxBytes.
// The caller bounds its size.
func ParseFile(text string) (Value, error) { return parse(text, MaxDepth) }

// Native returns the value as encoding/json would decode it into an interface, with json.Number for numbers.
func (v Value) Native() any {
	switch v.kind {
	case Bool:
		return v.text == "true"
	case Number:
		return json.Number(v.text)
	case String:
		return v.text
	case Array:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.Native()
		}
		return items
	case Object:
		object := make(map[string]any, len(v.fields))
		for _, field := range v.fields {
			object[field.Key] = field.Value.Native()
		}
		return object
	default:
		return nil
	}
}
