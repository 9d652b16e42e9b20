package policy

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// This file holds what definitions and sets share: both declare parameters, and other objects refer to both.

const (
	customType = "Custom"

	newNameWayOut = "give it a new name and set create_before_destroy in its lifecycle block. " +
		"Terraform then creates the new one, points its users at it, and only then deletes the old one."
)

func declaringFields() fields {
	return fields{
		"display_name": requiredText("Up to 128 characters."),
		"policy_type": checked(settledText("`Custom`, which is also the default."), attribute.Valid("policy type", func(text string) (string, error) {
			if !strings.EqualFold(text, customType) {
				return "", fmt.Errorf("%q is not a type that can be created: use %q", text, customType)
			}
			return text, nil
		})),
		"parameters": checked(optionalText("The parameters that it declares, as a JSON object. Azure cannot remove or rename a parameter, "+
			"or add one with no `defaultValue`, so doing so replaces it."), validJSON(policyjson.Declarations)),
		"version": attribute.ComputedText("The version that Azure holds, such as `1.0.0`."),
	}
}

func expandDeclaring(planned cty.Value) policies.Properties {
	return policies.Properties{PolicyType: customType, Version: attribute.TextOf(planned, "version")}
}

func flattenDeclaring(object policies.Object) attributes {
	return attributes{"policy_type": textValue(object.Properties.PolicyType), "version": textValue(object.Properties.Version)}
}

// wantPolicyType is the configured spelling of the only type there is.
func wantPolicyType(config cty.Value) cty.Value {
	if configured := config.GetAttr("policy_type"); !configured.IsNull() {
		return configured
	}
	return cty.StringVal(customType)
}

// checkUsage refuses parameters that are used but not declared, or the reverse. user is the attribute that uses them.
func (w write) checkUsage(user string, usage policyjson.Usage) {
	declarations := w.body.Properties.Parameters
	if !attribute.Known(w.Planned, "parameters") {
		return
	}
	for _, name := range usage.Undeclared(declarations) {
		w.refuse(user, "It uses the parameter %q, which parameters does not declare.%s", name, suggest.Hint(name, declarations.Keys()))
	}
	if unused := usage.Unused(declarations); len(unused) > 0 {
		w.refuse("parameters", "It declares parameters that %s does not use:\n%s", user, report.Bullets(unused...))
	}
}

// reviewDeclarations replaces an existing object whose parameters change in a way that Azure refuses.
func (w write) reviewDeclarations(ctx context.Context) {
	if w.Creating() || w.newID {
		w.Check(ctx, w.checkDefaultSubscription)
		return
	}
	w.announce()
	if !attribute.Known(w.Planned, "parameters") {
		w.Warn("The parameters of "+w.subject()+" are not known yet", "If they turn out to lose a parameter, or to gain one with no default, "+
			"it needs a replacement that this plan does not show. Terraform then stops the apply, and the next plan shows it.")
		return
	}
	refused := policyjson.RefusedUpdates(jsonOf(w.Prior, "parameters"), w.body.Properties.Parameters)
	if len(refused) == 0 {
		return
	}
	w.Replace("parameters")
	w.Check(ctx, func(ctx context.Context) {
		w.checkDefaultSubscription(ctx)
		id, err := policies.ParseID(attribute.TextOf(w.Prior, "id"), w.kind)
		if err != nil {
			return
		}
		w.Warn("Replacing "+w.subject(), report.Paragraphs(
			"Azure refuses an update in which:\n"+report.Bullets(refused...),
			describeUsers(policies.For(w.Client).UsersOf(ctx, id)),
			"To replace one that is in use, "+newNameWayOut))
	})
}

// checkDefaultSubscription looks at where an object with no management group is about to be created. Having nowhere is
// an error, not a warning: the apply is sure to fail, and a replacement would delete the old object first.
func (w write) checkDefaultSubscription(ctx context.Context) {
	if group, known := attribute.Text(w.Planned, optionalGroup.name); group != "" || !known {
		return
	}
	subscription, err := w.Client.DefaultSubscription(ctx)
	if errors.Is(err, azure.ErrNoSubscription) {
		w.Fail(optionalGroup.name, "There is nowhere to create "+w.subject(), fmt.Sprintf("It has no %s, and %s.", optionalGroup.name, err))
	}
	prior, _ := resourceid.Parse(attribute.TextOf(w.Prior, "id")) // A new object has none.
	if now, inSubscription := prior.Subscription(); err == nil && inSubscription && now != subscription {
		w.Warn("Another subscription will hold the replacement of "+w.subject(), fmt.Sprintf("It is in subscription %s, but will be created in "+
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
