package policy

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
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
		"policy_type":  attribute.DefaultedString("`Custom`, which is also the default. Any other is sent as written, and `NotSpecified` compares as `Custom`.", nil),
		"parameters": attribute.OptionalString("The parameters that it declares, as a JSON object. Azure cannot remove or rename a parameter, "+
			"or add one with no `defaultValue`, so doing so replaces it, unless `update_in_place` is set.", validJSON(policyjson.Declarations)),
		"version": attribute.ComputedString("The version that Azure holds, such as `1.0.0`."),
	}
}

func expandDeclaring(planned cty.Value) policies.Properties {
	return policies.Properties{PolicyType: cmp.Or(attribute.StringOf(planned, "policy_type"), customType), Version: attribute.StringOf(planned, "version")}
}

func flattenDeclaring(object policies.Object) attribute.Map {
	return attribute.Map{"policy_type": attribute.StringValue(object.Properties.PolicyType), "version": attribute.StringValue(object.Properties.Version)}
}

// policyTypeKey takes NotSpecified for Custom, which is what Azure stores when no type is given.
func policyTypeKey(policyType string) string {
	if strings.EqualFold(policyType, "NotSpecified") {
		policyType = customType
	}
	return strings.ToLower(policyType)
}

func wantPolicyType(config cty.Value) cty.Value {
	if configured, known := attribute.KnownString(config, "policy_type"); configured != "" || !known {
		return config.GetAttr("policy_type")
	}
	return cty.StringVal(customType)
}

// checkUsage finds parameters that are used but not declared, or the reverse. user is the attribute that uses them.
func (c change) checkUsage(user string, usage policyrule.Usage) {
	declarations := c.body.Properties.Parameters
	if !attribute.Known(c.Planned, "parameters") {
		return
	}
	for _, name := range usage.Undeclared(declarations) {
		problem := fmt.Sprintf("It uses the parameter %q, which parameters does not declare.%s", name, suggest.Hint(name, declarations.Keys()))
		if c.kind == policies.Definition {
			c.refuse(user, "%s", problem)
		} else {
			c.doubt("%s", problem) // Only a rule's refusal is on record.
		}
	}
	// No parameter can be removed in place, so an update has to leave behind the one whose last use it drops. Azure is
	// known to take that of a set. A replacement is planned again as a create.
	switch unused := usage.Unused(declarations); {
	case len(unused) == 0:
	case c.Creating():
		c.refuse("parameters", "It declares parameters that %s does not use:\n%s\n\nOnly an update in place can leave one unused.%s", user, report.Bullets(unused...), usage.Hint())
	case c.kind == policies.Definition && c.Changes("parameters", user):
		c.doubt("The update leaves parameters that %s does not use: %s.", user, strings.Join(unused, ", "))
	}
}

// checkDeclarations replaces an existing object whose parameters change in a way that Azure refuses.
func (c change) checkDeclarations(ctx context.Context) {
	p := c.body.Properties
	if c.Changes("policy_type") && policyTypeKey(p.PolicyType) != policyTypeKey(customType) {
		c.doubt("Its policy_type is %q, where one that is not Microsoft's own has %q.", p.PolicyType, customType)
	}
	c.reportProblems("parameters", policyrule.CheckDeclarations(p.Parameters))
	if c.Changes("parameters") {
		c.caution(policyjson.UntypedParameters(p.Parameters))
	}
	if c.Creating() || c.newID {
		return
	}
	inPlace := isOn(c.Config, updateInPlace)
	if !attribute.Known(c.Planned, "parameters") {
		risk := "If they turn out to lose a parameter, or to gain one with no default, " +
			"it needs a replacement that this plan does not show. Terraform then stops the apply, and the next plan shows it."
		if inPlace {
			risk = "If they turn out to need a change that Azure cannot make in place, the apply stops before it is written."
		}
		c.Warn("The parameters of "+c.subject()+" are not known yet", risk)
		return
	}
	refused := policyjson.RefusedUpdates(jsonOf(c.Prior, "parameters"), p.Parameters)
	switch {
	case len(refused) == 0:
		c.caution(policyjson.RetypedParameters(jsonOf(c.Prior, "parameters"), p.Parameters))
		c.warnOfKeptParameters()
		return
	case inPlace:
		c.refuseInPlace(refused)
		return
	}
	c.Replace("parameters")
	c.Check(ctx, func(ctx context.Context) {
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
