package archetypes

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
)

// resultDescriptions has an entry for each field of archetype.Result, by its JSON name.
var resultDescriptions = map[string]string{
	"management_groups": "The groups by name, as the arguments of `azscope_management_group`, with each one's `id`, `archetypes`, " +
		"`exists` and `depth`. A top group has depth 1.",
	"policy_definitions":     "The arguments of `azscope_policy_definition` and its `id`, by `<group>/<name>`.",
	"policy_set_definitions": "The arguments of `azscope_policy_set_definition` and its `id`, by `<group>/<name>`.",
	"policy_assignments": "The arguments of `azscope_policy_assignment` and its `id`, by `<group>/<name>`. `parameters` is JSON in " +
		"Azure's form, and each kind of block is a list.",
	"policy_exemptions": "The arguments of `azscope_policy_exemption`, from `exemptions`, by `<group>/<assignment>/<name>`.",
	"role_definitions":  "The arguments of `azscope_role_definition`, by `<group>/<roleName in the library>`.",
	"role_assignments": "The role assignments from `access_control`, as the arguments of `azscope_role_assignment`, by `<group>/<name>`. " +
		"The name is the GUID that the CAF module gives it.",
	"provenance": "For each policy assignment: its `file`, the archetype file that it was `placed_by`, and the file or input that set " +
		"its `enforcement`, its `not_scopes` and each of its `parameters`. `exclude`, `identity`, `effects`, `non_compliance_message` and " +
		"`exemptions` are null unless something other than its file sets them.",
	"unresolved_placeholders": "The policy assignments that still hold a placeholder or an all-zero subscription, each with the " +
		"parameters that do, and `not_scopes` or `identity` if they do.",
}

func (resolverSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	text := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: description}
	}
	// Terraform would drop a misspelt attribute from a typed object, so the resolver checks these itself.
	dynamic := func(description string) schema.Attribute {
		return schema.DynamicAttribute{Optional: true, MarkdownDescription: description}
	}
	attributes := map[string]schema.Attribute{
		"libraries": schema.ListAttribute{
			ElementType: types.StringType, Required: true,
			MarkdownDescription: "Local folders in the CAF or ALZ format. A later one wins. Nothing is downloaded, so list a library's dependencies before it.",
		},
		"hierarchy": dynamic("A map from group name to `{ parent, archetypes, display_name, exists }`. A top group has a null `parent`. " +
			"Give this or `architecture`."),
		"architecture":       text("The name of an ALZ architecture in one of the libraries. Give this or `hierarchy`."),
		"parent_id":          text("Name or ID of the management group above the top groups."),
		"default_location":   text("The region for assignments' identities and for `${default_location}`, such as `westeurope`."),
		"template_variables": dynamic("A map of variables for CAF files, which are Terraform templates."),
		"policy_default_values": dynamic("A map from the names in ALZ default values files to their values, either bare or as " +
			"`jsonencode({ value = ... })`."),
		"role_naming": text("`caf` or `alz`: whose names and GUIDs custom roles get. Default: the format of each role's file."),
		"overrides": dynamic("A map to `{ archetype_id, parameters, enforcement_mode, not_scopes, exclude, identity, effects, " +
			"non_compliance_message, exemptions, access_control }`. A key is a group's name " +
			"or ID, CAF's short key (`root`, `landing-zones`), or `archetype:<name>` for every group that uses the archetype. A group's own entry wins."),
		"fail_on_placeholders": schema.BoolAttribute{
			Optional:            true,
			MarkdownDescription: "Whether to fail, with one list of the values to give, if an enforced assignment holds a placeholder. Default: `false`.",
		},
	}
	for name, field := range fieldsOf(reflect.TypeFor[archetype.Result]()) {
		attributes[name] = schema.MapAttribute{ElementType: terraformType(field.Type.Elem()), Computed: true, MarkdownDescription: resultDescriptions[name]}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Resolves CAF and ALZ archetype libraries into the policies and roles of each management group, ready for `for_each`. " +
			"It reads only local files and needs no credentials. Input that cannot take effect is an error or a warning. " +
			"See [Archetypes](../guides/archetypes.md).",
		Attributes: attributes,
	}
}
