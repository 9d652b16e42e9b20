package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// set models a policy set definition, which the portal calls an initiative.
type set struct{}

const groupBlocks = "policy_definition_group"

func (set) kind() policies.Kind { return policies.Set }

func (set) schema() (string, attribute.Fields) {
	return "A custom policy set definition (an initiative), defined at a management group or a subscription.", attribute.Merged(declaringFields(), referenceFields(), attribute.Fields{
		updateInPlace: optionField("If `true`, a change to `parameters` never replaces it. A parameter that is removed or renamed stays declared and unused, " +
			"and a new one with no `defaultValue` fails the plan."),
		groupBlocks: attribute.OptionalBlocks(schema.TypeSet, "A heading under which references are reported. Order does not matter.", attribute.Fields{
			"name":                            attribute.RequiredString("The name that references give in `policy_group_names`.", nil),
			"display_name":                    attribute.OptionalString("The name that the portal shows.", nil),
			"category":                        attribute.OptionalString("The category that the group belongs to.", nil),
			"description":                     attribute.OptionalString("What the group is for.", nil),
			"additional_metadata_resource_id": attribute.OptionalString("ID of a `Microsoft.PolicyInsights/policyMetadata` object that describes the control.", nil),
		}),
	})
}

func (set) expand(planned cty.Value) policies.Object {
	p := expandDeclaring(planned)
	p.References = heldReferences(planned)
	p.Groups = attribute.Each(attribute.Blocks(planned, groupBlocks), func(block cty.Value) policies.Group {
		return policies.Group{
			Name:                 attribute.StringOf(block, "name"),
			DisplayName:          attribute.StringOf(block, "display_name"),
			Category:             attribute.StringOf(block, "category"),
			Description:          attribute.StringOf(block, "description"),
			AdditionalMetadataID: attribute.StringOf(block, "additional_metadata_resource_id"),
		}
	})
	return policies.Object{Properties: p}
}

func (set) flatten(object policies.Object, held cty.Value) attribute.Map {
	return attribute.Merged(flattenDeclaring(object), flattenReferences(object.Properties.References, held), attribute.Map{
		groupBlocks: attribute.SetValue(object.Properties.Groups, groupValue),
	})
}

func groupValue(group policies.Group) cty.Value {
	return cty.ObjectVal(attribute.Map{
		"name":                            attribute.StringValue(group.Name),
		"display_name":                    attribute.StringValue(group.DisplayName),
		"category":                        attribute.StringValue(group.Category),
		"description":                     attribute.StringValue(group.Description),
		"additional_metadata_resource_id": attribute.StringValue(group.AdditionalMetadataID),
	})
}

func (set) want(plan *protocol.Plan) attribute.Map {
	return attribute.Merged(wantReferences(plan), attribute.Map{"policy_type": wantPolicyType(plan.Config), "parameters": wantSetParameters(plan)})
}

func (set) check(ctx context.Context, c change) {
	p := c.body.Properties
	c.checkCount("parameters", "parameters", len(p.Parameters.Fields()), maxSetParameters)
	if given := referencesArgument(c.Config); areCountable(c.Planned.GetAttr(referenceBlocks)) {
		if len(p.References) == 0 {
			c.refuse(given, "A set needs at least one policy definition reference.")
		}
		c.checkCount(given, "references", len(p.References), maxReferences)
		c.checkUsage(given, policyrule.ReferenceUsage(p.References))
		c.checkReferenceIDs(given)
		c.checkGroups()
	}
	c.checkDeclarations(ctx)
	c.explainNewForm()
	c.checkExemptedReferences(ctx)
	c.enterNewSet()
	c.Check(ctx, func(ctx context.Context) { c.caution(c.referenceProblems(ctx)) })
}

func (c change) describeReference(position int) string {
	return "Reference " + referenceLabel(attribute.StringOf(c.Config, referenceJSON), position, c.body.Properties.References[position])
}

func (c change) checkReferenceIDs(given string) {
	exactly, ignoringCase := map[string]int{}, map[string]string{}
	for i, reference := range c.body.Properties.References {
		id, folded := reference.ReferenceID, strings.ToLower(reference.ReferenceID)
		switch {
		case id == "":
		case exactly[id] > 0:
			c.refuse(given, "References %d and %d both have the reference ID %q. Each needs its own.", exactly[id], i+1, id)
		case ignoringCase[folded] != "":
			c.doubt("The reference IDs %q and %q differ only in letter case.", ignoringCase[folded], id)
		}
		exactly[id], ignoringCase[folded] = i+1, id
	}
}

func (c change) checkGroups() {
	if !attribute.Known(c.Planned, groupBlocks) {
		return
	}
	names := attribute.Each(c.body.Properties.Groups, func(group policies.Group) string { return group.Name })
	seen := map[string]bool{}
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			c.doubt("The group %q is declared twice.", name)
		}
		seen[strings.ToLower(name)] = true
	}
	for i, reference := range c.body.Properties.References {
		for _, name := range reference.Groups {
			if !seen[strings.ToLower(name)] {
				c.doubt("%s is in the group %q, which no %s block declares.%s", c.describeReference(i), name, groupBlocks, suggest.Hint(name, names))
				seen[strings.ToLower(name)] = true // Once is enough.
			}
		}
	}
}

// referenceProblems checks references against their definitions. Those that Azure has accepted as they are cost no read.
func (c change) referenceProblems(ctx context.Context) []string {
	var accepted []policyjson.Reference
	if !c.Changes("parameters") {
		accepted = heldReferences(c.Prior)
	}
	versioned := sync.OnceValue(func() []policyjson.Reference { return c.withStoredVersions(ctx) })
	return gather(c.body.Properties.References, func(i int, reference policyjson.Reference) []string {
		if reference.Unknown.ParameterValues || slices.ContainsFunc(accepted, reference.Equal) {
			return nil
		}
		target, problems := c.referenced(ctx, reference.DefinitionID, versioned()[i].Version)
		switch {
		case target != nil:
			problems = policyrule.CheckReference(reference, c.body.Properties.Parameters, target.Properties.Parameters)
		case reference.Version != versioned()[i].Version:
			return nil // Azure stamped that version itself.
		}
		return attribute.Each(problems, func(problem string) string {
			return fmt.Sprintf("%s, %s: %s", c.describeReference(i), reference.DefinitionID, problem)
		})
	})
}

// withStoredVersions gives the references the versions that an update keeps, which keyed state lacks.
func (c change) withStoredVersions(ctx context.Context) []policyjson.Reference {
	references := c.body.Properties.References
	if !isKeyed(c.Prior) && !isKeyed(c.Config) || c.Creating() || c.Replacing() {
		return references
	}
	stored, _ := policies.For(c.Client).Probe(ctx, c.Before().ResourceID(), "") // Failing that, the latest are checked.
	return policyjson.MatchReferences(stored.Properties.References, references)
}
