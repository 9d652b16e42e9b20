package policy

import (
	"strings"
	"unicode"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

const (
	byReferenceID  = "policyDefinitionReferenceId"
	effectOverride = "policyEffect"
	// versionOverride is the kind of an override whose value is a version rather than an effect.
	versionOverride = "definitionVersion"
)

func selectorFields() attribute.Fields {
	selectors := func(description string, kind *schema.Schema) *schema.Schema {
		return attribute.OptionalBlocks(schema.TypeList, description, attribute.Fields{
			"kind":   kind,
			"in":     attribute.OptionalStrings(schema.TypeList, "The values that match.", nil),
			"not_in": attribute.OptionalStrings(schema.TypeList, "The values that do not match.", nil),
		})
	}
	ofResources := selectors("A condition that a resource must meet.",
		attribute.RequiredString("`resourceLocation`, `resourceType` or `resourceWithoutLocation`.", nil))
	ofResources.Optional, ofResources.Required = false, true
	return attribute.Fields{
		"overrides": attribute.OptionalBlocks(schema.TypeList, "Replaces the effect, or a reference's version, without editing the definition.", attribute.Fields{
			"value": attribute.RequiredString("The effect to use, such as `Disabled`, or a version such as `2.*.*`.", nil),
			"selectors": selectors("What the override applies to. Default: everything.",
				attribute.DefaultedString("`policyDefinitionReferenceId`, the default, or `resourceLocation`.", nil)),
		}),
		"resource_selectors": attribute.OptionalBlocks(schema.TypeList, "Narrows the assignment to the resources that match one of these blocks.", attribute.Fields{
			"name":      attribute.OptionalString("A name for the block.", nil),
			"selectors": ofResources,
		}),
	}
}

// withDefaultKinds fills in the kind of each override's selectors.
func withDefaultKinds(overrides cty.Value) cty.Value {
	filled, _ := cty.Transform(overrides, func(_ cty.Path, value cty.Value) (cty.Value, error) {
		if ty := value.Type(); value.IsKnown() && ty.IsObjectType() && ty.HasAttribute("kind") && value.GetAttr("kind").IsNull() {
			value = attribute.With(value, attribute.Map{"kind": cty.StringVal(byReferenceID)})
		}
		return value, nil
	})
	return filled
}

func overrideOf(block cty.Value) policies.Override {
	override := policies.Override{Kind: effectOverride, Value: attribute.StringOf(block, "value"), Selectors: attribute.Each(attribute.Blocks(block, "selectors"), selectorOf)}
	if strings.IndexFunc(override.Value, unicode.IsDigit) == 0 {
		override.Kind = versionOverride
	}
	return override
}

func (c change) checkVersionOverrides() {
	for i, override := range c.body.Properties.Overrides {
		if err := policyjson.CheckVersion(override.Value); override.Kind == versionOverride && err != nil {
			c.refuse("overrides", "Override %d: %s.", i+1, err)
		}
	}
}

func resourceSelectorOf(block cty.Value) policies.ResourceSelector {
	return policies.ResourceSelector{Name: attribute.StringOf(block, "name"), Selectors: attribute.Each(attribute.Blocks(block, "selectors"), selectorOf)}
}

func selectorOf(block cty.Value) policies.Selector {
	return policies.Selector{Kind: attribute.StringOf(block, "kind"), In: attribute.Strings(block, "in"), NotIn: attribute.Strings(block, "not_in")}
}

func overrideValue(override policies.Override) cty.Value {
	return cty.ObjectVal(attribute.Map{"value": attribute.StringValue(override.Value), "selectors": attribute.ListValue(override.Selectors, selectorValue)})
}

func resourceSelectorValue(selector policies.ResourceSelector) cty.Value {
	return cty.ObjectVal(attribute.Map{"name": attribute.StringValue(selector.Name), "selectors": attribute.ListValue(selector.Selectors, selectorValue)})
}

func selectorValue(selector policies.Selector) cty.Value {
	return cty.ObjectVal(attribute.Map{
		"kind":   attribute.StringValue(selector.Kind),
		"in":     attribute.ListValue(selector.In, cty.StringVal),
		"not_in": attribute.ListValue(selector.NotIn, cty.StringVal),
	})
}
