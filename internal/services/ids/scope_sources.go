package ids

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const offline = " It needs no credentials, and does not check that the object exists."

func subscriptionIDSource() *schema.Resource {
	return source{
		description: "Parses a subscription's ID, or builds one from its GUID. With no arguments, it gives the provider block's subscription." + offline,
		schema: map[string]*schema.Schema{
			"resource_id":     idArgument(resourceid.KindSubscription, &schema.Schema{ConflictsWith: []string{"subscription_id"}}),
			"subscription_id": subscriptionArgument(" Without `resource_id`, it defaults to the provider block's."),
		},
		parts: []string{"id", "subscription_id"},
		build: input.subscription,
	}.resource()
}

func resourceGroupIDSource() *schema.Resource {
	return source{
		description: "Parses a resource group's ID, or builds one from its name." + offline,
		schema: map[string]*schema.Schema{
			"resource_id": idArgument(resourceid.KindResourceGroup, &schema.Schema{
				ExactlyOneOf: []string{"resource_id", "name"}, ConflictsWith: []string{"subscription_id"},
			}),
			"name": {
				Type: schema.TypeString, Optional: true,
				Description:      "The resource group's name. Give it or `resource_id`.",
				ValidateDiagFunc: attribute.Valid("resource group name", parseName),
			},
			"subscription_id": subscriptionArgument(" With `name`, it defaults to the provider block's."),
		},
		parts: []string{"id", "name", "resource_group_name", "subscription_id", "subscription_scope"},
		build: func(in input) (resourceid.ID, error) {
			subscription, err := in.subscription()
			if err != nil {
				return resourceid.ID{}, err
			}
			return resourceGroupIn(subscription)(in.text("name"))
		},
	}.resource()
}

func managementGroupIDSource() *schema.Resource {
	return source{
		description: "Parses a management group's ID, or builds one from its name." + offline,
		schema: map[string]*schema.Schema{
			"resource_id": idArgument(resourceid.KindManagementGroup, &schema.Schema{ExactlyOneOf: []string{"resource_id", "name"}}),
			"name": {
				Type: schema.TypeString, Optional: true,
				Description: "The management group's name, which is not its display name. Give it or `resource_id`. " +
					"An ID is accepted here too; `management_group_name` is then the name.",
				ValidateDiagFunc: attribute.Valid("management group", resourceid.ParseManagementGroupID),
			},
		},
		parts: []string{"id", "name", "management_group_name"},
		build: func(in input) (resourceid.ID, error) { return resourceid.ParseManagementGroupID(in.text("name")) },
	}.resource()
}

// idArgument completes the schema of a resource_id that takes only one kind of ID.
func idArgument(kind resourceid.Kind, argument *schema.Schema) *schema.Schema {
	argument.Type, argument.Optional = schema.TypeString, true
	argument.Description = "The " + kind.String() + " ID to parse. Any other kind of ID is an error."
	argument.ValidateDiagFunc = attribute.Valid(kind.String()+" ID", func(text string) (resourceid.ID, error) {
		return resourceid.ParseKind(text, kind)
	})
	return argument
}

func subscriptionArgument(whenOmitted string) *schema.Schema {
	return &schema.Schema{
		Type: schema.TypeString, Optional: true,
		Description:      "The subscription's GUID. Its ID is accepted too. Either comes back as given." + whenOmitted,
		ValidateDiagFunc: attribute.Valid("subscription", resourceid.ParseSubscriptionID),
	}
}
