package resourceid

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var urlPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)

// builtInChildren lists the types that need no namespace, by the type they follow. Nothing else may stand there, so
// that a misspelt "resourceGroups" or a forgotten "providers" is an error and not a new kind of resource.
var builtInChildren = map[string][]string{
	"":                {subscriptionsKey},
	subscriptionsKey:  {resourceGroupsKey, "locations", "tagNames"},
	resourceGroupsKey: {"deployments"},
	"deployments":     {"operations"},
	"tagNames":        {"tagValues"},
}

// Parse reads any Resource Manager ID. Space around it, and slashes at either end, do not matter.
func Parse(text string) (ID, error) {
	if err := checkLength("resource ID", len(text)); err != nil {
		return ID{}, err
	}
	segments, err := split(strings.TrimSpace(text))
	if err != nil {
		return ID{}, fmt.Errorf("%q is not a resource ID: %w", text, err)
	}
	id := ID{segments}
	// A missing leading slash has been added, and the result must parse again.
	if err := checkLength("resource ID", len(id.String())); err != nil {
		return ID{}, err
	}
	return id, nil
}

func split(text string) ([]Segment, error) {
	if err := checkIsPath(text); err != nil {
		return nil, err
	}
	path := strings.Trim(text, "/")
	if path == "" {
		return nil, nil
	}

	parts := strings.Split(path, "/")
	segments := make([]Segment, 0, len(parts)/2)
	var reader pathReader
	for at := 0; at < len(parts); at += 2 {
		key, err := reader.readType(parts[at])
		if err != nil {
			return nil, fmt.Errorf("segment %d %w", at+1, err)
		}
		if at+1 == len(parts) {
			return nil, fmt.Errorf("segment %d is %q and ends the ID; expected %s after it", at+1, parts[at], valueAfter(key))
		}
		name, err := reader.readName(parts[at+1])
		if err != nil {
			return nil, fmt.Errorf("segment %d, after %q, %w", at+2, parts[at], err)
		}
		segments = append(segments, Segment{key, name})
	}
	return segments, nil
}

// checkIsPath recognises the things that are commonly given in place of an ID.
func checkIsPath(text string) error {
	const expected = "expected a path that starts with /subscriptions/ or /providers/"
	switch {
	case text == "":
		return errors.New("it is empty; " + expected + `, or "/" for the tenant root`)
	case text[0] != '/' && urlPattern.MatchString(text):
		return fmt.Errorf("%q starts a URL; %s. For a data-plane object such as a Key Vault secret, "+
			"use its resource_id or resource_manager_id attribute", urlPattern.FindString(text), expected)
	case strings.Contains(text, "|"):
		before, _, _ := strings.Cut(text, "|")
		return fmt.Errorf(`the "|" after %q marks one of azurerm's composite IDs; expected a single ID, `+
			`such as split("|", id)[0]`, before[strings.LastIndex(before, "/")+1:])
	case !strings.Contains(text, "/"):
		return errors.New("it is a bare name; " + expected)
	}
	return nil
}

func valueAfter(key string) string {
	if key == providersKey {
		return "a provider namespace"
	}
	return "a name"
}

// pathReader checks the segments of one path in order, and returns each in its normal spelling.
type pathReader struct {
	lastType  string
	namespace string    // The latest one, or "" before the first.
	known     spellings // The types known to follow the latest segment.
}

func (r *pathReader) readType(text string) (string, error) {
	switch {
	case strings.EqualFold(text, providersKey):
		r.lastType = providersKey
	case r.lastType == providersKey && (Type{r.namespace, []string{text}}).omitsNamespace():
		return "", fmt.Errorf("is %q, which is written without providers/%s before it", text, r.namespace)
	case r.namespace != "":
		if err := checkType(text); err != nil {
			return "", err
		}
		r.lastType, r.known = r.known.restore(text)
	default:
		allowed := builtInChildren[r.lastType]
		at := slices.IndexFunc(allowed, func(child string) bool { return strings.EqualFold(child, text) })
		if at < 0 {
			return "", unexpectedType(text, allowed)
		}
		r.lastType = allowed[at]
	}
	return r.lastType, nil
}

func (r *pathReader) readName(text string) (string, error) {
	if r.lastType != providersKey {
		return text, checkName(text)
	}
	r.namespace, r.known = knownNamespaces().restore(text)
	return r.namespace, checkNamespace(text)
}

func unexpectedType(text string, allowed []string) error {
	expected := strconv.Quote(providersKey)
	// The other built-in children are too rare to suggest.
	if len(allowed) > 0 && (allowed[0] == subscriptionsKey || allowed[0] == resourceGroupsKey) {
		expected = strconv.Quote(allowed[0]) + " or " + expected
	}
	if text == "" {
		return fmt.Errorf("is empty; expected %s", expected)
	}
	return fmt.Errorf("is %q; expected %s", text, expected)
}
