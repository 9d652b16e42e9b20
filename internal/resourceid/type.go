package resourceid

import (
	"fmt"
	"slices"
	"strings"
)

const (
	providersKey        = "providers"
	subscriptionsKey    = "subscriptions"
	resourceGroupsKey   = "resourceGroups"
	managementGroupsKey = "managementGroups"

	resourcesNamespace  = "Microsoft.Resources"
	managementNamespace = "Microsoft.Management"

	tenantType          = resourcesNamespace + "/tenants"
	namespaceType       = resourcesNamespace + "/" + providersKey
	subscriptionType    = resourcesNamespace + "/" + subscriptionsKey
	resourceGroupType   = resourcesNamespace + "/" + resourceGroupsKey
	managementGroupType = managementNamespace + "/" + managementGroupsKey
	roleDefinitionType  = "Microsoft.Authorization/roleDefinitions"
	aliasType           = "Microsoft.Subscription/aliases"
)

// FullType returns the namespace and every type after it, such as Microsoft.Network/virtualNetworks/subnets.
// The tenant root, subscriptions, resource groups and namespaces have the types that Microsoft.Resources gives them.
func (id ID) FullType() string {
	typed := id.typed()
	switch {
	case len(id.segments) == 0:
		return tenantType
	case len(typed) == 0:
		return namespaceType
	}
	parts := []string{resourcesNamespace}
	if at := id.lastNamespace(); at >= 0 {
		parts[0] = id.segments[at].Name
	}
	for _, segment := range typed {
		parts = append(parts, segment.Type)
	}
	return strings.Join(parts, "/")
}

// HasType reports whether the ID has the full type, ignoring case.
func (id ID) HasType(fullType string) bool {
	return strings.EqualFold(id.FullType(), cleanType(fullType))
}

// CheckType says what the ID is instead, unless it has one of the types.
func (id ID) CheckType(expected ...Type) error {
	names := make([]string, len(expected))
	for at, resourceType := range expected {
		names[at] = resourceType.String()
	}
	if slices.ContainsFunc(names, id.HasType) {
		return nil
	}
	return fmt.Errorf("%q has the type %s; expected %s", id, id.FullType(), strings.Join(names, " or "))
}

// cleanType drops what people write around a type: space, slashes, and the API version of azapi and Bicep.
// It also shortens the name that Azure Policy has for a resource group.
func cleanType(fullType string) string {
	fullType, _, _ = strings.Cut(fullType, "@")
	fullType = strings.Trim(strings.TrimSpace(fullType), "/")
	if strings.EqualFold(fullType, subscriptionType+"/"+resourceGroupsKey) {
		return resourceGroupType
	}
	return fullType
}

// Type is a valid full resource type.
type Type struct {
	namespace string
	levels    []string
}

// ParseType reads a full type such as Microsoft.Network/virtualNetworks/subnets. An "@version" suffix is ignored.
func ParseType(fullType string) (Type, error) {
	if err := checkLength("resource type", len(fullType)); err != nil {
		return Type{}, err
	}
	parts := strings.Split(cleanType(fullType), "/")
	if len(parts) < 2 || checkNamespace(parts[0]) != nil {
		return Type{}, fmt.Errorf("%q is not a full resource type: expected a namespace and its types, "+
			"such as Microsoft.Network/virtualNetworks/subnets", fullType)
	}
	parsed := Type{parts[0], parts[1:]}
	for at, level := range parsed.levels {
		if err := checkType(level); err != nil {
			return Type{}, fmt.Errorf("%q is not a full resource type: segment %d %w", fullType, at+2, err)
		}
		if strings.EqualFold(level, providersKey) && !parsed.is(namespaceType) {
			return Type{}, fmt.Errorf("%q is not a full resource type: segment %d is %q, which starts an extension "+
				"resource; give the extension's own type, and what it extends as the parent", fullType, at+2, level)
		}
	}
	return parsed, nil
}

// String returns the type as it was spelt.
func (t Type) String() string { return t.namespace + "/" + strings.Join(t.levels, "/") }

func (t Type) is(fullType string) bool { return strings.EqualFold(t.String(), fullType) }

// omitsNamespace holds for the top-level types whose IDs do not spell out providers/Microsoft.Resources.
func (t Type) omitsNamespace() bool {
	return t.is(subscriptionType) || t.is(resourceGroupType) || t.is(namespaceType)
}

func (t Type) upTo(depth int) Type { return Type{t.namespace, t.levels[:depth]} }
