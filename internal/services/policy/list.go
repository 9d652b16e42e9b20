package policy

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
)

func (r resource) list() *lifecycle.List[policies.Object] {
	return &lifecycle.List[policies.Object]{
		Description: fmt.Sprintf("Lists the %ss at and under `scope`. Inherited ones are left out, and so are Azure's own.", r.kind().Noun()),
		Find:        r.kind().Find,
		DisplayName: func(object policies.Object) string { return cmp.Or(object.Properties.DisplayName, object.Name) },
	}
}

var exemptionList = &lifecycle.List[policies.Exemption]{
	Description: "Lists the policy exemptions at and under `scope`, expired ones too. Inherited ones are left out.",
	Find:        policies.FindExemptions,
	DisplayName: func(e policies.Exemption) string { return cmp.Or(e.Properties.DisplayName, e.ID.Name()) },
}

// generate leaves out the usual policy type, and an enforcement mode that enforce already gives. It gives a set's
// references as JSON where state has that form, since the blocks would lose the keys that they lack.
func (r resource) generate(_ context.Context, _ *azure.Client, state cty.Value) attribute.Map {
	arguments := attribute.Map{}
	switch {
	case r.kind() != policies.Assignment:
		if policyTypeKey(attribute.StringOf(state, "policy_type")) == policyTypeKey(customType) {
			arguments["policy_type"] = cty.NullVal(cty.String)
		}
	case strings.EqualFold(attribute.StringOf(state, "enforcement_mode"), enrolling):
		arguments["enforce"] = cty.NullVal(cty.Bool)
	default:
		arguments["enforcement_mode"] = cty.NullVal(cty.String)
	}
	if r.kind() == policies.Set && attribute.StringOf(state, referenceJSON) != "" {
		arguments[referenceJSON] = state.GetAttr(referenceJSON)
		arguments[referenceBlocks] = cty.ListValEmpty(state.GetAttr(referenceBlocks).Type().ElementType())
	}
	return arguments
}

func assignmentsDataSource() *schema.Resource {
	build := func(name lifecycle.Name) lifecycle.Resource[policies.Object] {
		return resource{assignment{}, anyScope, name}.build()
	}
	return lifecycle.ServeListSource(build, lifecycle.Name{Type: "azscope_policy_assignment"}, lifecycle.ListSource{
		Description: "Reads the policy assignments at and under `scope`. Inherited ones are left out, and so are Azure's own.\n\n" +
			"Use it in a `check` block, or to import without `terraform query`: see [Bringing an existing tenant under Terraform](../guides/existing-tenant.md).",
		Attribute: "policy_assignments",
		Fields: attribute.Fields{
			"id":                   attribute.ComputedString("The assignment's ID, which imports it."),
			"name":                 attribute.ComputedString("The last part of the ID."),
			"scope":                attribute.ComputedString("Where the policy applies."),
			"display_name":         attribute.ComputedString("The name that the portal shows."),
			"description":          attribute.ComputedString("What the assignment is for."),
			"policy_definition_id": attribute.ComputedString("ID of the policy definition or set."),
			"definition_version":   attribute.ComputedString("Version of the definition or set, such as `1.*.*`."),
			"parameters":           attribute.ComputedString("The parameter values, as a JSON object. Empty if there are none."),
			"metadata":             attribute.ComputedString("The metadata, as a JSON object without the keys that Azure adds, such as `createdOn`. Empty if there is none."),
			"enforce":              {Type: schema.TypeBool, Computed: true, Description: "Whether the effect is enforced, rather than only reported."},
			"enforcement_mode":     attribute.ComputedString("Azure's name for `enforce`, such as `Default` or `DoNotEnforce`."),
			"not_scopes":           attribute.ComputedStrings("The scopes that are left out."),
			"location":             attribute.ComputedString("The region of its managed identity, if it has one."),
			"created_by":           attribute.ComputedString("Object ID of the identity that created it."),
			"created_on":           attribute.ComputedString("When it was created, in RFC 3339 form."),
		},
	})
}
