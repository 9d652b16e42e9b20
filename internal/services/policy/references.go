package policy

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// A set's references are configured as blocks or as JSON. For a JSON array, state holds the blocks too, with every
// reference ID and version, beside the JSON, which alone can carry keys that the blocks lack. A JSON object fills no
// blocks, because Terraform compares those by position and so shows one removal as a change to all that follow.
const (
	referenceBlocks = "policy_definition_reference"
	referenceJSON   = "policy_definitions"
)

func referenceFields() attribute.Fields {
	both := attribute.Fields{
		referenceBlocks: attribute.OptionalBlocks(schema.TypeList, "A policy definition reference. One definition may appear several times. Give these blocks or `policy_definitions`; "+
			"an array there can be read back here, with its reference IDs.", attribute.Fields{
			"policy_definition_id": attribute.RequiredString("ID of a built-in or custom policy definition.", validID(policies.Definition)),
			"parameter_values":     attribute.OptionalString("A JSON object of the form `{\"name\": {\"value\": ...}}`.", validJSON(policyjson.ParameterValues)),
			"policy_group_names":   attribute.OptionalStrings(schema.TypeList, "The groups that the reference belongs to. Order does not matter.", nil),
			"reference_id": attribute.DefaultedString("What exemptions and messages call this reference, unique in the set. "+
				"Default: a generated ID that stays with the reference when it is moved or edited.", nil),
			"version": attribute.DefaultedString("Version of the definition, such as `1.*.*` or `1.2.*`. "+
				"Default: the one the reference has, or for a new reference the latest major version.", validVersion),
		}),
		referenceJSON: attribute.OptionalString("The policy definition references as JSON: an object keyed by reference ID, which gives the clearest plans, "+
			"or an array, as Azure exports `policyDefinitions`. A reference may have a `comment`, which is not sent. Switching between these and the blocks is no change.", attribute.Valid("JSON", parseReferences)),
	}
	for _, field := range both {
		field.ExactlyOneOf = []string{referenceBlocks, referenceJSON}
	}
	return both
}

// parseReferences holds the JSON form to what the blocks' schema asks.
func parseReferences(value string) ([]policyjson.Reference, error) {
	references, err := policyjson.ParseReferences(value)
	for i, reference := range references {
		_, err := policies.ParseID(reference.DefinitionID, policies.Definition)
		if err == nil && reference.Version != "" {
			err = policyjson.CheckVersion(reference.Version)
		}
		if err != nil {
			return nil, fmt.Errorf("reference %s: %w", referenceLabel(value, i, reference), err)
		}
	}
	return references, err
}

// referenceLabel tells a reference by its key in the JSON, if it has one, or else by its position.
func referenceLabel(written string, position int, reference policyjson.Reference) string {
	if policyjson.IsKeyed(written) {
		return strconv.Quote(reference.ReferenceID)
	}
	return strconv.Itoa(position + 1)
}

func isKeyed(values cty.Value) bool {
	return policyjson.IsKeyed(attribute.StringOf(values, referenceJSON))
}

// referencesArgument names the form that a configuration uses.
func referencesArgument(config cty.Value) string {
	if config.GetAttr(referenceJSON).IsNull() {
		return referenceBlocks
	}
	return referenceJSON
}

// areCountable is false for the blocks of a dynamic block whose for_each is unknown.
func areCountable(blocks cty.Value) bool {
	return blocks.IsKnown() && !slices.ContainsFunc(attribute.Elements(blocks), func(block cty.Value) bool { return !block.IsKnown() })
}

