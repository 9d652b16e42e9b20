package resourceid

// Kind says what an ID stands for.
type Kind int

// The kinds of ID.
const (
	KindTenant          Kind = iota // The root, "/".
	KindManagementGroup             // A group itself, not a resource under it.
	KindSubscription
	KindResourceGroup
	KindNamespace // A scope that ends at a namespace, such as /providers/Microsoft.Marketplace.
	KindResource  // Everything else, billing scopes included.
)

// String returns the kind as a noun for messages.
func (k Kind) String() string {
	return [...]string{"tenant root", "management group", "subscription", "resource group", "provider namespace", "resource"}[k]
}

// Kind returns what the ID stands for.
func (id ID) Kind() Kind {
	path := id.segments
	switch {
	case len(path) == 0:
		return KindTenant
	case path[len(path)-1].isNamespace():
		return KindNamespace
	case len(path) == 1:
		return KindSubscription
	case len(path) == 2 && id.HasType(resourceGroupType):
		return KindResourceGroup
	case len(path) == 2 && id.HasType(managementGroupType):
		return KindManagementGroup
	}
	return KindResource
}

// describe says what the ID is, to complete a sentence that starts "… is ".
func (id ID) describe() string {
	switch kind := id.Kind(); kind {
	case KindTenant:
		return "the tenant root"
	case KindResource:
		return "a resource of type " + id.FullType()
	default:
		return "a " + kind.String()
	}
}
