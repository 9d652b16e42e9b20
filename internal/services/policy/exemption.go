package policy

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

const (
	referenceIDsArgument = "policy_definition_reference_ids"
	selectorsArgument    = "resource_selectors"
	maxResourceSelectors = 10
)

var (
	parseCategory        = oneOf("Waiver", "Mitigated")
	parseScopeValidation = oneOf("Default", policies.DoNotValidate)
)

// exemption is a policy exemption under one type name.
type exemption struct{ attachment }

// Exemptions returns the policy exemption, under its own name and azurerm's.
func Exemptions() map[string]protocol.Resource {
	return serveAttachment(attachment{kind: "exemption", resourceType: policies.ExemptionType, maxName: maxName, bannedInName: bannedInNames},
		func(a attachment) lifecycle.Resource[policies.Exemption] { return exemption{a}.build() })
}

func (e exemption) build() lifecycle.Resource[policies.Exemption] {
	selectors := selectorFields()[selectorsArgument]
	selectors.Description, selectors.MaxItems = "Narrows the exemption to the resources that match one of these blocks.", maxResourceSelectors
	return lifecycle.Resource[policies.Exemption]{
		Description: "Exempts a management group, subscription, resource group or resource from a policy assignment, or from some of an assigned set's policy definition references.\n\n" +
			"## Permissions\n\nThe signed-in identity needs `Microsoft.Authorization/policyAssignments/exempt/action` on the assignment too. " +
			"[Running a landing zone](../guides/running-a-landing-zone.md) has the rest, and what the plan warns of.",
		Fields: attribute.Fields{
			assignmentArgument:   attribute.RequiredString("ID of the policy assignment."+replaces, validID(policies.Assignment)),
			"exemption_category": attribute.RequiredString("`Waiver`, or `Mitigated` if the policy's intent is met in another way.", attribute.Valid("category", parseCategory)),
			referenceIDsArgument: attribute.OptionalStrings(schema.TypeList, "The references to exempt from, if the assignment is of a set. Order and letter case do not matter. "+
				"Default: the whole set, which an empty list means too.", nil),
			"expires_on": attribute.OptionalString("When it stops applying, in RFC 3339 form, such as `2030-03-31T00:00:00Z`. Two spellings of one instant are no change. Default: never.",
				validUnlessEmpty("expiry", parseExpiry)),
			"display_name": attribute.OptionalString("Up to 128 characters.", attribute.UpTo("display name", maxDisplayName)),
			"description":  attribute.OptionalString("Up to 512 characters.", attribute.UpTo("description", maxDescription)),
			"metadata":     attribute.OptionalString("A JSON object. Removing it, or one of its keys, is an update.", validJSON(policyjson.Metadata)),
			"assignment_scope_validation": attribute.OptionalString("`DoNotValidate` allows a scope outside the assignment's, to exempt a subscription before it moves there. Default: `Default`.",
				validUnlessEmpty("scope validation", parseScopeValidation)),
			selectorsArgument: selectors,
		},
		Spellings: lifecycle.Spellings{
			Strings: map[string]func(string) string{
				"exemption_category":          lifecycle.NameSpelling,
				referenceIDsArgument:          strings.ToLower,
				"expires_on":                  lifecycle.ParsedSpelling(parseExpiry, formatInstant),
				"assignment_scope_validation": orDefault("Default"),
				"kind":                        strings.ToLower,
				// As in a rule, every key counts: Azure stamps none here.
				"metadata": lifecycle.ParsedSpelling(policyjson.Stored, policyjson.Rule.Key),
			},
			Unordered: []string{referenceIDsArgument},
		},
		ForceNew:         []string{assignmentArgument},
		OmittedInAzurerm: attribute.Map{"metadata": cty.NullVal(cty.String)},

		Store: func(client *azure.Client) *azure.Store[policies.Exemption] {
			return policies.ExemptionsFor(client).Store
		},
		Expand:  e.expand,
		Flatten: e.flatten,
		ParseID: func(value string) (policies.Exemption, error) {
			id, err := e.parseID(value)
			return policies.Exemption{ID: id}, err
		},
		Advice: exemptionAdvice,
		Plan:   planExemption,
		List:   exemptionList,
	}
}

