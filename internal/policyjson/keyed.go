package policyjson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A set's references may be written as an object keyed by reference ID. Terraform then shows an edit by key, where it
// would compare the items of an array by position.

// IsKeyed reports whether references are written as an object.
func IsKeyed(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(withoutByteOrderMark(text)), "{")
}

func keyedReferences(object Value) ([]Reference, error) {
	references := make([]Reference, len(object.fields))
	for i, field := range object.fields {
		references[i] = referenceOf(field.Value)
		err := checkReference(field.Value)
		switch own := references[i].ReferenceID; {
		case field.Key == "":
			err = errors.New("its key is its reference ID, and cannot be empty")
		case own != "" && own != field.Key:
			err = fmt.Errorf("its key is its reference ID, but its %s is %q", referenceIDKey, own)
		}
		if err != nil {
			return nil, fmt.Errorf("reference %q: %w", field.Key, err)
		}
		references[i].ReferenceID = field.Key
	}
	return references, nil
}

// SortedByID returns the references in the order of their IDs, for comparing them where their own order means nothing.
func SortedByID(references []Reference) []Reference {
	return slices.SortedFunc(slices.Values(references), func(a, b Reference) int { return cmp.Compare(a.ReferenceID, b.ReferenceID) })
}

// RefreshKeyed makes keyed references describe the actual ones. What already does stays as it was written, so that a
// plan shows only the drift. That includes leaving a version out.
func RefreshKeyed(written string, actual []Reference) string {
	object, _ := Stored(written) // State holds only what has passed validation, or came from here.
	entries := map[string]Value{}
	for _, field := range object.fields {
		entries[field.Key] = field.Value
	}
	fields, same := make([]Field, len(actual)), len(actual) == len(entries)
	for i, reference := range actual {
		key, entry := reference.ReferenceID, entries[reference.ReferenceID]
		held := referenceOf(entry)
		held.ReferenceID, reference.ReferenceID = "", ""
		if held.Version == "" && held.definitionKey() == reference.definitionKey() {
			reference.Version = ""
		}
		if !held.Equal(reference) {
			entry, same = reference.value(), false
		}
		fields[i] = Field{key, entry}
	}
	if same {
		return written
	}
	return NewObject(fields...).String()
}
