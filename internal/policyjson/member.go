package policyjson

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Member is a set's reference to one policy definition.
type Member struct {
	DefinitionID string
	ReferenceID  string
	Version      string
	Arguments    Value
	Groups       []string
	// Extra holds the keys that have no field here, so that they reach Azure all the same.
	Extra   Value
	Unknown Unknown
}

// Unknown marks the fields of a member that will not be known until apply.
type Unknown struct {
	DefinitionID, ReferenceID, Version, Arguments, Groups bool
}

const (
	definitionIDKey = "policyDefinitionId"
	referenceIDKey  = "policyDefinitionReferenceId"
	versionKey      = "definitionVersion"
	argumentsKey    = "parameters"
	groupsKey       = "groupNames"
)

// unsentMemberKeys are a person's note, and what Azure adds to an export but does not take back.
var unsentMemberKeys = []string{"comment", "latestDefinitionVersion", "effectiveDefinitionVersion"}

// ParseMembers reads a JSON array of members, as Azure exports it.
func ParseMembers(text string) ([]Member, error) {
	array, err := Parse(text)
	if err != nil {
		return nil, err
	}
	if array.kind != Array {
		return nil, fmt.Errorf("expected a JSON array of members, but this is %s", array.kind)
	}
	members := make([]Member, len(array.items))
	for i, item := range array.items {
		if err := checkMember(item); err != nil {
			return nil, fmt.Errorf("member %d: %w", i+1, err)
		}
		members[i] = memberOf(item)
	}
	return members, nil
}

func checkMember(item Value) error {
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
	if err := Arguments.checkShape(item.Get(argumentsKey)); err != nil {
		return fmt.Errorf("%q: %w", argumentsKey, err)
	}
	return nil
}

func memberOf(item Value) Member {
	member := Member{
		DefinitionID: item.Get(definitionIDKey).Text(),
		ReferenceID:  item.Get(referenceIDKey).Text(),
		Version:      item.Get(versionKey).Text(),
		Arguments:    absentIfEmpty(item.Get(argumentsKey)),
		Extra: absentIfEmpty(item.Without(unsentMemberKeys...).
			Without(definitionIDKey, referenceIDKey, versionKey, argumentsKey, groupsKey)),
	}
	for _, group := range item.Get(groupsKey).items {
		member.Groups = append(member.Groups, group.Text())
	}
	return member
}

// UnmarshalJSON reads a member that Azure supplied.
func (m *Member) UnmarshalJSON(data []byte) error {
	var item Value
	err := json.Unmarshal(data, &item)
	*m = memberOf(item)
	return err
}

// MarshalJSON writes the member as Azure takes it.
func (m Member) MarshalJSON() ([]byte, error) { return m.value().MarshalJSON() }

// FormatMembers returns the JSON array that ParseMembers reads.
func FormatMembers(members []Member) string {
	items := make([]Value, len(members))
	for i, member := range members {
		items[i] = member.value()
	}
	return NewArray(items...).String()
}

// value leaves out what is empty, because Azure refuses an empty version.
func (m Member) value() Value {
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
		{argumentsKey, absentIfEmpty(m.Arguments)},
		{groupsKey, absentIfEmpty(NewArray(groups...))},
	}, m.Extra.fields...)...)
}

// Equal reports whether going from one member to the other is no change. An unknown field may be one.
func (m Member) Equal(other Member) bool {
	return m.Unknown == Unknown{} && other.Unknown == Unknown{} &&
		m.ReferenceID == other.ReferenceID && m.Version == other.Version &&
		m.contentKey() == other.contentKey() && m.groupsKey() == other.groupsKey() &&
		m.Extra.canonical() == other.Extra.canonical()
}

func (m Member) definitionKey() string { return resourceid.Key(m.DefinitionID) }

func (m Member) contentKey() string { return m.definitionKey() + "\n" + Arguments.Key(m.Arguments) }

func (m Member) groupsKey() string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(m.Groups))), "\n")
}
