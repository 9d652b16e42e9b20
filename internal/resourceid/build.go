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
	return id.extend(resourceType, len(resourceType.levels)-1, []string{name})
}

// Nest returns the ID of a resource in this scope from one name for each level of its type, outermost first.
func (id ID) Nest(resourceType Type, names ...string) (ID, error) {
	if len(names) != len(resourceType.levels) {
		return ID{}, fmt.Errorf("%s takes one name for each of its types (%s): expected %d, got %d",
			resourceType, strings.Join(resourceType.levels, ", "), len(resourceType.levels), len(names))
	}
	return id.extend(resourceType, 0, names)
}

// extend appends the type's levels from first onwards, each with its name.
func (id ID) extend(resourceType Type, first int, names []string) (ID, error) {
	outermost := resourceType.upTo(first + 1)
	if err := id.checkHolds(outermost); err != nil {
		return ID{}, err
	}
	segments := slices.Clone(id.segments)
	if first == 0 && !outermost.omitsNamespace() {
		segments = append(segments, Segment{providersKey, resourceType.namespace})
	}
	for at, name := range names {
		if err := CheckName(name); err != nil {
			return ID{}, err
		}
		segments = append(segments, Segment{resourceType.levels[first+at], name})
	}
	return Parse(ID{segments}.String())
}

// checkHolds says why a resource of the type cannot sit directly under this ID, if it cannot.
func (id ID) checkHolds(resourceType Type) error {
	var expected string
	switch above := resourceType.upTo(len(resourceType.levels) - 1); {
	case resourceType.is(tenantType):
		expected = `another type: the tenant root is "/" and has no parent`
	case (resourceType.is(subscriptionType) || resourceType.is(managementGroupType)) && id.Kind() != KindTenant:
		expected = `the tenant root, "/"`
	case resourceType.is(resourceGroupType) && id.Kind() != KindSubscription:
		expected = "a subscription"
	case len(above.levels) > 0 && !id.HasType(above.String()):
		expected = "a parent of type " + above.String()
	default:
		return nil
	}
	return fmt.Errorf("%q is %s and cannot hold a %s; expected %s", id, id.describe(), resourceType, expected)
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
