package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// lookup is the data source that finds a definition or a set.
type lookup struct{ model }

const lookupGroup = "management_group_name"

// lookupDescriptions stand in for those of the resource's descriptions that speak of writing.
var lookupDescriptions = map[string]string{
	"description":   "What it does.",
	"metadata":      "Its metadata as a JSON object, without the keys that Azure adds, such as `createdOn`.",
	"parameters":    "The parameters that it declares, as a JSON object.",
	"policy_rule":   "The rule, as a JSON object with `if` and `then`.",
	"policy_type":   "`BuiltIn`, `Custom` or `Static`.",
	"reference_id":  "What exemptions and messages call this reference.",
	"version":       "The version, such as `1.0.0`, or for a reference the versions that it follows, such as `1.*.*`.",
	referenceBlocks: "The policy definition references.",
	referenceJSON:   "The policy definition references as a JSON array.",
}

func newLookup(m model) *schema.Resource {
	_, own := m.schema()
	delete(own, updateInPlace)
	keys := attribute.Fields{
		"id":   attribute.DefaultedString("The ID to look up.", validID(m.kind())),
		"name": attribute.DefaultedString("The name to look up, which for a built-in is a GUID.", validName),
		"display_name": attribute.DefaultedString("The display name to look up, in any letter case. It still matches, with a warning, after Azure "+
			"adds or removes `[Preview]` or `[Deprecated]`. Several matches are an error.", validName),
	}
	for _, key := range keys {
		key.ExactlyOneOf = []string{"id", "name", "display_name"}
	}
	group := attribute.OptionalString("Name or ID of the management group at or above which to look for custom ones. "+
		"Default: the provider's subscription, if it has one.", validUnlessEmpty("management group", resourceid.ParseManagementGroupID))
	group.ConflictsWith = []string{"id"}
	return &schema.Resource{
		Description: fmt.Sprintf("Finds a built-in or custom %s by ID, name or display name. A display name costs a listing of all built-ins, once a run.", m.kind().Noun()),
		Schema:      attribute.Merged(readOnly(attribute.Merged(commonFields(), own)), keys, attribute.Fields{lookupGroup: group, "type": attribute.ComputedString("The resource type.")}),
		Timeouts:    attribute.ReadTimeout(),
		ReadContext: protocol.Operation(lookup{m}.read),
	}
}

// readOnly turns a resource's fields into a data source's results, in which every collection is a list.
func readOnly(arguments attribute.Fields) attribute.Fields {
	results := attribute.Fields{}
	for name, argument := range arguments {
		result := &schema.Schema{Type: argument.Type, Computed: true, Description: cmp.Or(lookupDescriptions[name], argument.Description)}
		if block, isBlock := argument.Elem.(*schema.Resource); isBlock {
			result.Type, result.Elem = schema.TypeList, &schema.Resource{Schema: readOnly(block.Schema)}
		} else if argument.Elem != nil {
			result.Type, result.Elem = schema.TypeList, &schema.Schema{Type: schema.TypeString}
		}
		results[name] = result
	}
	return results
}

func (l lookup) read(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	wanted := fmt.Sprintf("%q", cmp.Or(attribute.String(d, "id"), attribute.String(d, "name"), attribute.String(d, "display_name")))
	object, retagged, err := l.find(ctx, d, client)
	if err != nil {
		return report.Failure("find "+l.kind().Noun(), wanted, err)
	}

	d.SetId(cmp.Or(attribute.String(d, "id"), object.ID))
	values := attribute.Values{"type": string(l.kind())}
	for name, value := range attribute.Merged(flattenCommon(object), l.flatten(object, cty.NullVal(cty.DynamicPseudoType))) {
		values[name] = attribute.Native(value)
	}
	if l.kind() == policies.Set {
		values[referenceJSON] = jsonString(policyjson.FormatReferences(object.Properties.References)).AsString()
	}
	diagnostics := report.Failure("read "+l.kind().Noun(), wanted, attribute.Set(d, values))
	if retagged {
		diagnostics = append(diagnostics, report.Warning(fmt.Sprintf("The %s %s has been renamed", l.kind().Noun(), wanted),
			fmt.Sprintf("It is now called %q. Its name, %q, never changes: look it up by that.", object.Properties.DisplayName, object.Name))...)
	}
	return diagnostics
}

func (l lookup) find(ctx context.Context, d *schema.ResourceData, client *azure.Client) (object policies.Object, retagged bool, err error) {
	service := policies.For(client)
	if value := attribute.String(d, "id"); value != "" {
		id, err := policies.ParseID(value, l.kind())
		if err == nil {
			object, err = service.FindByID(ctx, id)
		}
		return object, false, err
	}
	scope, err := lookupScope(ctx, d, client)
	if err != nil {
		return object, false, err
	}
	if name := attribute.String(d, "name"); name != "" {
		object, err = service.FindByName(ctx, l.kind(), scope, name)
		return object, false, err
	}
	return service.FindByDisplayName(ctx, l.kind(), scope, attribute.String(d, "display_name"))
}

// lookupScope is the tenant root, which holds only built-ins, if there is neither a group nor a default subscription.
func lookupScope(ctx context.Context, d *schema.ResourceData, client *azure.Client) (resourceid.ID, error) {
	if group := attribute.String(d, lookupGroup); group != "" {
		return resourceid.ParseManagementGroupID(group)
	}
	subscription, err := client.DefaultSubscription(ctx)
	if errors.Is(err, azure.ErrNoSubscription) {
		return resourceid.ID{}, nil
	}
	return subscription.ID(), err
}
