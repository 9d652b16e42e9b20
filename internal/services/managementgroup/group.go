package managementgroup

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

type groupOperation = lifecycle.Operation[hierarchy.Group]

func groupResource(lifecycle.Name) lifecycle.Resource[hierarchy.Group] {
	return lifecycle.Resource[hierarchy.Group]{
		Description: "A management group. Its display name and parent change in place.",
		Fields: attribute.Fields{
			"name": attribute.DefaultedString("The name, unique in the tenant: up to 90 letters, digits and `-_().`. Defaults to a new GUID. "+
				"A change other than of letter case replaces the group.", validGroup),
			"display_name": attribute.DefaultedString("The name that people see. Defaults to `name`.", nil),
			"parent_management_group_id": attribute.DefaultedString("The parent, by name or ID. A change moves the group with everything in it. "+
				"If omitted, a new group goes under the root group, as with azurerm, and an existing one stays where it is.", validGroup),
			"subscription_ids": {
				Type: schema.TypeSet, Optional: true, Computed: true, Elem: &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: validSubscription},
				Description: "The group's subscriptions, by GUID or ID. Any other is moved out as `on_remove` says, so `[]` empties the group. If omitted, they are reported but not managed.",
			},
			"on_remove": attribute.OptionalString("Where a subscription goes when it is not in `subscription_ids`, or the group is destroyed: `detach` (the default: Azure sends it "+
				"to the tenant's default group), `keep` (the list only adds), or the full ID of a group.", validDestination),
			"managed_subscription_ids": {
				Type: schema.TypeSet, Computed: true, Elem: &schema.Schema{Type: schema.TypeString},
				Description: "The subscriptions that the last applied `subscription_ids` put in the group. Destroying the group moves only these out.",
			},
			"tenant_scoped_id": attribute.ComputedString("The ID, with `/tenants/<tenant ID>` in front."),
		},
		Spellings: lifecycle.Spellings{Strings: map[string]func(string) string{
			"name": groupSpelling, "parent_management_group_id": groupSpelling, "tenant_scoped_id": lifecycle.NameSpelling,
			"subscription_ids": subscriptionSpelling, "on_remove": destinationSpelling,
		}},
		Identity:               []string{"name"},
		ForceNew:               []string{"name"},
		KeptThroughReplacement: true,
		HoldsOthers:            true,
		Parent:                 func(group hierarchy.Group) resourceid.ID { return group.Parent.ID() },

		Store:   func(client *azure.Client) *azure.Store[hierarchy.Group] { return hierarchy.For(client).Groups },
		Expand:  func(values cty.Value) hierarchy.Group { return groupStateIn(values).Group },
		Flatten: flattenGroup,
		ParseID: parseGroupID,
		Convert: convertGroup,
		Describe: func(g hierarchy.Group) string {
			return "management group " + cmp.Or(string(g.Name), fmt.Sprintf("%q", g.DisplayName))
		},
		Advice: func(_ context.Context, _ *azure.Client, _ hierarchy.Group, err error) []string { return explain(err) },
		Want:   wantGroup,
		Plan:   planGroup,
		Create: createGroup,
		Update: updateGroup,
		Delete: deleteGroup,

		List:     groupList,
		Generate: generateGroup,
	}
}

// groupState is a group, and what its resource says of its subscriptions.
type groupState struct {
	hierarchy.Group
	managed  []resourceid.Subscription
	onRemove destination
}

// groupStateIn reads values that have been validated or converted. Those that are unknown or absent are empty.
func groupStateIn(values cty.Value) groupState {
	state := groupState{managed: subscriptionsIn(values, "managed_subscription_ids"), onRemove: destinationIn(values, "on_remove")}
	state.Name, _ = attribute.Parsed(values, "name", resourceid.ParseManagementGroup)
	state.Parent, _ = attribute.Parsed(values, "parent_management_group_id", resourceid.ParseManagementGroup)
	state.DisplayName, state.Subscriptions = attribute.StringOf(values, "display_name"), subscriptionsIn(values, "subscription_ids")
	return state
}

func flattenGroup(group hierarchy.Group, held cty.Value) attribute.Map {
	values := attribute.Map{
		"id":                         cty.StringVal(group.ID().String()),
		"name":                       cty.StringVal(string(group.Name)),
		"display_name":               cty.StringVal(group.DisplayName),
		"parent_management_group_id": cty.StringVal(groupID(group.Parent)),
		"subscription_ids":           spelledAsIn(group.Subscriptions, held),
	}
	if group.TenantID != "" {
		values["tenant_scoped_id"] = cty.StringVal(tenantScopedID(group.TenantID, cmp.Or(attribute.StringOf(held, "id"), group.ID().String())))
	}
	if held.IsNull() {
		values["managed_subscription_ids"] = guidSet(nil)
	}
	return values
}

func tenantScopedID(tenantID, id string) string { return "/tenants/" + tenantID + id }

// groupID is empty for the root's missing parent.
func groupID(group resourceid.ManagementGroup) string {
	if group == "" {
		return ""
	}
	return group.ID().String()
}

func parseGroupID(nameOrID string) (hierarchy.Group, error) {
	name, err := resourceid.ParseManagementGroup(nameOrID)
	return hierarchy.Group{Name: name}, err
}

func convertGroup(state *protocol.StoredState) error {
	group, err := parseGroupID(state.String("id"))
	if err != nil {
		return err
	}
	if state.String("name") == "" {
		state.SetString("name", string(group.Name))
	}
	state.DefaultToEmpty("managed_subscription_ids")
	return nil
}

func createGroup(ctx context.Context, op *groupOperation) {
	wanted := groupStateIn(op.Planned)
	claimAll(op, wanted.Subscriptions)
	result, ok := op.Create(ctx, wanted.Group)
	switch {
	case ok && attribute.IsSet(op.Config, "subscription_ids"):
		// A group that was kept also keeps what the list leaves out: the plan of a create cannot warn of an eviction.
		wanted.Name = result.Object.Name
		applyList(ctx, op, groupState{}, wanted)
	case !ok && result.Exists:
		op.RecordValues(attribute.Map{"subscription_ids": guidSet(nil), "managed_subscription_ids": guidSet(nil)})
	}
}

func updateGroup(ctx context.Context, op *groupOperation) {
	before, wanted := groupStateIn(op.Prior), groupStateIn(op.Planned)
	if !sameSubscriptions(before.Subscriptions, wanted.Subscriptions) {
		claimAll(op, wanted.managed)
	}
	if _, ok := op.Update(ctx, wanted.Group); ok {
		applyList(ctx, op, before, wanted)
	}
}

// claimAll comes before the slow write of the group, so that a release elsewhere need not wait for that.
func claimAll(op *groupOperation, subscriptions []resourceid.Subscription) {
	for _, subscription := range subscriptions {
		hierarchy.For(op.Client).Associations.Claim(hierarchy.Association{Subscription: subscription})
	}
}
