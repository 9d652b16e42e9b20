package policy

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// This file holds what definitions and sets share: both declare parameters, and other objects refer to both.

const (
	customType = "Custom"

	newNameWayOut = "give it a new name and set create_before_destroy in its lifecycle block. " +
		"Terraform then creates the new one, points its users at it, and only then deletes the old one."
)

func declaringFields() attribute.Fields {
	return attribute.Fields{
		"display_name": attribute.RequiredString("Up to 128 characters.", nil),
		"policy_type": attribute.DefaultedString("`Custom`, which is also the default.", attribute.Valid("policy type", func(value string) (string, error) {
			if !strings.EqualFold(value, customType) {
				return "", fmt.Errorf("%q is not a type that can be created: use %q", value, customType)
			}
			return value, nil
		})),
		"parameters": attribute.OptionalString("The parameters that it declares, as a JSON object. Azure cannot remove or rename a parameter, "+
			"or add one with no `defaultValue`, so doing so replaces it.", validJSON(policyjson.Declarations)),
		"version": attribute.ComputedString("The version that Azure holds, such as `1.0.0`."),
	}
}

func expandDeclaring(planned cty.Value) policies.Properties {
	return policies.Properties{PolicyType: customType, Version: attribute.StringOf(planned, "version")}
}

func flattenDeclaring(object policies.Object) attribute.Map {
	return attribute.Map{"policy_type": attribute.StringValue(object.Properties.PolicyType), "version": attribute.StringValue(object.Properties.Version)}
}

// wantPolicyType is the configured spelling of the only type there is.
func wantPolicyType(config cty.Value) cty.Value {
	if configured := config.GetAttr("policy_type"); !configured.IsNull() {
		return configured
	}
	return cty.StringVal(customType)
}

// checkUsage refuses parameters that are used but not declared, or the reverse. user is the attribute that uses them.
func (c change) checkUsage(user string, usage policyjson.Usage) {
	declarations := c.body.Properties.Parameters
	if !attribute.Known(c.Planned, "parameters") {
		return
	}
	for _, name := range usage.Undeclared(declarations) {
		c.refuse(user, "It uses the parameter %q, which parameters does not declare.%s", name, suggest.Hint(name, declarations.Keys()))
	}
	if unused := usage.Unused(declarations); len(unused) > 0 {
		c.refuse("parameters", "It declares parameters that %s does not use:\n%s", user, report.Bullets(unused...))
	}
}

// checkDeclarations replaces an existing object whose parameters change in a way that Azure refuses.
func (c change) checkDeclarations(ctx context.Context) {
	if c.Creating() || c.newID {
		c.Check(ctx, c.checkDefaultSubscription)
		return
	}
	if !attribute.Known(c.Planned, "parameters") {
		c.Warn("The parameters of "+c.subject()+" are not known yet", "If they turn out to lose a parameter, or to gain one with no default, "+
			"it needs a replacement that this plan does not show. Terraform then stops the apply, and the next plan shows it.")
		return
	}
	refused := policyjson.RefusedUpdates(jsonOf(c.Prior, "parameters"), c.body.Properties.Parameters)
	if len(refused) == 0 {
		return
	}
	c.Replace("parameters")
	c.Check(ctx, func(ctx context.Context) {
		c.checkDefaultSubscription(ctx)
		id, err := policies.ParseID(attribute.StringOf(c.Prior, "id"), c.kind)
		if err != nil {
			return
		}
		c.Warn("Replacing "+c.subject(), report.Paragraphs(
			"Azure refuses an update in which:\n"+report.Bullets(refused...),
			describeUsers(policies.For(c.Client).UsersOf(ctx, id)),
			"To replace one that is in use, "+newNameWayOut))
	})
}

// checkDefaultSubscription looks at where an object with no management group is about to be created. Having nowhere is
// an error, not a warning: the apply is sure to fail, and a replacement would delete the old object first.
func (c change) checkDefaultSubscription(ctx context.Context) {
	if group, known := attribute.KnownString(c.Planned, optionalGroup.name); group != "" || !known {
		return
	}
	subscription, err := c.Client.DefaultSubscription(ctx)
	if errors.Is(err, azure.ErrNoSubscription) {
		c.Fail(optionalGroup.name, "There is nowhere to create "+c.subject(), fmt.Sprintf("It has no %s, and %s.", optionalGroup.name, err))
	}
	prior, _ := resourceid.Parse(attribute.StringOf(c.Prior, "id")) // A new object has none.
	if now, inSubscription := prior.Subscription(); err == nil && inSubscription && now != subscription {
		c.Warn("Another subscription will hold the replacement of "+c.subject(), fmt.Sprintf("It is in subscription %s, but will be created in "+
			"the provider's, %s. To keep it where it is, set subscription_id in the provider block.", now, subscription))
	}
}

func describeUsers(users policies.Users) string {
	var found, gap string
	switch {
	case len(users.IDs) > 0:
		found = "It cannot be deleted while these refer to it:\n" + report.Bullets(users.IDs...)
	case users.Incomplete == nil:
		found = "No set or assignment was found that refers to it."
	}
	if users.Incomplete != nil {
		gap = "Not every scope could be searched for sets and assignments that refer to it: " + users.Incomplete.Error()
	}
	return report.Paragraphs(found, gap)
}
