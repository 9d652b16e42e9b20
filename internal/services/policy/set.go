package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// set models a policy set definition, which the portal calls an initiative.
type set struct{}

const groupBlocks = "policy_definition_group"

func (set) kind() policies.Kind { return policies.Set }

func (set) schema() (string, fields) {
	return "A custom policy set definition (an initiative), held by a management group or a subscription.", merged(declaringFields(), memberFields(), fields{
		groupBlocks: optionalBlocks(schema.TypeSet, "A heading under which members are reported. Order does not matter.", fields{
			"name":                            requiredText("The name that members give in `policy_group_names`."),
			"display_name":                    optionalText("The name that the portal shows."),
			"category":                        optionalText("The category that the group belongs to."),
			"description":                     optionalText("What the group is for."),
			"additional_metadata_resource_id": optionalText("ID of a `Microsoft.PolicyInsights/policyMetadata` object that describes the control."),
		}),
	})
}

func (set) expand(planned cty.Value) policies.Object {
	p := expandDeclaring(planned)
	p.Members = heldMembers(planned)
	p.Groups = each(blocksOf(planned, groupBlocks), func(block cty.Value) policies.Group {
		return policies.Group{
			Name:                 attribute.TextOf(block, "name"),
			DisplayName:          attribute.TextOf(block, "display_name"),
			Category:             attribute.TextOf(block, "category"),
			Description:          attribute.TextOf(block, "description"),
			AdditionalMetadataID: attribute.TextOf(block, "additional_metadata_resource_id"),
		}
	})
	return policies.Object{Properties: p}
}

func (set) flatten(object policies.Object, held cty.Value) attributes {
	return merged(flattenDeclaring(object), flattenMembers(object.Properties.Members, held), attributes{
		groupBlocks: setValue(object.Properties.Groups, groupValue),
	})
}

func groupValue(group policies.Group) cty.Value {
	return cty.ObjectVal(attributes{
		"name":                            textValue(group.Name),
		"display_name":                    textValue(group.DisplayName),
		"category":                        textValue(group.Category),
		"description":                     textValue(group.Description),
		"additional_metadata_resource_id": textValue(group.AdditionalMetadataID),
	})
}

func (set) want(plan *protocol.Plan) attributes {
	return merged(wantMembers(plan), attributes{"policy_type": wantPolicyType(plan.Config)})
}

func (set) review(ctx context.Context, w write) {
	p := w.body.Properties
	w.checkCount("parameters", "parameters", len(p.Parameters.Fields()), maxSetParameters)
	if given := membersArgument(w.Config); areCountable(w.Planned.GetAttr(memberBlocks)) {
		if len(p.Members) == 0 {
			w.refuse(given, "A set needs at least one member.")
		}
		w.checkCount(given, "members", len(p.Members), maxMembers)
		w.checkUsage(given, policyjson.MemberUsage(p.Members))
		w.checkReferenceIDs(given)
		w.checkGroups(given)
	}
	w.reviewDeclarations(ctx)
	w.Check(ctx, func(ctx context.Context) { w.caution(w.memberProblems(ctx)) })
}

func (w write) checkReferenceIDs(given string) {
	first := map[string]int{}
	for i, member := range w.body.Properties.Members {
		key := strings.ToLower(member.ReferenceID)
		if earlier, repeated := first[key]; !repeated {
			first[key] = i
		} else if key != "" {
			w.refuse(given, "Members %d and %d both have the reference ID %q. Each needs its own, ignoring case.", earlier+1, i+1, member.ReferenceID)
		}
	}
}

func (w write) checkGroups(given string) {
	if !attribute.Known(w.Planned, groupBlocks) {
		return
	}
	names := each(w.body.Properties.Groups, func(group policies.Group) string { return group.Name })
	seen := map[string]bool{}
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			w.refuse(groupBlocks, "The group %q is declared twice.", name)
		}
		seen[strings.ToLower(name)] = true
	}
	for i, member := range w.body.Properties.Members {
		for _, name := range member.Groups {
			if !seen[strings.ToLower(name)] {
				w.refuse(given, "Member %d is in the group %q, which no %s block declares.%s", i+1, name, groupBlocks, suggest.Hint(name, names))
				seen[strings.ToLower(name)] = true // Once is enough.
			}
		}
	}
}

// memberProblems checks members against their definitions. Those that Azure has accepted as they are cost no read.
func (w write) memberProblems(ctx context.Context) []string {
	var accepted []policyjson.Member
	if !w.Changes("parameters") {
		accepted = heldMembers(w.Prior)
	}
	return gather(w.body.Properties.Members, func(i int, member policyjson.Member) []string {
		if member.Unknown.Arguments || slices.ContainsFunc(accepted, member.Equal) {
			return nil
		}
		target, problems := w.referenced(ctx, member.DefinitionID, member.Version)
		if target != nil {
			// Azure also checks the set's defaults against each member that they are passed to.
			arguments := member.ResolveArguments(w.body.Properties.Parameters, policyjson.Value{})
			problems = policyjson.CheckArguments(target.Properties.Parameters, arguments)
		}
		return each(problems, func(problem string) string {
			return fmt.Sprintf("Member %d, %s: %s", i+1, member.DefinitionID, problem)
		})
	})
}
