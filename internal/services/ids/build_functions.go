package ids

import (
	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

var (
	typeParameter = parameter{"type", "The full type, such as `Microsoft.Network/virtualNetworks/subnets`. An `@version` suffix is ignored."}

	subscriptionParameter = parameter{"subscription_id", "The subscription's GUID or ID."}
)

func buildResourceID() function.Function {
	return textFunction[string]{
		name:    "build_resource_id",
		summary: "Builds the ID of a resource from its parent",
		description: "Builds the ID of a resource from its parent's ID, its type and its name. " +
			"A nested type makes a child, and the parent must have the type above it. A top-level type makes a resource " +
			"in the parent's scope, which is an extension resource, such as a lock, when the parent is a resource.",
		parameters: []parameter{
			{"parent_id", "The ID of the parent resource or scope, or `/` for the tenant root."},
			typeParameter,
			{"name", "The resource's own name, without `/`."},
		},
		returns: function.StringReturn{},
		run: func(c *call) string {
			parent, resourceType, name := next(c, resourceid.Parse), next(c, resourceid.ParseType), next(c, parseName)
			if c.failure != nil {
				return ""
			}
			id, err := parent.Child(resourceType, name)
			c.check(0, err)
			return id.String()
		},
	}
}

func resourceID() function.Function {
	return bicepFunction("resource_id", "resourceId", "in a resource group",
		func(c *call) resourceid.ID { return next(c, resourceGroupIn(next(c, resourceid.ParseSubscriptionID))) },
		subscriptionParameter, parameter{"resource_group_name", "The resource group's name."})
}

func subscriptionResourceID() function.Function {
	return bicepFunction("subscription_resource_id", "subscriptionResourceId", "directly in a subscription",
		func(c *call) resourceid.ID { return next(c, resourceid.ParseSubscriptionID) },
		subscriptionParameter)
}

func managementGroupResourceID() function.Function {
	return bicepFunction("management_group_resource_id", "managementGroupResourceId", "in a management group",
		func(c *call) resourceid.ID { return next(c, resourceid.ParseManagementGroupID) },
		parameter{"management_group", "The management group's name or ID."})
}

func tenantResourceID() function.Function {
	return bicepFunction("tenant_resource_id", "tenantResourceId", "at the tenant root",
		func(*call) resourceid.ID { return resourceid.ID{} })
}

func extensionResourceID() function.Function {
	return bicepFunction("extension_resource_id", "extensionResourceId", "that extends another",
		func(c *call) resourceid.ID { return next(c, resourceid.Parse) },
		parameter{"scope_id", "The ID of the resource or scope that is extended."})
}

// bicepFunction makes a function that takes a scope, then a type and one name for each of its levels.
func bicepFunction(name, bicepName, where string, readScope func(*call) resourceid.ID, scopeParameters ...parameter) function.Function {
	return textFunction[string]{
		name:        name,
		summary:     "Builds the ID of a resource " + where,
		description: "Builds the ID of a resource " + where + ", like Bicep's `" + bicepName + "`. No scope is ever taken from the provider block.",
		parameters:  append(scopeParameters, typeParameter),
		variadic:    &parameter{"names", "One name for each type after the namespace, outermost first. None may hold `/`."},
		returns:     function.StringReturn{},
		run: func(c *call) string {
			scope, resourceType, names := readScope(c), next(c, resourceid.ParseType), remaining(c, parseName)
			if c.failure != nil {
				return ""
			}
			id, err := scope.Nest(resourceType, names...)
			c.check(len(scopeParameters), err)
			return id.String()
		},
	}
}
