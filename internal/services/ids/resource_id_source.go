package ids

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func resourceIDSource() *schema.Resource {
	return source{
		description: "Parses or builds any Azure resource ID, with no credentials and no request to Azure. " +
			"Give `resource_id` to parse. To build, give `full_resource_type` and `name`, with either `parent_id`, " +
			"or `subscription_id` and `resource_group_name`. Every attribute is returned either way.",
		schema: resourceIDSchema(),
		parts:  slices.Collect(maps.Keys(textParts)),
		build:  buildFromArguments,
	}.resource()
}

func resourceIDSchema() map[string]*schema.Schema {
	return map[string]*schema.Schema{
		"resource_id": {
			Type: schema.TypeString, Optional: true,
			Description:      "The ID to parse, of at most 8 KiB. Letter case, surrounding space and slashes at either end do not matter.",
			ValidateDiagFunc: attribute.Valid("resource ID", resourceid.Parse),
			ExactlyOneOf:     []string{"resource_id", "name"},
			ConflictsWith:    []string{"full_resource_type", "parent_id", "subscription_id", "resource_group_name"},
		},
		"expected_type": {
			Type: schema.TypeString, Optional: true,
			Description:      "The full type that `resource_id` must have, in any letter case. By default any type is accepted.",
			ValidateDiagFunc: attribute.Valid("resource type", resourceid.ParseType),
			RequiredWith:     []string{"resource_id"},
		},
		"name": {
			Type: schema.TypeString, Optional: true,
			Description:      "The resource's own name, without `/`: the last name in the ID. Null for the tenant root.",
			ValidateDiagFunc: attribute.Valid("name", parseName),
			RequiredWith:     []string{"full_resource_type"},
		},
		"full_resource_type": {
			Type: schema.TypeString, Optional: true,
			Description:      textParts["full_resource_type"].description + " Building a nested type takes `parent_id`.",
			ValidateDiagFunc: attribute.Valid("resource type", resourceid.ParseType),
		},
		"parent_id": {
			Type: schema.TypeString, Optional: true,
			Description:      textParts["parent_id"].description + " Give `/` to build at the tenant root.",
			ValidateDiagFunc: attribute.Valid("parent ID", resourceid.Parse),
			ConflictsWith:    []string{"subscription_id", "resource_group_name"},
		},
		"subscription_id": subscriptionArgument(" When building without `parent_id`, it defaults to the provider block's."),
		"resource_group_name": {
			Type: schema.TypeString, Optional: true,
			Description: textParts["resource_group_name"].description +
				" When building without it or `parent_id`, the resource is directly in the subscription.",
			ValidateDiagFunc: attribute.Valid("resource group name", parseName),
		},
		"parent_resources": {
			Type: schema.TypeMap, Computed: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "The names of the resources above a child, by type, such as `{ virtualNetworks = \"hub\" }`. " +
				"It leaves out everything in `scope_id`. Where a type repeats, the nearest wins.",
		},
		"segments": {
			Type: schema.TypeList, Computed: true,
			Description: "Every pair in the ID, in order, as `type` and `name`. A namespace is a pair whose `type` is `providers`.",
			Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"type": {Type: schema.TypeString, Computed: true, Description: "The pair's type."},
				"name": {Type: schema.TypeString, Computed: true, Description: "The pair's name or namespace."},
			}},
		},
	}
}

func buildFromArguments(in input) (resourceid.ID, error) {
	parent, err := parentFromArguments(in)
	if err != nil {
		return resourceid.ID{}, err
	}
	id, err := resourceid.Build(parent, in.text("full_resource_type"), in.text("name"))
	if err != nil && in.text("parent_id") == "" {
		return id, blame("full_resource_type", fmt.Errorf("%w. Give the parent as parent_id", err))
	}
	return id, blame("parent_id", err)
}

func parentFromArguments(in input) (resourceid.ID, error) {
	if given := in.text("parent_id"); given != "" {
		return resourceid.Parse(given)
	}
	subscription, err := in.subscription()
	if err != nil || in.text("resource_group_name") == "" {
		return subscription, err
	}
	return resourceGroupIn(subscription)(in.text("resource_group_name"))
}
