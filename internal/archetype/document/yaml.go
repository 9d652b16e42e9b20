package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ParseYAML reads one YAML document into the types that ParseJSON gives.
func ParseYAML(content []byte) (any, error) {
	// The library builds its whole tree, at hundreds of bytes a value, before any value can be counted.
	if countAny(content, ",\n\r[{?-") > maxValues {
		return nil, fmt.Errorf("%w, going by its commas, dashes, brackets and lines", errTooManyValues)
	}
	root, err := yamlDocument(content)
	if err != nil {
		return nil, withLine(err, content)
	}
	converter := yamlConverter{budget: MaxSize}
	return converter.value(root, 0)
}

func countAny(content []byte, characters string) (count int) {
	for _, c := range []byte(characters) {
		count += bytes.Count(content, []byte{c})
	}
	return count
}

// withLine adds the line where the library gives none, as for an unknown alias: the first at which the content fails that way.
func withLine(err error, content []byte) error {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(problem, "line ") {
		return errors.New(problem)
	}
	lines := bytes.SplitAfter(content, []byte("\n"))
	line := sort.Search(len(lines), func(last int) bool {
		_, partErr := yamlDocument(bytes.Join(lines[:last+1], nil))
		return partErr != nil && partErr.Error() == err.Error()
	})
	return fmt.Errorf("line %d: %s", line+1, problem)
}

func yamlDocument(content []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	var root yaml.Node
	if err := decoder.Decode(&root); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for {
		var next yaml.Node
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if next.Content[0].ShortTag() != "!!null" {
			return nil, fmt.Errorf("line %d: a second document starts here; give each its own file", next.Line)
		}
	}
	if len(root.Content) == 0 {
		return nil, errors.New("line 1: the file is empty")
	}
	return root.Content[0], nil
}

// yamlConverter walks YAML nodes itself to keep dates and large numbers as written, and to bound what aliases expand to.
type yamlConverter struct {
	budget int
	values int
}

func (c *yamlConverter) value(n *yaml.Node, depth int) (any, error) {
	if c.budget -= len(n.Value) + 1; c.budget < 0 {
		return nil, fmt.Errorf("line %d: aliases expand to more than %d MiB", n.Line, MaxSize>>20)
	}
	if c.values++; c.values > maxValues {
		return nil, fmt.Errorf("line %d: %w, with all that aliases expand to", n.Line, errTooManyValues)
	}
	if depth > MaxDepth {
		return nil, fmt.Errorf("line %d: %w, or an alias contains itself", n.Line, ErrTooDeep)
	}
	if tag := n.ShortTag(); !strings.HasPrefix(tag, "!!") {
		return nil, fmt.Errorf("line %d: the tag %s has no meaning here; put a string that starts with ! in quotes", n.Line, tag)
	}
	switch n.Kind {
	case yaml.AliasNode:
		return c.value(n.Alias, depth+1)
	case yaml.MappingNode:
		return c.mapping(n, depth)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			var err error
			if items[i], err = c.value(item, depth+1); err != nil {
				return nil, err
			}
		}
		return items, nil
	default:
		return yamlScalar(n)
	}
}

func (c *yamlConverter) mapping(n *yaml.Node, depth int) (any, error) {
	object := map[string]any{}
	var merged []any
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		c.budget -= len(key.Value)
		value, err := c.value(n.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		_, repeated := object[key.Value]
		list, isList := value.([]any)
		switch {
		case key.ShortTag() == "!!merge" && isList:
			merged = append(merged, list...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf("line %d: a key must be a string", key.Line)
		case repeated:
			return nil, fmt.Errorf("line %d: the key %q is repeated", key.Line, key.Value)
		default:
			object[key.Value] = value
		}
	}
	for _, source := range merged {
		inherited, ok := source.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("line %d: only mappings can be merged with <<", n.Line)
		}
		for key, value := range inherited {
			if _, own := object[key]; !own {
				object[key] = value
			}
		}
	}
	return object, nil
}

func yamlScalar(n *yaml.Node) (any, error) {
	switch n.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float":
	default:
		return n.Value, nil // Also a number too large for a float, such as the hash 12e45678.
	}
	if IsLongNumber(n.Value) {
		return nil, fmt.Errorf("line %d: %w; if it is a string, put it in quotes", n.Line, ErrNumberTooLong)
	}
	literal := []byte(n.Value)
	if !json.Valid(literal) { // YAML's own spellings, such as ~, True and 0x10.
		var value any
		err := n.Decode(&value)
		if err == nil {
			literal, err = json.Marshal(value)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %s has no form in JSON", n.Line, n.Value)
		}
	}
	return ParseJSON(literal)
}
