package main

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// A shape is an ID with placeholders: {name} is any name, {scope} is any ID, and {A|B} is one of the listed words.
const (
	anyName  = "{name}"
	anyScope = "{scope}"
)

// The SDK is generated, so each segment is one line of a fixed form, and matching lines is far quicker than parsing.
var (
	segmentsMethod = regexp.MustCompile(`(?ms)^func \(\w+ \*?\w+\) Segments\(\) \[\]resourceids\.Segment \{$.*?^\}$`)
	segmentCall    = regexp.MustCompile(`resourceids\.(\w+)Segment\("[^"]*", (?:"([^"]*)"|(\w+)\(\))`)
)

// readShapes returns the shape of every ID type in the source tree, repeats included.
func readShapes(source fs.FS) ([]string, error) {
	var shapes []string
	err := fs.WalkDir(source, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !mayDeclareID(file) {
			return err
		}
		text, err := fs.ReadFile(source, file)
		if err != nil {
			return err
		}
		for _, method := range segmentsMethod.FindAllString(string(text), -1) {
			shape, err := readShape(source, path.Dir(file), method)
			if err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			shapes = append(shapes, shape)
		}
		return nil
	})
	return shapes, err
}

// mayDeclareID holds for the SDK's id_*.go files, and for every file of a flat package such as commonids.
func mayDeclareID(file string) bool {
	folder, name := path.Split(file)
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") &&
		(folder == "" || strings.HasPrefix(name, "id_"))
}

func readShape(source fs.FS, folder, method string) (string, error) {
	calls := segmentCall.FindAllStringSubmatch(method, -1)
	if written := strings.Count(method, "Segment("); len(calls) == 0 || len(calls) != written {
		return "", fmt.Errorf("understood %d of %d segments", len(calls), written)
	}
	var shape strings.Builder
	for _, call := range calls {
		kind, text, valuesFunction := call[1], call[2], call[3]
		switch kind {
		case "Static", "ResourceProvider":
		case "SubscriptionId", "ResourceGroup", "UserSpecified":
			text = anyName
		case "Scope":
			text = anyScope
		case "Constant":
			values, err := readConstants(source, folder, strings.TrimPrefix(valuesFunction, "PossibleValuesFor"))
			if err != nil {
				return "", err
			}
			text = "{" + strings.Join(values, "|") + "}"
		default:
			return "", fmt.Errorf("unknown kind of segment %q", kind)
		}
		shape.WriteString("/" + text)
	}
	return shape.String(), nil
}

// readConstants returns the values of a package's string constants of one type.
func readConstants(source fs.FS, folder, typeName string) ([]string, error) {
	files, err := fs.Glob(source, path.Join(folder, "*.go"))
	if err != nil {
		return nil, err
	}
	declaration := regexp.MustCompile(`(?m)^\t\w+ +` + typeName + ` += "([^"]*)"$`)
	var values []string
	for _, file := range files {
		text, err := fs.ReadFile(source, file)
		if err != nil {
			return nil, err
		}
		for _, constant := range declaration.FindAllSubmatch(text, -1) {
			values = append(values, string(constant[1]))
		}
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("found no constants of type %q", typeName)
	}
	return values, nil
}
