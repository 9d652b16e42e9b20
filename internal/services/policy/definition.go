package policy

import (
	"context"
	"regexp"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// definition models a policy definition: one rule and its parameters.
type definition struct{}

func (definition) kind() policies.Kind { return policies.Definition }

func (definition) schema() (string, attribute.Fields) {
	return "A custom policy definition, defined at a management group or a subscription.", attribute.Merged(declaringFields(), attribute.Fields{
		"mode": attribute.RequiredString("Which resources are evaluated: `All`, `Indexed`, or a resource provider mode such as "+
			"`Microsoft.Kubernetes.Data`.", nil),
		"policy_rule":         attribute.OptionalString("The rule, as a JSON object with `if` and `then`. Leaving it out gives a warning.", validJSON(policyjson.Rule)),
		updateInPlace:         optionField("If `true`, a change to `parameters` that would replace it fails the plan instead. Use it with `create_before_destroy`, under which that replacement fails."),
		"role_definition_ids": attribute.ComputedStrings("The roles that an assignment's managed identity needs, from the rule's `roleDefinitionIds`."),
	})
}

var modeForm = regexp.MustCompile(`(?i)^(all|indexed|microsoft(\.\w+)+)$`)

func (definition) expand(planned cty.Value) policies.Object {
	p := expandDeclaring(planned)
	p.Mode, p.Rule = attribute.StringOf(planned, "mode"), jsonOf(planned, "policy_rule")
	return policies.Object{Properties: p}
}

func (definition) flatten(object policies.Object, _ cty.Value) attribute.Map {
	return attribute.Merged(flattenDeclaring(object), attribute.Map{
		"mode":                attribute.StringValue(object.Properties.Mode),
		"policy_rule":         jsonValue(object.Properties.Rule),
		"role_definition_ids": attribute.ListValue(policyjson.RoleDefinitionIDs(object.Properties.Rule), cty.StringVal),
	})
}

func (definition) want(plan *protocol.Plan) attribute.Map {
	wanted := attribute.Map{"policy_type": wantPolicyType(plan.Config)}
	switch rule := jsonOf(plan.Config, "policy_rule"); {
	case !attribute.Known(plan.Config, "policy_rule"):
		wanted["role_definition_ids"] = cty.UnknownVal(cty.List(cty.String))
	case plan.Creating() || !policyjson.Rule.Equal(rule, jsonOf(plan.Prior, "policy_rule")):
		wanted["role_definition_ids"] = attribute.ListValue(policyjson.RoleDefinitionIDs(rule), cty.StringVal)
	}
	return wanted
}

func (definition) check(ctx context.Context, c change) {
	p := c.body.Properties
	c.checkCount("parameters", "parameters", len(p.Parameters.Fields()), maxDefinitionParameters)
	if c.Changes("mode") && attribute.Known(c.Planned, "mode") && !modeForm.MatchString(p.Mode) {
		c.doubt("Its mode %q is not All, Indexed, or a resource provider mode such as Microsoft.Kubernetes.Data.", p.Mode)
	}
	switch {
	case !attribute.Known(c.Planned, "policy_rule"):
	case p.Rule.IsZero():
		c.doubt("It has no policy_rule.")
	case !p.Rule.Has("if") || !p.Rule.Has("then"):
		c.refuse("policy_rule", `A rule needs "if" and "then" at its top. From an exported definition, take properties.policyRule.`)
		return
	default:
		c.checkRule(ctx)
		c.checkUsage("policy_rule", policyrule.RuleUsage(p.Rule))
	}
	c.checkDeclarations(ctx)
}
