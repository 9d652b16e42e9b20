package resourceid

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxLength is the most bytes that an ID may have.
const MaxLength = 8 << 10

// isWord reports a type, or one part of a namespace.
func isWord(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
	})
}

func isNamespace(s string) bool {
	for part := range strings.SplitSeq(s, ".") {
		if !isWord(part) {
			return false
		}
	}
	return strings.Contains(s, ".")
}

func checkLength(what string, length int) error {
	if length > MaxLength {
		return fmt.Errorf("the %s is %d bytes long; the limit is %d", what, length, MaxLength)
	}
	return nil
}

// The errors below complete a sentence whose subject is the segment.

func checkNamespace(namespace string) error {
	switch {
	case namespace == "":
		return errors.New("is empty; expected a provider namespace such as Microsoft.Network")
	case !isNamespace(namespace):
		return fmt.Errorf("is %q; expected a provider namespace such as Microsoft.Network", namespace)
	}
	return nil
}

func checkType(resourceType string) error {
	switch {
	case isWord(resourceType):
		return nil
	case resourceType == "":
		return errors.New("is empty; expected a resource type")
	case isNamespace(resourceType):
		return fmt.Errorf("is %q; expected a resource type, or %q before a namespace", resourceType, providersKey)
	}
	return fmt.Errorf("is %q; expected a resource type of letters and digits", resourceType)
}

func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("is empty; expected a name")
	case name == "." || name == "..":
		return fmt.Errorf("is %q, which a URL reads as a step in its path; expected a name", name)
	case strings.Contains(name, "/"):
		return fmt.Errorf(`is %q; expected a single name, without "/"`, name)
	case strings.Contains(name, "|"):
		return fmt.Errorf(`is %q; expected a name without "|", which marks azurerm's composite IDs`, name)
	case strings.Contains(name, "?api-version="):
		return fmt.Errorf("is %q; expected a name without a query string", name)
	case strings.TrimSpace(name) != name:
		return fmt.Errorf("is %q; expected a name that neither starts nor ends with a space", name)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("is %q; expected a name of printable characters", name)
	}
	return nil
}
