package policy

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// A set's members are configured in one of two forms. State always holds the blocks, with every reference ID and
// version. It also holds the JSON that they came from, if any, which alone can carry keys that the blocks lack.
const (
	memberBlocks = "policy_definition_reference"
	memberJSON   = "policy_definitions"
)

func memberFields() fields {
	both := fields{
		memberBlocks: optionalBlocks(schema.TypeList, "A member. One definition may appear several times. Give these blocks or `policy_definitions`; "+
			"either way, they can be read back here with their reference IDs.", fields{
			"policy_definition_id": checked(requiredText("ID of a built-in or custom policy definition."), validID(policies.Definition)),
			"parameter_values":     checked(optionalText("A JSON object of the form `{\"name\": {\"value\": ...}}`."), validJSON(policyjson.Arguments)),
			"policy_group_names":   optionalTexts(schema.TypeList, "The groups that the member belongs to. Order does not matter.", nil),
			"reference_id": settledText("What exemptions and messages call this member, unique in the set. " +
				"Default: a generated ID that stays with the member when it is moved or edited."),
			"version": checked(settledText("Version of the definition, such as `1.*.*` or `1.2.*`. "+
				"Default: the one the member has, or for a new member the latest major version."), validPin),
		}),
		memberJSON: checked(optionalText("The members as a JSON array, as Azure exports `policyDefinitions`. A member may have a `comment`, "+
			"which is not sent. Switching between this and the blocks is no change."), attribute.Valid("JSON", parseMembers)),
	}
	for _, field := range both {
		field.ExactlyOneOf = []string{memberBlocks, memberJSON}
	}
	return both
}

// parseMembers holds the JSON form to what the blocks' schema asks.
func parseMembers(text string) ([]policyjson.Member, error) {
	members, err := policyjson.ParseMembers(text)
	for i, member := range members {
		_, err := policies.ParseID(member.DefinitionID, policies.Definition)
		if err == nil && member.Version != "" {
			err = policyjson.CheckPin(member.Version)
		}
		if err != nil {
			return nil, fmt.Errorf("member %d: %w", i+1, err)
		}
	}
	return members, err
}

// membersArgument names the form that a configuration uses.
func membersArgument(config cty.Value) string {
	if config.GetAttr(memberJSON).IsNull() {
		return memberBlocks
	}
	return memberJSON
}

// areCountable is false for the blocks of a dynamic block whose for_each is unknown.
func areCountable(blocks cty.Value) bool {
	return blocks.IsKnown() && !slices.ContainsFunc(elements(blocks), func(block cty.Value) bool { return !block.IsKnown() })
}

func wantMembers(plan *protocol.Plan) attributes {
	text, blocks := plan.Config.GetAttr(memberJSON), plan.Config.GetAttr(memberBlocks)
	asBlocks := text.IsNull()
	if asBlocks && !blocks.IsWhollyKnown() && attribute.TextOf(plan.Prior, memberJSON) != "" {
		text = unknownText // It stays if the members turn out to be unchanged.
	}
	if asBlocks && !areCountable(blocks) || !asBlocks && !text.IsKnown() {
		return attributes{memberBlocks: cty.UnknownVal(blocks.Type()), memberJSON: text}
	}

	unchanged := func() attributes {
		return attributes{memberBlocks: plan.Prior.GetAttr(memberBlocks), memberJSON: plan.Prior.GetAttr(memberJSON)}
	}
	// State keeps a JSON text only while it describes the blocks.
	if !asBlocks && !plan.Creating() && text.RawEquals(plan.Prior.GetAttr(memberJSON)) {
		return unchanged()
	}
	prior, configured := heldMembers(plan.Prior), each(elements(blocks), memberOf)
	if !asBlocks {
		configured, _ = policyjson.ParseMembers(text.AsString()) // It has passed validation.
	}
	settled := policyjson.SettleMembers(prior, configured)
	// Validation demands one form, so only ignore_changes on a form that state lacks can leave neither.
	ignored := asBlocks && len(configured) == 0
	if !plan.Creating() && (ignored || slices.EqualFunc(settled, prior, policyjson.Member.Equal)) {
		return unchanged()
	}

	planned := listValue(settled, memberValue)
	if asBlocks && len(settled) > 0 {
		written, filled := elements(blocks), elements(planned)
		for i, block := range filled {
			written[i] = with(written[i], attributes{"reference_id": block.GetAttr("reference_id"), "version": block.GetAttr("version")})
		}
		planned = cty.ListVal(written)
	}
	return attributes{memberBlocks: planned, memberJSON: text}
}

// heldMembers reads the members of a state or a plan.
func heldMembers(held cty.Value) []policyjson.Member {
	members := each(blocksOf(held, memberBlocks), memberOf)
	if written, _ := policyjson.ParseMembers(attribute.TextOf(held, memberJSON)); len(written) == len(members) {
		for i := range members {
			members[i].Extra = written[i].Extra
		}
	}
	return members
}

func flattenMembers(members []policyjson.Member, held cty.Value) attributes {
	values := attributes{memberBlocks: listValue(members, memberValue), memberJSON: textValue("")}
	written, _ := policyjson.ParseMembers(attribute.TextOf(held, memberJSON))
	hasExtra := func(member policyjson.Member) bool { return !member.Extra.IsZero() }
	switch {
	case len(written) > 0 && slices.EqualFunc(policyjson.SettleMembers(members, written), members, policyjson.Member.Equal):
		values[memberJSON] = held.GetAttr(memberJSON)
	case attribute.TextOf(held, memberJSON) != "", isImport(held) && slices.ContainsFunc(members, hasExtra):
		values[memberJSON] = jsonText(policyjson.FormatMembers(members))
	}
	return values
}

func memberOf(block cty.Value) policyjson.Member {
	return policyjson.Member{
		DefinitionID: sentID(attribute.TextOf(block, "policy_definition_id")),
		ReferenceID:  attribute.TextOf(block, "reference_id"),
		Version:      attribute.TextOf(block, "version"),
		Arguments:    jsonOf(block, "parameter_values"),
		Groups:       textsOf(block, "policy_group_names"),
		Unknown: policyjson.Unknown{
			DefinitionID: !attribute.Known(block, "policy_definition_id"),
			ReferenceID:  !attribute.Known(block, "reference_id"),
			Version:      !attribute.Known(block, "version"),
			Arguments:    !attribute.Known(block, "parameter_values"),
			Groups:       !attribute.Known(block, "policy_group_names"),
		},
	}
}

func memberValue(member policyjson.Member) cty.Value {
	unless := func(unknown bool, text string) cty.Value {
		if unknown {
			return unknownText
		}
		return textValue(text)
	}
	return cty.ObjectVal(attributes{
		"policy_definition_id": textValue(member.DefinitionID),
		"reference_id":         unless(member.Unknown.ReferenceID, member.ReferenceID),
		"version":              unless(member.Unknown.Version, member.Version),
		"parameter_values":     jsonValue(member.Arguments),
		"policy_group_names":   listValue(member.Groups, cty.StringVal),
	})
}