func wantReferences(plan *protocol.Plan) attribute.Map {
	value, blocks := plan.Config.GetAttr(referenceJSON), plan.Config.GetAttr(referenceBlocks)
	asBlocks := value.IsNull()
	if asBlocks && !blocks.IsWhollyKnown() && attribute.StringOf(plan.Prior, referenceJSON) != "" {
		value = unknownString // It stays if the references turn out to be unchanged.
	}
	if asBlocks && (!areCountable(blocks) || !value.IsKnown() && isKeyed(plan.Prior)) || !asBlocks && !value.IsKnown() {
		return attribute.Map{referenceBlocks: cty.UnknownVal(blocks.Type()), referenceJSON: value}
	}

	unchanged := func() attribute.Map {
		return attribute.Map{referenceBlocks: plan.Prior.GetAttr(referenceBlocks), referenceJSON: plan.Prior.GetAttr(referenceJSON)}
	}
	// State keeps a JSON value only while it describes the blocks.
	if !asBlocks && !plan.Creating() && value.RawEquals(plan.Prior.GetAttr(referenceJSON)) {
		return unchanged()
	}
	prior, configured := heldReferences(plan.Prior), attribute.Each(attribute.Elements(blocks), referenceOf)
	if !asBlocks {
		configured, _ = policyjson.ParseReferences(value.AsString()) // It has passed validation.
	}
	filledIn := policyjson.MatchReferences(prior, configured)
	// Validation demands one form, so only ignore_changes on a form that state lacks can leave neither.
	ignored := asBlocks && len(configured) == 0
	before, after := prior, filledIn
	if isKeyed(plan.Prior) || isKeyed(plan.Config) {
		before, after = policyjson.SortedByID(before), policyjson.SortedByID(after)
	}
	switch {
	case !plan.Creating() && (ignored || slices.EqualFunc(before, after, policyjson.Reference.Equal)):
		return unchanged()
	case isKeyed(plan.Config):
		filledIn = nil
	}
	for i := range filledIn {
		filledIn[i].Unknown.Version = filledIn[i].Version == "" // Keyed state lacks those that Azure chose.
	}

	planned := attribute.ListValue(filledIn, referenceValue)
	if asBlocks && len(filledIn) > 0 {
		written, filled := attribute.Elements(blocks), attribute.Elements(planned)
		for i, block := range filled {
			written[i] = attribute.With(written[i], attribute.Map{"reference_id": block.GetAttr("reference_id"), "version": block.GetAttr("version")})
		}
		planned = cty.ListVal(written)
	}
	return attribute.Map{referenceBlocks: planned, referenceJSON: value}
}

// heldReferences reads the references of a state or a plan.
func heldReferences(held cty.Value) []policyjson.Reference {
	written, _ := policyjson.ParseReferences(attribute.StringOf(held, referenceJSON))
	if isKeyed(held) {
		for i := range written {
			written[i].DefinitionID = sentID(written[i].DefinitionID)
		}
		return written
	}
	references := attribute.Each(attribute.Blocks(held, referenceBlocks), referenceOf)
	if len(written) == len(references) {
		for i := range references {
			references[i].Extra = written[i].Extra
		}
	}
	return references
}

func flattenReferences(references []policyjson.Reference, held cty.Value) attribute.Map {
	if isKeyed(held) {
		refreshed := policyjson.RefreshKeyed(attribute.StringOf(held, referenceJSON), references)
		return attribute.Map{referenceBlocks: attribute.ListValue(nil, referenceValue), referenceJSON: jsonString(refreshed)}
	}
	values := attribute.Map{referenceBlocks: attribute.ListValue(references, referenceValue), referenceJSON: attribute.StringValue("")}
	written, _ := policyjson.ParseReferences(attribute.StringOf(held, referenceJSON))
	hasExtra := func(reference policyjson.Reference) bool { return !reference.Extra.IsZero() }
	switch {
	case len(written) > 0 && slices.EqualFunc(policyjson.MatchReferences(references, written), references, policyjson.Reference.Equal):
		values[referenceJSON] = held.GetAttr(referenceJSON)
	case attribute.StringOf(held, referenceJSON) != "", held.IsNull() && slices.ContainsFunc(references, hasExtra):
		values[referenceJSON] = jsonString(policyjson.FormatReferences(references))
	}
	return values
}

func referenceOf(block cty.Value) policyjson.Reference {
	return policyjson.Reference{
		DefinitionID:    sentID(attribute.StringOf(block, "policy_definition_id")),
		ReferenceID:     attribute.StringOf(block, "reference_id"),
		Version:         attribute.StringOf(block, "version"),
		ParameterValues: jsonOf(block, "parameter_values"),
		Groups:          attribute.Strings(block, "policy_group_names"),
		Unknown: policyjson.Unknown{
			DefinitionID:    !attribute.Known(block, "policy_definition_id"),
			ReferenceID:     !attribute.Known(block, "reference_id"),
			Version:         !attribute.Known(block, "version"),
			ParameterValues: !attribute.Known(block, "parameter_values"),
			Groups:          !attribute.Known(block, "policy_group_names"),
		},
	}
}

func referenceValue(reference policyjson.Reference) cty.Value {
	unless := func(unknown bool, value string) cty.Value {
		if unknown {
			return unknownString
		}
		return attribute.StringValue(value)
	}
	return cty.ObjectVal(attribute.Map{
		"policy_definition_id": attribute.StringValue(reference.DefinitionID),
		"reference_id":         unless(reference.Unknown.ReferenceID, reference.ReferenceID),
		"version":              unless(reference.Unknown.Version, reference.Version),
		"parameter_values":     jsonValue(reference.ParameterValues),
		"policy_group_names":   attribute.ListValue(reference.Groups, cty.StringVal),
	})
}
