package managementgroup

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// association keeps one subscription in one group. The alias differs in its ID and schema version alone.
type association struct{ lifecycle.Name }

type associationOperation = lifecycle.Operation[hierarchy.Association]

func associationResource(name lifecycle.Name) lifecycle.Resource[hierarchy.Association] {
	a := association{name}
	resource := lifecycle.Resource[hierarchy.Association]{
		Description: "Puts a subscription in a management group. No edit replaces it: a new group is one move, with no stop in between.",
		Fields: attribute.Fields{
			"management_group_id": attribute.RequiredString("The group, by name or ID. A change moves the subscription in place.", validGroup),
			"subscription_id":     attribute.RequiredString("The subscription, by GUID or ID. A change moves the new one in, then moves the old one out as `on_destroy` says.", validSubscription),
			"on_destroy": attribute.OptionalString("Where the subscription goes when this resource is destroyed, or given another subscription: `detach` (the default: Azure sends it to the "+
				"tenant's default group), `keep`, or the full ID of a group. Terraform destroys from state, so apply a new value before you remove the block.", validDestination),
			"managed_group_id": attribute.ComputedString("The group in which Terraform last put the subscription. A destroy moves the subscription out only if it is still there."),
		},
		Spellings: lifecycle.Spellings{Strings: map[string]func(string) string{
			"management_group_id": groupSpelling, "subscription_id": subscriptionSpelling, "on_destroy": destinationSpelling,
		}},
		Identity:               []string{"subscription_id"},
		KeptThroughReplacement: true,

		Store: func(client *azure.Client) *azure.Store[hierarchy.Association] {
			return hierarchy.For(client).Associations
		},
		Expand:  expandAssociation,
		Flatten: a.flatten,
		ParseID: parseAssociationID,
		Convert: a.convert,
		Describe: func(a hierarchy.Association) string {
			return fmt.Sprintf("the association of subscription %s with %s", a.Subscription, a.Group)
		},
		Advice: func(_ context.Context, _ *azure.Client, _ hierarchy.Association, err error) []string {
			return explain(err)
		},
		Plan:   a.plan,
		Update: updateAssociation,
		Delete: deleteAssociation,
		List:   associationList,
	}
	if !name.IsAlias() {
		resource.MovesFrom = map[string]int64{azapiAction: newestAzapiAction}
	}
	return resource
}

func expandAssociation(values cty.Value) (a hierarchy.Association) {
	// Both have been validated or converted, or are not known yet.
	a.Subscription, _ = attribute.Parsed(values, "subscription_id", resourceid.ParseSubscription)
	a.Group, _ = attribute.Parsed(values, "management_group_id", resourceid.ParseManagementGroup)
	return a
}

// managedAssociation is the one that Terraform last made, which a refresh does not change.
func managedAssociation(state cty.Value) hierarchy.Association {
	managed := expandAssociation(state)
	managed.Group, _ = attribute.Parsed(state, "managed_group_id", resourceid.ParseManagementGroup)
	return managed
}

func (a association) flatten(found hierarchy.Association, held cty.Value) attribute.Map {
	values := attribute.Map{
		"id":                  cty.StringVal(a.id(found)),
		"subscription_id":     cty.StringVal(found.ID().String()),
		"management_group_id": cty.StringVal(found.Group.ID().String()),
	}
	if held.IsNull() {
		values["managed_group_id"] = values["management_group_id"]
	}
	return values
}

func (a association) id(of hierarchy.Association) string {
	if a.IsAlias() {
		return of.Group.ID().String() + of.ID().String()
	}
	return of.ID().String()
}

// updateAssociation moves a new subscription in before it releases the old one.
func updateAssociation(ctx context.Context, op *associationOperation) {
	old, want := managedAssociation(op.Prior), expandAssociation(op.Planned)
	if want.Subscription == old.Subscription {
		if !want.Group.Equal(old.Group) {
			want.MovedAt = op.WrittenAt
		}
		op.Update(ctx, want)
		return
	}
	if _, ok := op.Create(ctx, want); !ok {
		op.Revert()
		return
	}
	// A shortened count list passes each subscription along, so the release waits for a claim.
	unreleased, diags := release(ctx, op, old.Group, destinationIn(op.Planned, "on_destroy"), handOverWait, old.Subscription)
	if op.Report(diags); len(unreleased) > 0 {
		op.Revert()
		op.Warn(fmt.Sprintf("Subscription %s is now in %s, but not yet in state", want.Subscription, want.Group),
			fmt.Sprintf("State keeps subscription %s until its release succeeds. Going back to it would leave the new one where it is.", old.Subscription))
	}
}

func deleteAssociation(ctx context.Context, op *associationOperation) {
	if managed := managedAssociation(op.Prior); !op.ComesBack(managed) {
		to := destinationIn(op.Prior, "on_destroy")
		if planned := protocol.PrivateState(ctx).Destination; planned != nil {
			to, _ = parseDestination(*planned) // Validation has accepted it.
		}
		_, diags := release(ctx, op, managed.Group, to, 0, managed.Subscription)
		op.Report(diags)
	}
}