func (e exemption) expand(values cty.Value) policies.Exemption {
	// These have passed validation, or are not known yet.
	category, _ := attribute.Parsed(values, "exemption_category", parseCategory)
	expiry, _ := attribute.Parsed(values, "expires_on", parseExpiry)
	validation, _ := attribute.Parsed(values, "assignment_scope_validation", parseScopeValidation)
	return policies.Exemption{ID: e.idOf(values), Properties: policies.ExemptionProperties{
		AssignmentID:      sentID(attribute.StringOf(values, assignmentArgument)),
		ReferenceIDs:      attribute.Strings(values, referenceIDsArgument),
		Category:          category,
		ExpiresOn:         expiry,
		DisplayName:       attribute.StringOf(values, "display_name"),
		Description:       attribute.StringOf(values, "description"),
		Metadata:          jsonOf(values, "metadata"),
		ResourceSelectors: attribute.Each(attribute.Blocks(values, selectorsArgument), resourceSelectorOf),
		ScopeValidation:   validation,
	}}
}

func (e exemption) flatten(object policies.Exemption, _ cty.Value) attribute.Map {
	p := object.Properties
	return attribute.Merged(e.attachment.flatten(object.ID, p.AssignmentID), attribute.Map{
		referenceIDsArgument:          attribute.ListValue(p.ReferenceIDs, cty.StringVal),
		"exemption_category":          attribute.StringValue(p.Category),
		"expires_on":                  attribute.StringValue(formatInstant(p.ExpiresOn)),
		"display_name":                attribute.StringValue(p.DisplayName),
		"description":                 attribute.StringValue(p.Description),
		"metadata":                    jsonValue(p.Metadata),
		selectorsArgument:             attribute.ListValue(p.ResourceSelectors, resourceSelectorValue),
		"assignment_scope_validation": attribute.StringValue(p.ScopeValidation),
	})
}

// parseExpiry gives UTC, since Azure may not take an offset, and keeps only the seven decimals that Azure does.
func parseExpiry(value string) (time.Time, error) {
	instant, err := time.Parse(time.RFC3339, strings.ToUpper(strings.TrimSpace(value)))
	if err != nil {
		return instant, fmt.Errorf("%q is not an RFC 3339 timestamp: give a date, a time and a zone, as in 2030-03-31T00:00:00Z", value)
	}
	// The zero time stands for no expiry, and JSON has no year past 9999.
	if instant = instant.UTC().Truncate(100 * time.Nanosecond); instant.Year() <= 1 || instant.Year() > 9999 {
		return instant, fmt.Errorf("%q is in the year %d, in UTC. For no expiry, leave expires_on out", value, instant.Year())
	}
	return instant, nil
}

func formatInstant(instant time.Time) string {
	if instant.IsZero() {
		return ""
	}
	return instant.UTC().Format(time.RFC3339Nano)
}

func exemptionAdvice(ctx context.Context, client *azure.Client, object policies.Exemption, err error) []string {
	switch {
	case errors.Is(err, policies.ErrOutOfScope):
		return []string{`To exempt a subscription before it moves under the assignment, set assignment_scope_validation = "DoNotValidate".`}
	case azure.HasCode(err, "InvalidPolicyDefinitionReference"):
		valid, _ := policies.For(client).AssignedReferenceIDs(ctx, object.Properties.AssignmentID) // Without them, Azure's message stands alone.
		return []string{describeReferenceIDs(valid)}
	case azure.IsForbidden(err):
		return []string{"The signed-in identity needs Microsoft.Authorization/policyExemptions/* at the exemption's scope, and " +
			"Microsoft.Authorization/policyAssignments/exempt/action at the assignment's, as Resource Policy Contributor there has."}
	}
	return nil
}
