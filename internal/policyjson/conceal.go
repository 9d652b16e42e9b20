package policyjson

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const concealed = "(value hidden)"

// Conceal takes parameters' values out of a message, wherever one stands as whole words. Each document holds parameter
// values, or declarations with their defaults. A provider is not told which values are sensitive, so all of them go.
func Conceal(message string, documents ...Value) string {
	var secrets []string
	for _, document := range documents {
		for _, parameter := range document.fields {
			secrets = append(append(secrets, textsIn(parameter.Value.Get("value"))...), textsIn(parameter.Value.Get("defaultValue"))...)
		}
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return strings.TrimSpace(secret) == "" || !strings.Contains(message, secret) })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // One may start with another.

	var out strings.Builder
	for at := 0; at < len(message); {
		i := slices.IndexFunc(secrets, func(secret string) bool {
			return strings.HasPrefix(message[at:], secret) && !splitsWord(message, at) && !splitsWord(message, at+len(secret))
		})
		if i < 0 {
			out.WriteByte(message[at])
			at++
			continue
		}
		out.WriteString(concealed)
		at += len(secrets[i])
	}
	return out.String()
}

// textsIn lists the keys and scalars in a value, each string both plain and as JSON escapes it.
func textsIn(v Value) (texts []string) {
	switch v.kind {
	case Absent, Null:
	case String:
		escaped := v.String()
		texts = append(texts, v.text, escaped[1:len(escaped)-1])
	case Bool, Number:
		texts = append(texts, v.text)
	case Array:
		for _, item := range v.items {
			texts = append(texts, textsIn(item)...)
		}
	case Object:
		for _, field := range v.fields {
			texts = append(append(texts, field.Key), textsIn(field.Value)...)
		}
	}
	return texts
}

func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return unicode.In(before, unicode.Letter, unicode.Number) && unicode.In(after, unicode.Letter, unicode.Number)
}
