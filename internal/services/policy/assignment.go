package policy

import (
	"cmp"

	"github.com/hashicorp/go-azure-helpers/resourcemanager/location"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// assignment models a policy assignment.
type assignment struct{}

const messageBlocks = "non_compliance_message"

func (assignment) kind() policies.Kind { return policies.Assignment }

func (assignment) schema() (string, attribute.Fields) {
	return "Applies a policy definition or set to a management group, subscription, resource group or resource.", attribute.Merged(selectorFields(), enforcementFields(), attribute.Fields{
		"display_name": attribute.OptionalString("Up to 128 characters.", nil),
		"policy_definition_id": attribute.RequiredString("ID of a policy definition or set, built in or defined at or above the scope."+replaces,
			validID(policies.Definition, policies.Set)),
		"definition_version": attribute.DefaultedString("Version of the definition or set, such as `1.*.*` or `1.2.*`. "+
			"Default: every minor version of the major version that was latest at creation.", validVersion),
		"parameters": attribute.OptionalString("A JSON object of the form `{\"name\": {\"value\": ...}}`.", validJSON(policyjson.ParameterValues)),
		"not_scopes": attribute.OptionalStrings(schema.TypeList, "Up to 400 scopes that are left out. Order does not matter. "+
			"An entry that is no scope is sent as written, with a warning.", nil),
		"location": attribute.OptionalString("The identity's region, such as `westeurope`. Azure cannot change or clear it, "+
			"so another region replaces the assignment, and leaving it out keeps the one it has.", nil),
		"identity":    identityField(),
		allowRecreate: recreateField(),
		messageBlocks: attribute.OptionalBlocks(schema.TypeList, "A message shown for resources that do not comply.", attribute.Fields{
			"content":                        attribute.RequiredString("The text of the message.", nil),
			"policy_definition_reference_id": attribute.OptionalString("The policy definition reference, in the set, that the message is for. Default: all of them.", nil),
		}),
	})
}

// expand sends every field, empty or not, because Azure keeps some that an update leaves out.
func (assignment) expand(planned cty.Value) policies.Object {
	mode, _ := parseEnforcementMode(attribute.StringOf(planned, "enforcement_mode")) // One that only Azure knows stays as it is.
	return policies.Object{
		Location: location.Normalize(attribute.StringOf(planned, "location")),
		Identity: expandIdentity(planned),
		Properties: policies.Properties{
			DefinitionID:      sentID(attribute.StringOf(planned, "policy_definition_id")),
			DefinitionVersion: attribute.StringOf(planned, "definition_version"),
			EnforcementMode:   mode,
			NotScopes: attribute.Each(attribute.Strings(planned, "not_scopes"), func(value string) string {
				if scope, err := policies.ParseScope(value); err == nil {
					return scope.String()
				}
				return value
			}),
			Messages: attribute.Each(attribute.Blocks(planned, messageBlocks), func(block cty.Value) policies.Message {
				return policies.Message{Content: attribute.StringOf(block, "content"), ReferenceID: attribute.StringOf(block, "policy_definition_reference_id")}
			}),
			Overrides:         attribute.Each(attribute.Blocks(planned, "overrides"), overrideOf),
			ResourceSelectors: attribute.Each(attribute.Blocks(planned, "resource_selectors"), resourceSelectorOf),
		},
	}
}

func (assignment) flatten(object policies.Object, _ cty.Value) attribute.Map {
	p := object.Properties
	mode := cmp.Or(p.EnforcementMode, enforced)
	return attribute.Map{
		"policy_definition_id": attribute.StringValue(p.DefinitionID),
		"definition_version":   attribute.StringValue(p.DefinitionVersion),
		"enforce":              cty.BoolVal(isEnforced(mode)),
		"enforcement_mode":     attribute.StringValue(mode),
		"not_scopes":           attribute.ListValue(p.NotScopes, cty.StringVal),
		"location":             attribute.StringValue(object.Location),
		"identity":             flattenIdentity(object.Identity),
		"overrides":            attribute.ListValue(p.Overrides, overrideValue),
		"resource_selectors":   attribute.ListValue(p.ResourceSelectors, resourceSelectorValue),
		messageBlocks: attribute.ListValue(p.Messages, func(message policies.Message) cty.Value {
			return cty.ObjectVal(attribute.Map{"content": attribute.StringValue(message.Content), "policy_definition_reference_id": attribute.StringValue(message.ReferenceID)})
		}),
	}
}

func (assignment) want(plan *protocol.Plan) attribute.Map {
	wanted := attribute.Merged(wantEnforcement(plan), attribute.Map{"identity": wantIdentity(plan), "overrides": withDefaultKinds(plan.Config.GetAttr("overrides"))})
	if location, known := attribute.KnownString(plan.Config, "location"); known && location == "" && !plan.Creating() {
		wanted["location"] = plan.Prior.GetAttr("location")
	}
	if version, known := attribute.KnownString(plan.Config, "definition_version"); known && version == "" {
		wanted["definition_version"] = attribute.StringValue(policyjson.MajorVersionOf(attribute.StringOf(plan.Prior, "definition_version")))
	}
	return wanted
}
