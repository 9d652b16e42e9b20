package resourceid

import (
	"fmt"
	"slices"
	"strings"
)

// Build returns the ID of the named resource under parent. A nested type, such as
// Microsoft.Network/virtualNetworks/subnets, makes a child of a parent that has the type above it. A top-level type
// makes a resource in the parent's scope, which is an extension resource when the parent is a resource.
func Build(parent ID, fullType, name string) (ID, error) {
	resourceType, err := ParseType(fullType)
	if err != nil {
		return ID{}, err
	}
	return parent.Child(resourceType, name)
}

// Child is Build for a type that is already parsed.
func (id ID) Child(resourceType Type, name string) (ID, error) {
	if err := CheckName(name); err != nil {
		return ID{}, err
	}
	if err := id.CheckHolds(resourceType); err != nil {
		return ID{}, err
	}
	segments := slices.Clone(id.segments)
	if _, builtIn := builtInParents[fold(resourceType.String())]; len(resourceType.levels) == 1 && !builtIn && !resourceType.is(namespaceType) {
		segments = append(segments, Segment{providersKey, resourceType.namespace})
	}
	segments = append(segments, Segment{resourceType.levels[len(resourceType.levels)-1], name})
	return Parse(ID{segments}.String())
}

// builtInParents gives the only kind of parent for the top-level types that are written without their namespace.
var builtInParents = map[string]Kind{
	strings.ToLower(subscriptionType):  KindTenant,
	strings.ToLower(resourceGroupType): KindSubscription,
}

// CheckHolds says why a resource of the type cannot sit directly under this ID, if it cannot.
func (id ID) CheckHolds(resourceType Type) error {
	refuse := func(expected string) error {
		return fmt.Errorf("%q is %s and cannot hold a %s; expected %s", id, id.describe(), resourceType, expected)
	}
	kind, restricted := builtInParents[fold(resourceType.String())]
	if resourceType.is(managementGroupType) {
		kind, restricted = KindTenant, true
	}
	depth := len(resourceType.levels)
	switch {
	case resourceType.is(tenantType):
		return refuse(`another type: the tenant root is "/" and has no parent`)
	case restricted && kind == KindTenant && id.Kind() != kind:
		return refuse(`the tenant root, "/"`)
	case restricted && id.Kind() != kind:
		return refuse("a " + kind.String())
	case depth > 1 && !id.HasType(resourceType.upTo(depth-1).String()):
		return refuse("a parent of type " + resourceType.upTo(depth-1).String())
	}
	return nil
}

// CheckName says why the text cannot be a name in an ID, if it cannot.
func CheckName(name string) error {
	if err := checkLength("name", len(name)); err != nil {
		return err
	}
	if err := checkName(name); err != nil {
		return fmt.Errorf("the name %w", err)
	}
	return nil
}
