package policy

import (
	"cmp"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// assignment models a policy assignment.
type assignment struct{}

const (
	messageBlocks = "non_compliance_message"

	enforced    = "Default"
	notEnforced = "DoNotEnforce"
)

func (assignment) kind() policies.Kind { return policies.Assignment }

func (assignment) schema() (string, fields) {
	return "Applies a policy definition or set to a management group, subscription, resource group or resource.", merged(selectorFields(), fields{
		"display_name": optionalText("Up to 128 characters."),
		"policy_definition_id": checked(requiredText("ID of a policy definition or set, built in or held at or above the scope."+replaces),
			validID(policies.Definition, policies.Set)),
		"definition_version": checked(settledText("Version of the definition or set, such as `1.*.*` or `1.2.*`. "+
			"Default: every minor version of the major version that was latest at creation."), validPin),
		"parameters": checked(optionalText("A JSON object of the form `{\"name\": {\"value\": ...}}`."), validJSON(policyjson.Arguments)),
		"enforce": {
			Type: schema.TypeBool, Optional: true, Default: true,
			Description: "Whether the effect is enforced, rather than only reported. Default: `true`.",
		},
		"enforcement_mode": attribute.ComputedText("Azure's name for `enforce`: `Default` or `DoNotEnforce`. Any other mode shows as drift."),
		"not_scopes": optionalTexts(schema.TypeList, "Up to 400 scopes that are left out. Order does not matter.",
			attribute.Valid("scope", policies.ParseScope)),
		"location": optionalText("The identity's region, such as `westeurope`. Azure cannot change or clear it, " +
			"so another region replaces the assignment, and leaving it out keeps the one it has."),
		"identity": identityField(),
		messageBlocks: optionalBlocks(schema.TypeList, "A message shown for resources that do not comply.", fields{
			"content":                        requiredText("The text of the message."),
			"policy_definition_reference_id": optionalText("The member of the set that the message is for. Default: all members."),
		}),
	})
}

// expand sends every field, empty or not, because Azure keeps some that an update leaves out.
func (assignment) expand(planned cty.Value) policies.Object {
	return policies.Object{
		Location: regionName(attribute.TextOf(planned, "location")),
		Identity: expandIdentity(planned),
		Properties: policies.Properties{
			DefinitionID:      sentID(attribute.TextOf(planned, "policy_definition_id")),
			DefinitionVersion: attribute.TextOf(planned, "definition_version"),
			EnforcementMode:   attribute.TextOf(planned, "enforcement_mode"),
			NotScopes: each(textsOf(planned, "not_scopes"), func(text string) string {
				scope, _ := policies.ParseScope(text) // It has passed validation.
				return scope.String()
			}),
			Messages: each(blocksOf(planned, messageBlocks), func(block cty.Value) policies.Message {
				return policies.Message{Text: attribute.TextOf(block, "content"), ReferenceID: attribute.TextOf(block, "policy_definition_reference_id")}
			}),
			Overrides:         each(blocksOf(planned, "overrides"), overrideOf),
			ResourceSelectors: each(blocksOf(planned, "resource_selectors"), resourceSelectorOf),
		},
	}
}

func (assignment) flatten(object policies.Object, _ cty.Value) attributes {
	p := object.Properties
	mode := cmp.Or(p.EnforcementMode, enforced)
	return attributes{
		"policy_definition_id": textValue(p.DefinitionID),
		"definition_version":   textValue(p.DefinitionVersion),
		"enforce":              cty.BoolVal(strings.EqualFold(mode, enforced)),
		"enforcement_mode":     textValue(mode),
		"not_scopes":           listValue(p.NotScopes, cty.StringVal),
		"location":             textValue(object.Location),
		"identity":             flattenIdentity(object.Identity),
		"overrides":            listValue(p.Overrides, overrideValue),
		"resource_selectors":   listValue(p.ResourceSelectors, resourceSelectorValue),
		messageBlocks: listValue(p.Messages, func(message policies.Message) cty.Value {
			return cty.ObjectVal(attributes{"content": textValue(message.Text), "policy_definition_reference_id": textValue(message.ReferenceID)})
		}),
	}
}

func (assignment) want(plan *protocol.Plan) attributes {
	wanted := attributes{"identity": wantIdentity(plan), "overrides": withDefaultKinds(plan.Config.GetAttr("overrides"))}
	if enforce := plan.Config.GetAttr("enforce"); enforce.IsKnown() {
		on := enforce.IsNull() || enforce.True()
		wanted["enforce"], wanted["enforcement_mode"] = cty.BoolVal(on), cty.StringVal(enforcementMode(on))
	} else {
		wanted["enforcement_mode"] = unknownText
	}
	if location, known := attribute.Text(plan.Config, "location"); known && location == "" && !plan.Creating() {
		wanted["location"] = plan.Prior.GetAttr("location")
	}
	if pin, known := attribute.Text(plan.Config, "definition_version"); known && pin == "" {
		wanted["definition_version"] = textValue(policyjson.Unpinned(attribute.TextOf(plan.Prior, "definition_version")))
	}
	return wanted
}

func enforcementMode(enforce bool) string {
	if enforce {
		return enforced
	}
	return notEnforced
}
