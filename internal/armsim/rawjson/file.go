package rawjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// AsUTF8 reads a file as its byte order mark says. Windows PowerShell saves UTF-16, and some editors mark UTF-8.
func AsUTF8(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text, err
}

// DecodeFile reads one JSON value that a person saved, and describes a mistake in the file's terms rather than Go's.
func DecodeFile(content []byte, into any, options ...func(*json.Decoder)) error {
	content, err := AsUTF8(content)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	for _, set := range options {
		set(decoder)
	}
	line := func(offset int64) int { return 1 + bytes.Count(content[:offset], []byte("\n")) }
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch err := decoder.Decode(into); {
	case errors.Is(err, io.EOF):
		return errors.New("the file is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file ends before its closing brace")
	case errors.As(err, &syntax):
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	case errors.As(err, &mistyped):
		return fmt.Errorf("line %d: expected %s, found a JSON %s", line(mistyped.Offset), jsonTypes[mistyped.Type.Kind()], mistyped.Value)
	case err != nil:
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	case len(bytes.TrimSpace(content[decoder.InputOffset():])) > 0:
		return errors.New("there is more after its closing brace")
	}
	return nil
}

var jsonTypes = map[reflect.Kind]string{
	reflect.Struct: "an object", reflect.Map: "an object",
	reflect.Slice: "a list", reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number",
}
