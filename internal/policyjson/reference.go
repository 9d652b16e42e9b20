package policyjson

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Reference is a set's reference to one policy definition.
type Reference struct {
	DefinitionID    string
	ReferenceID     string
	Version         string
	ParameterValues Value
	Groups          []string
	// Extra holds the keys that have no field here, so that they reach Azure all the same.
	Extra   Value
	Unknown Unknown
}

// Unknown marks the fields of a reference that will not be known until apply.
type Unknown struct {
	DefinitionID, ReferenceID, Version, ParameterValues, Groups bool
}

const (
	definitionIDKey    = "policyDefinitionId"
	referenceIDKey     = "policyDefinitionReferenceId"
	versionKey         = "definitionVersion"
	parameterValuesKey = "parameters"
	groupsKey          = "groupNames"
)

// unsentReferenceKeys are a person's note, and what Azure adds to an export but does not take back.
var unsentReferenceKeys = []string{"comment", "latestDefinitionVersion", "effectiveDefinitionVersion"}

// ParseReferences reads a JSON array of references, as Azure exports it, or an object of them keyed by reference ID.
func ParseReferences(text string) ([]Reference, error) {
	array, err := Parse(text)
	if err != nil {
		return nil, err
	}
	if array.kind == Object {
		return keyedReferences(array)
	}
	if array.kind != Array {
		return nil, fmt.Errorf("expected a JSON array of references, or an object of them keyed by reference ID, but this is %s", array.kind)
	}
	references := make([]Reference, len(array.items))
	for i, item := range array.items {
		if err := checkReference(item); err != nil {
			return nil, fmt.Errorf("reference %d: %w", i+1, err)
		}
		references[i] = referenceOf(item)
	}
	return references, nil
}

func checkReference(item Value) error {
	if item.Get(definitionIDKey).Text() == "" {
		return fmt.Errorf("expected an object with a %q", definitionIDKey)
	}
	for _, key := range []string{referenceIDKey, versionKey} {
		if kind := item.Get(key).kind; kind > Null && kind != String {
			return fmt.Errorf("%q must be a string, but is %s", key, kind)
		}
	}
	groups := item.Get(groupsKey)
	if groups.kind > Null && groups.kind != Array || slices.ContainsFunc(groups.items, func(v Value) bool { return v.kind != String }) {
		return fmt.Errorf("%q must be an array of strings", groupsKey)
	}
	if err := ParameterValues.checkShape(item.Get(parameterValuesKey)); err != nil {
		return fmt.Errorf("%q: %w", parameterValuesKey, err)
	}
	return nil
}

func referenceOf(item Value) Reference {
	reference := Reference{
		DefinitionID:    item.Get(definitionIDKey).Text(),
		ReferenceID:     item.Get(referenceIDKey).Text(),
		Version:         item.Get(versionKey).Text(),
		ParameterValues: absentIfEmpty(item.Get(parameterValuesKey)),
		Extra: absentIfEmpty(item.Without(unsentReferenceKeys...).
			Without(definitionIDKey, referenceIDKey, versionKey, parameterValuesKey, groupsKey)),
	}
	for _, group := range item.Get(groupsKey).items {
		reference.Groups = append(reference.Groups, group.Text())
	}
	return reference
}

// UnmarshalJSON reads a reference that Azure supplied.
func (m *Reference) UnmarshalJSON(data []byte) error {
	var item Value
	err := json.Unmarshal(data, &item)
	*m = referenceOf(item)
	return err
}

// MarshalJSON writes the reference as Azure takes it.
func (m Reference) MarshalJSON() ([]byte, error) { return m.value().MarshalJSON() }

// FormatReferences returns the JSON array that ParseReferences reads.
func FormatReferences(references []Reference) string {
	items := make([]Value, len(references))
	for i, reference := range references {
		items[i] = reference.value()
	}
	return NewArray(items...).String()
}

// value leaves out what is empty, because Azure refuses an empty version.
func (m Reference) value() Value {
	text := func(s string) Value {
		if s == "" {
			return Value{}
		}
		return NewString(s)
	}
	var groups []Value
	for i, group := range m.Groups {
		if !slices.Contains(m.Groups[:i], group) {
			groups = append(groups, NewString(group))
		}
	}
	return NewObject(append([]Field{
		{definitionIDKey, text(m.DefinitionID)},
		{referenceIDKey, text(m.ReferenceID)},
		{versionKey, text(m.Version)},
		{parameterValuesKey, absentIfEmpty(m.ParameterValues)},
		{groupsKey, absentIfEmpty(NewArray(groups...))},
	}, m.Extra.fields...)...)
}

// Equal reports whether going from one reference to the other is no change. An unknown field may be one.
func (m Reference) Equal(other Reference) bool {
	return m.Unknown == Unknown{} && other.Unknown == Unknown{} &&
		m.ReferenceID == other.ReferenceID && VersionKey(m.Version) == VersionKey(other.Version) &&
		m.contentKey() == other.contentKey() && m.groupsKey() == other.groupsKey() &&
		m.Extra.canonical() == other.Extra.canonical()
}

func (m Reference) definitionKey() string { return resourceid.Key(m.DefinitionID) }

func (m Reference) contentKey() string {
	return m.definitionKey() + "\n" + ParameterValues.Key(m.ParameterValues)
}

func (m Reference) groupsKey() string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(m.Groups))), "\n")
}
