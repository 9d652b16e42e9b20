package resourceid

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/uuid"
)

// ManagementGroup is a management group's name, in the case it was given.
type ManagementGroup string

const maxManagementGroupName = 90

var notInManagementGroupName = regexp.MustCompile(`[^A-Za-z0-9_().-]`)

// ParseManagementGroup reads a management group's name or ID, and checks the name against Azure's rules.
func ParseManagementGroup(nameOrID string) (ManagementGroup, error) {
	name, err := nameOf(nameOrID, KindManagementGroup)
	if err != nil {
		return "", err
	}
	var problem string
	switch {
	case name == "":
		problem = "it is empty"
	case notInManagementGroupName.MatchString(name):
		problem = fmt.Sprintf("it holds %q; expected only ASCII letters, digits and - _ ( ) . as in the group's ID, "+
			"not its display name", notInManagementGroupName.FindString(name))
	case len(name) > maxManagementGroupName:
		problem = fmt.Sprintf("it has %d characters; the limit is %d", len(name), maxManagementGroupName)
	case name == "." || name == "..":
		problem = "a URL reads it as a step in its path"
	default:
		return ManagementGroup(name), nil
	}
	return "", fmt.Errorf("%q is not a management group name: %s", name, problem)
}

// IsDocumentedName reports a name that starts with a letter or digit and does not end with a period. Azure documents that
// rule, but its name check speaks only of the characters, and azurerm does not enforce it.
func (g ManagementGroup) IsDocumentedName() bool {
	return strings.IndexAny(string(g), "-_().") != 0 && !strings.HasSuffix(string(g), ".")
}

// ParseManagementGroupID is ParseManagementGroup for callers that want the ID.
func ParseManagementGroupID(nameOrID string) (ID, error) {
	group, err := ParseManagementGroup(nameOrID)
	return group.ID(), err
}

// ID returns the group's ID.
func (g ManagementGroup) ID() ID {
	return ID{[]Segment{{providersKey, managementNamespace}, {managementGroupsKey, string(g)}}}
}

// Key returns a map key: equal groups have equal keys.
func (g ManagementGroup) Key() string { return fold(string(g)) }

// Equal reports whether both names mean one group.
func (g ManagementGroup) Equal(other ManagementGroup) bool { return g.Key() == other.Key() }

// ManagementGroup returns the group that the ID is, or sits under by path.
func (id ID) ManagementGroup() (ManagementGroup, bool) {
	group, ok := id.Ancestor(KindManagementGroup)
	return ManagementGroup(group.Name()), ok
}

// Subscription is a subscription's GUID, in lower case.
type Subscription string

// ParseSubscription reads a subscription's GUID or ID.
func ParseSubscription(guidOrID string) (Subscription, error) {
	name, err := nameOf(guidOrID, KindSubscription)
	if err != nil {
		return "", err
	}
	guid, err := ParseGUID(name)
	return Subscription(guid), err
}

// ParseSubscriptionID is ParseSubscription for callers that want the ID.
func ParseSubscriptionID(guidOrID string) (ID, error) {
	subscription, err := ParseSubscription(guidOrID)
	return subscription.ID(), err
}

// ID returns the subscription's ID.
func (s Subscription) ID() ID { return ID{[]Segment{{subscriptionsKey, string(s)}}} }

// Subscription returns the subscription that the ID is, or sits under.
func (id ID) Subscription() (Subscription, bool) {
	subscription, ok := id.Ancestor(KindSubscription)
	return Subscription(strings.ToLower(subscription.Name())), ok
}

// ParseGUID returns the GUID in lower case, with dashes.
func ParseGUID(text string) (string, error) {
	if err := checkLength("GUID", len(text)); err != nil {
		return "", err
	}
	trimmed := strings.TrimSpace(text)
	guid, err := uuid.Parse(trimmed)
	// Parse alone takes any two characters for braces.
	if errors.Join(err, uuid.Validate(trimmed)) != nil {
		return "", fmt.Errorf("%q is not a GUID: expected the form 00000000-0000-0000-0000-000000000000", text)
	}
	return guid.String(), nil
}

// ParseRole returns a role's GUID in lower case, from the GUID or from the role definition's ID under any scope.
func ParseRole(guidOrID string) (string, error) {
	if !strings.Contains(guidOrID, "/") {
		return ParseGUID(guidOrID)
	}
	id, err := Parse(guidOrID)
	switch {
	case err != nil && strings.Contains(guidOrID, "|"):
		return "", fmt.Errorf("%w, or the role's role_definition_resource_id attribute", err)
	case err != nil:
		return "", err
	case !id.HasType(roleDefinitionType):
		return "", fmt.Errorf("%q is %s; expected a role's GUID or an ID of type %s", id, id.describe(), roleDefinitionType)
	}
	return ParseGUID(id.Name())
}

// ParseScope reads any ID, or a bare GUID, which means a subscription.
func ParseScope(text string) (ID, error) {
	if !strings.Contains(text, "/") {
		if guid, err := ParseGUID(text); err == nil {
			return Subscription(guid).ID(), nil
		}
	}
	return Parse(text)
}

// ParseKind reads an ID of one kind, and refuses any other by name.
func ParseKind(text string, kind Kind) (ID, error) {
	id, err := Parse(text)
	switch {
	case err != nil:
		return ID{}, err
	case id.Kind() == kind:
		return id, nil
	case kind == KindSubscription && id.HasType(aliasType):
		return ID{}, fmt.Errorf("%q is a subscription alias, not a subscription: "+
			"use azurerm_subscription's `subscription_id` attribute in place of its `id`", id)
	}
	return ID{}, fmt.Errorf("%q is %s; expected a %s", id, id.describe(), kind)
}

// nameOf returns a bare name as it is, or the name in an ID of the kind.
func nameOf(nameOrID string, kind Kind) (string, error) {
	if !strings.Contains(nameOrID, "/") {
		return strings.TrimSpace(nameOrID), checkLength("name", len(nameOrID))
	}
	id, err := ParseKind(nameOrID, kind)
	return id.Name(), err
}
