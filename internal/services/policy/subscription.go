package policy

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// This file decides which subscription holds a definition or set that has no management group.

const holdingSubscription = "subscription_id"

func subscriptionField() *schema.Schema {
	return attribute.DefaultedString("GUID or ID of the subscription where it is defined, in place of a management group. "+
		"Default: the provider's for a new one, and otherwise the one that it is in."+replaces, validUnlessEmpty("subscription", resourceid.ParseSubscriptionID))
}

// subscriptionOf is "" for an object in a management group.
func subscriptionOf(id resourceid.ID) string {
	subscription, _ := id.Subscription()
	return string(subscription)
}

func wantSubscription(plan *protocol.Plan) cty.Value {
	switch configured, known := attribute.KnownString(plan.Config, holdingSubscription); {
	case configured != "" || !known:
		return plan.Config.GetAttr(holdingSubscription)
	case attribute.StringOf(plan.Config, optionalGroup.name) != "":
		return cty.NullVal(cty.String)
	case plan.Creating():
		return unknownString
	}
	return plan.Prior.GetAttr(holdingSubscription)
}

// usesDefaultSubscription reports a configuration that surely names neither a management group nor a subscription.
func usesDefaultSubscription(config cty.Value) bool {
	return attribute.Known(config, optionalGroup.name, holdingSubscription) &&
		attribute.StringOf(config, optionalGroup.name) == "" && attribute.StringOf(config, holdingSubscription) == ""
}

// inDefaultSubscription gives a new object its ID in the provider's subscription.
func inDefaultSubscription(ctx context.Context, client *azure.Client, kind policies.Kind, object policies.Object) (policies.Object, error) {
	subscription, err := client.DefaultSubscription(ctx)
	if err != nil {
		return object, fmt.Errorf("it has no %s or %s, and %w", optionalGroup.name, holdingSubscription, err)
	}
	id, err := kind.ID(subscription.ID(), object.Name)
	if err == nil {
		object.ID = id.String()
	}
	return object, err
}

// planSubscription looks at where an object is about to be created. Having nowhere is an error, not a warning: the
// apply is sure to fail, and a replacement would delete the old object first.
func (c change) planSubscription(ctx context.Context) {
	if attribute.StringOf(c.Config, optionalGroup.name) != "" && attribute.StringOf(c.Config, holdingSubscription) != "" {
		c.Fail(holdingSubscription, "Both a management group and a subscription are given for "+c.subject(), fmt.Sprintf("Give %s or %s, not both.", optionalGroup.name, holdingSubscription))
	}
	if !usesDefaultSubscription(c.Config) || !c.Creating() && !c.Replacing() {
		return
	}
	c.SetUnknown(holdingSubscription)
	placed, err := inDefaultSubscription(ctx, c.Client, c.kind, c.body)
	if errors.Is(err, azure.ErrNoSubscription) {
		c.Fail(optionalGroup.name, "No management group or subscription is given for "+c.subject(), fmt.Sprintf("As configured, %s.", err))
	}
	if err != nil {
		return
	}
	c.Refine = func(object policies.Object) policies.Object {
		object.ID = placed.ID
		return object
	}
	if now, next := subscriptionOf(c.Before().ResourceID()), subscriptionOf(placed.ResourceID()); now != "" && now != next {
		c.Warn("Replacing "+c.subject()+" moves it to another subscription", fmt.Sprintf("It is in subscription %s, but will be created in "+
			"the provider's, %s. To keep it where it is, give it a %s.", now, next, holdingSubscription))
	}
}
