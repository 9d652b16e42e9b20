package policyjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// MaxBytes is the largest request body that Azure accepts, and so the longest text that Parse reads.
	MaxBytes = 1 << 20
	// MaxDepth is how deep Parse lets arrays and objects nest.
	MaxDepth = 512

	byteOrderMark = "\uFEFF"
)

// SyntaxError is a fault at one place in a JSON text. Lines and columns count from 1, columns in characters.
type SyntaxError struct {
	Line, Column int
	Problem      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Problem)
}

// Parse reads JSON that a person supplied. Blank text is the absent Value.
func Parse(text string) (Value, error) {
	if len(text) > MaxBytes {
		return Value{}, fmt.Errorf("the JSON has %d bytes, and Azure accepts at most %d (1 MiB)", len(text), MaxBytes)
	}
	return parse(text, MaxDepth)
}

// Stored reads JSON that Azure or state supplied, to which the limits on input do not apply.
func Stored(text string) (Value, error) { return parse(text, math.MaxInt) }

// UnmarshalJSON reads the value as Stored does.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Stored(string(data))
	return err
}

type parser struct {
	text     string
	tokens   *json.Decoder
	maxDepth int
}

func parse(text string, maxDepth int) (Value, error) {
	if text = withoutByteOrderMark(text); strings.TrimSpace(text) == "" {
		return Value{}, nil
	}
	p := parser{text: text, tokens: json.NewDecoder(strings.NewReader(text)), maxDepth: maxDepth}
	p.tokens.UseNumber()
	value, err := p.value(1)
	if err != nil {
		return Value{}, err
	}
	if _, err := p.tokens.Token(); !errors.Is(err, io.EOF) {
		return Value{}, p.malformed()
	}
	return value, nil
}

// withoutByteOrderMark also finds one after space, where a heredoc puts that of a file that it includes.
func withoutByteOrderMark(text string) string {
	if before, after, found := strings.Cut(text, byteOrderMark); found && strings.TrimSpace(before) == "" {
		return before + after
	}
	return text
}

func (p parser) value(depth int) (Value, error) {
	token, err := p.tokens.Token()
	if err != nil {
		return Value{}, p.malformed()
	}
	switch token := token.(type) {
	case string:
		return NewString(token), nil
	case json.Number:
		return Value{kind: Number, text: token.String()}, nil
	case bool:
		return Value{kind: Bool, text: strconv.FormatBool(token)}, nil
	case json.Delim:
		if depth > p.maxDepth {
			return Value{}, p.errorAt(int(p.tokens.InputOffset())-1, fmt.Sprintf("nested more than %d levels deep", p.maxDepth))
		}
		if token == '[' {
			return p.array(depth)
		}
		return p.object(depth)
	default:
		return Value{kind: Null, text: "null"}, nil
	}
}

func (p parser) array(depth int) (Value, error) {
	array := Value{kind: Array}
	for p.tokens.More() {
		item, err := p.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		array.items = append(array.items, item)
	}
	return array, p.closing()
}

func (p parser) object(depth int) (Value, error) {
	object := Value{kind: Object}
	seen := map[string]bool{}
	for p.tokens.More() {
		before := int(p.tokens.InputOffset())
		token, err := p.tokens.Token()
		key, isKey := token.(string)
		if err != nil || !isKey {
			return Value{}, p.malformed()
		}
		if seen[key] {
			return Value{}, p.errorAt(before+strings.IndexByte(p.text[before:], '"'), fmt.Sprintf("the key %q is repeated", key))
		}
		seen[key] = true
		value, err := p.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		object.fields = append(object.fields, Field{key, value})
	}
	return object, p.closing()
}

func (p parser) closing() error {
	if _, err := p.tokens.Token(); err != nil {
		return p.malformed()
	}
	return nil
}

// malformed reads the text again in one piece, because the offsets in a token reader's errors are not the text's.
func (p parser) malformed() error {
	err := json.Unmarshal([]byte(p.text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, problem := int(syntax.Offset)-1, syntax.Error()
		// The error quotes one byte, which misnames a curly quote or a no-break space.
		if character, size := utf8.DecodeRuneInString(p.text[offset:]); size > 1 {
			problem = strings.Replace(problem, strconv.QuoteRune(rune(p.text[offset])), fmt.Sprintf("%#U", character), 1)
		}
		return p.errorAt(offset, problem)
	}
	return p.errorAt(int(p.tokens.InputOffset()), "invalid JSON")
}

func (p parser) errorAt(offset int, problem string) error {
	before := p.text[:offset]
	return &SyntaxError{
		Line:    strings.Count(before, "\n") + 1,
		Column:  utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1,
		Problem: problem,
	}
}
