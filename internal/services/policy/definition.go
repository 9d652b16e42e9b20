package policy

import (
	"context"
	"fmt"
	"regexp"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// definition models a policy definition: one rule and its parameters.
type definition struct{}

func (definition) kind() policies.Kind { return policies.Definition }

func (definition) schema() (string, fields) {
	return "A custom policy definition, held by a management group or a subscription.", merged(declaringFields(), fields{
		"mode": checked(requiredText("Which resources are evaluated: `All`, `Indexed`, or a resource provider mode such as "+
			"`Microsoft.Kubernetes.Data`."), attribute.Valid("mode", parseMode)),
		"policy_rule":         checked(requiredText("The rule, as a JSON object with `if` and `then`."), validJSON(policyjson.Rule)),
		"role_definition_ids": attribute.ComputedTexts("The roles that the rule asks an assignment's identity to hold."),
	})
}

var modeForm = regexp.MustCompile(`(?i)^(all|indexed|microsoft(\.\w+)+)$`)

func parseMode(mode string) (string, error) {
	if !modeForm.MatchString(mode) {
		return "", fmt.Errorf("%q is not All, Indexed, or a resource provider mode such as Microsoft.Kubernetes.Data", mode)
	}
	return mode, nil
}

func (definition) expand(planned cty.Value) policies.Object {
	p := expandDeclaring(planned)
	p.Mode, p.Rule = attribute.TextOf(planned, "mode"), jsonOf(planned, "policy_rule")
	return policies.Object{Properties: p}
}

func (definition) flatten(object policies.Object, _ cty.Value) attributes {
	return merged(flattenDeclaring(object), attributes{
		"mode":                textValue(object.Properties.Mode),
		"policy_rule":         jsonValue(object.Properties.Rule),
		"role_definition_ids": listValue(policyjson.RoleDefinitionIDs(object.Properties.Rule), cty.StringVal),
	})
}

func (definition) want(plan *protocol.Plan) attributes {
	wanted := attributes{"policy_type": wantPolicyType(plan.Config)}
	switch rule := jsonOf(plan.Config, "policy_rule"); {
	case !attribute.Known(plan.Config, "policy_rule"):
		wanted["role_definition_ids"] = cty.UnknownVal(cty.List(cty.String))
	case plan.Creating() || !policyjson.Rule.Equal(rule, jsonOf(plan.Prior, "policy_rule")):
		wanted["role_definition_ids"] = listValue(policyjson.RoleDefinitionIDs(rule), cty.StringVal)
	}
	return wanted
}

func (definition) review(ctx context.Context, w write) {
	p := w.body.Properties
	w.checkCount("parameters", "parameters", len(p.Parameters.Fields()), maxDefinitionParameters)
	if attribute.Known(w.Planned, "policy_rule") {
		if !p.Rule.Has("if") || !p.Rule.Has("then") {
			w.refuse("policy_rule", `A rule needs "if" and "then" at its top. From an exported definition, take properties.policyRule.`)
			return
		}
		w.checkUsage("policy_rule", policyjson.RuleUsage(p.Rule))
	}
	w.reviewDeclarations(ctx)
}
