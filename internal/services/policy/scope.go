package policy

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// scopeArgument is the argument that says where an object lives.
type scopeArgument struct {
	name, description string
	parse             func(string) (resourceid.ID, error)
	// optional means that, left out, the scope is a subscription, which holdingSubscription may name.
	optional bool
}

var (
	optionalGroup = scopeArgument{name: "management_group_id", parse: resourceid.ParseManagementGroupID, optional: true,
		description: "Name or ID of the management group where it is defined. If omitted, it is defined at a subscription."}
	anyScope = scopeArgument{name: "scope", parse: policies.ParseScope,
		description: "ID of the management group, subscription, resource group or resource that it covers. " +
			"A bare GUID is a subscription, and any other bare name a management group."}
	groupScope         = scopeArgument{name: "management_group_id", parse: resourceid.ParseManagementGroupID, description: "Name or ID of the management group."}
	subscriptionScope  = scopeArgument{name: "subscription_id", parse: resourceid.ParseSubscriptionID, description: "GUID or ID of the subscription."}
	resourceGroupScope = scopeArgument{name: "resource_group_id", parse: parseKind(resourceid.KindResourceGroup), description: "ID of the resource group."}
	resourceScope      = scopeArgument{name: "resource_id", parse: parseKind(resourceid.KindResource), description: "ID of the resource."}
)

// in reads the scope from a plan or state. It fails where that is not known.
func (a scopeArgument) in(values cty.Value) (resourceid.ID, error) {
	value, known := attribute.KnownString(values, a.name)
	if a.optional && known && value == "" {
		return resourceid.ParseSubscriptionID(attribute.StringOf(values, holdingSubscription))
	}
	return a.parse(value)
}

// valueFor returns the argument's value for an existing object, or says why this type cannot manage it.
func (a scopeArgument) valueFor(id resourceid.ID) (string, error) {
	scope := id.Scope()
	if a.optional && scope.Kind() == resourceid.KindSubscription {
		return "", nil
	}
	if _, err := a.parse(scope.String()); err != nil {
		return "", fmt.Errorf("the scope of %s does not fit %s: %w", id, a.name, err)
	}
	return scope.String(), nil
}

func parseKind(kind resourceid.Kind) func(string) (resourceid.ID, error) {
	return func(value string) (resourceid.ID, error) { return resourceid.ParseKind(value, kind) }
}

// sentID tidies an ID for a request: space around it and a trailing slash are accepted here, but not by Azure.
func sentID(value string) string {
	if id, err := resourceid.Parse(value); err == nil {
		return id.String()
	}
	return value
}
