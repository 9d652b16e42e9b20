package ids

import (
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// textPart is a string attribute of a parsed ID. It is null where value gives "".
type textPart struct {
	description string
	value       func(resourceid.ID) string
}

// textParts serves the data sources and parse_resource_id alike, so that the two cannot disagree.
var textParts = map[string]textPart{
	"id":   {"The normalised ID.", resourceid.ID.String},
	"name": {"The last name in the ID. Null for the tenant root.", resourceid.ID.Name},
	"resource_type": {"The last type in the ID, such as `subnets`.", func(id resourceid.ID) string {
		fullType := id.FullType()
		return fullType[strings.LastIndex(fullType, "/")+1:]
	}},
	"provider_namespace": {"The namespace of the resource's type, such as `Microsoft.Network`.", func(id resourceid.ID) string {
		namespace, _, _ := strings.Cut(id.FullType(), "/")
		return namespace
	}},
	"full_resource_type": {
		"The namespace and every type after it, such as `Microsoft.Network/virtualNetworks/subnets`.",
		resourceid.ID.FullType,
	},
	"subscription_id": {
		"The GUID of the subscription in the ID, or null.",
		ofAncestor(resourceid.KindSubscription, resourceid.ID.Name),
	},
	"resource_group_name": {
		"The name of the resource group in the ID, or null.",
		ofAncestor(resourceid.KindResourceGroup, resourceid.ID.Name),
	},
	"management_group_name": {
		"The name of the management group in the ID, or null. An ID does not say which group holds its subscription.",
		ofAncestor(resourceid.KindManagementGroup, resourceid.ID.Name),
	},
	"subscription_scope": {
		"The ID of the subscription, `/subscriptions/<guid>`, or null.",
		ofAncestor(resourceid.KindSubscription, resourceid.ID.String),
	},
	"resource_group_scope": {
		"The ID of the resource group, or null.",
		ofAncestor(resourceid.KindResourceGroup, resourceid.ID.String),
	},
	"parent_id": {
		"The ID of the resource that a child belongs to, and the scope of any other. Null for the tenant root.",
		parentID,
	},
	"scope_id": {
		"What stands before the last `providers`: a subnet's resource group, or the resource that a lock is on. " +
			"Null where the ID has no `providers`.",
		scopeID,
	},
	"resource_path": {
		"The names and child types from the top-level resource down, such as `hub/subnets/gateway`. " +
			"Null for the tenant root and for a namespace.",
		resourcePath,
	},
}

func ofAncestor(kind resourceid.Kind, value func(resourceid.ID) string) func(resourceid.ID) string {
	return func(id resourceid.ID) string {
		if ancestor, ok := id.Ancestor(kind); ok {
			return value(ancestor)
		}
		return ""
	}
}

func parentID(id resourceid.ID) string {
	if id.Kind() == resourceid.KindTenant {
		return ""
	}
	return id.Parent().String()
}

func scopeID(id resourceid.ID) string {
	if !id.HasScope() {
		return ""
	}
	return id.Scope().String()
}

func resourcePath(id resourceid.ID) string {
	var words []string
	for at, segment := range id.TypedSegments() {
		if at > 0 {
			words = append(words, segment.Type)
		}
		words = append(words, segment.Name)
	}
	return strings.Join(words, "/")
}

// parentResources names the resources above a child, by type. Where a type repeats, the nearest wins.
func parentResources(id resourceid.ID) map[string]string {
	parents := map[string]string{}
	typed := id.TypedSegments()
	for _, segment := range typed[:max(len(typed)-1, 0)] {
		parents[segment.Type] = segment.Name
	}
	return parents
}
