package policy

import (
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

const (
	byReferenceID  = "policyDefinitionReferenceId"
	effectOverride = "policyEffect"
	// versionOverride is the kind of an override whose value is a version rather than an effect.
	versionOverride = "definitionVersion"
)

func selectorFields() fields {
	selectors := func(description string, kind *schema.Schema) *schema.Schema {
		return optionalBlocks(schema.TypeList, description, fields{
			"kind":   kind,
			"in":     optionalTexts(schema.TypeList, "The values that match.", nil),
			"not_in": optionalTexts(schema.TypeList, "The values that do not match.", nil),
		})
	}
	ofResources := selectors("A condition that a resource must meet.",
		requiredText("`resourceLocation`, `resourceType` or `resourceWithoutLocation`."))
	ofResources.Optional, ofResources.Required = false, true
	return fields{
		"overrides": optionalBlocks(schema.TypeList, "Replaces the effect, or a member's version, without editing the definition.", fields{
			"value": requiredText("The effect to use, such as `Disabled`, or a version such as `2.*.*`."),
			"selectors": selectors("What the override applies to. Default: everything.",
				settledText("`policyDefinitionReferenceId`, the default, or `resourceLocation`.")),
		}),
		"resource_selectors": optionalBlocks(schema.TypeList, "Narrows the assignment to the resources that match one of these blocks.", fields{
			"name":      optionalText("A name for the block."),
			"selectors": ofResources,
		}),
	}
}

// withDefaultKinds fills in the kind of each override's selectors.
func withDefaultKinds(overrides cty.Value) cty.Value {
	filled, _ := cty.Transform(overrides, func(_ cty.Path, value cty.Value) (cty.Value, error) {
		if ty := value.Type(); value.IsKnown() && ty.IsObjectType() && ty.HasAttribute("kind") && value.GetAttr("kind").IsNull() {
			value = with(value, attributes{"kind": cty.StringVal(byReferenceID)})
		}
		return value, nil
	})
	return filled
}

func overrideOf(block cty.Value) policies.Override {
	override := policies.Override{Kind: effectOverride, Value: attribute.TextOf(block, "value"), Selectors: each(blocksOf(block, "selectors"), selectorOf)}
	if policyjson.CheckPin(override.Value) == nil {
		override.Kind = versionOverride
	}
	return override
}

func resourceSelectorOf(block cty.Value) policies.ResourceSelector {
	return policies.ResourceSelector{Name: attribute.TextOf(block, "name"), Selectors: each(blocksOf(block, "selectors"), selectorOf)}
}

func selectorOf(block cty.Value) policies.Selector {
	return policies.Selector{Kind: attribute.TextOf(block, "kind"), In: textsOf(block, "in"), NotIn: textsOf(block, "not_in")}
}

func overrideValue(override policies.Override) cty.Value {
	return cty.ObjectVal(attributes{"value": textValue(override.Value), "selectors": listValue(override.Selectors, selectorValue)})
}

func resourceSelectorValue(selector policies.ResourceSelector) cty.Value {
	return cty.ObjectVal(attributes{"name": textValue(selector.Name), "selectors": listValue(selector.Selectors, selectorValue)})
}

func selectorValue(selector policies.Selector) cty.Value {
	return cty.ObjectVal(attributes{
		"kind":   textValue(selector.Kind),
		"in":     listValue(selector.In, cty.StringVal),
		"not_in": listValue(selector.NotIn, cty.StringVal),
	})
}
