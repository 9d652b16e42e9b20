package rbac

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/go-cty/cty"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func definitionDataSource() *schema.Resource {
	role := []string{"name", "role_definition_id"}
	permission := permissionSchema(true)
	maps.Copy(permission, map[string]*schema.Schema{
		"condition":         attribute.ComputedString("The condition that limits the block, if any."),
		"condition_version": attribute.ComputedString("The syntax of `condition`."),
	})
	return &schema.Resource{
		Description: "Reads a built-in or custom role by its name or GUID. If the role is not found, the read is retried for 20 seconds, since a new one takes time to show.",
		Timeouts:    attribute.ReadTimeout(),
		ReadContext: protocol.Operation(lookUpDefinition),
		Schema: map[string]*schema.Schema{
			"name": {
				Type: schema.TypeString, Optional: true, Computed: true, ExactlyOneOf: role, ValidateDiagFunc: attribute.Valid("role name", parseRoleName),
				Description: "The role's name, in any case. Give this or `role_definition_id`.",
			},
			"role_definition_id": {
				Type: schema.TypeString, Optional: true, Computed: true, ExactlyOneOf: role, ValidateDiagFunc: attribute.Valid("role", resourceid.ParseRole),
				Description: "The role's GUID, or its ID under any scope. For a role found by `name` this is its whole ID, as in azurerm.",
			},
			"scope": {
				Type: schema.TypeString, Optional: true, ValidateDiagFunc: attribute.Valid("scope", resourceid.ParseScope),
				Description: "Where to look. A custom role is found at and below its assignable scopes. Defaults to `/`, which finds the built-in roles.",
			},
			"type":                        attribute.ComputedString("`BuiltInRole` or `CustomRole`."),
			"description":                 attribute.ComputedString("What the role is for."),
			"role_definition_resource_id": attribute.ComputedString("The role's ID as Azure gives it at `scope`. It is also the `id`."),
			"assignable_scopes":           attribute.ComputedStrings("The scopes at and below which the role can be assigned."),
			"permissions":                 {Type: schema.TypeList, Computed: true, Elem: &schema.Resource{Schema: permission}, Description: "What the role allows."},
		},
	}
}

func lookUpDefinition(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	l, scope := lookupsOf(client), scopeIn(attribute.String(d, "scope"))
	name, guid := attribute.String(d, "name"), attribute.String(d, "role_definition_id")
	var role roles.Definition
	var err error
	if name != "" {
		if role, err = l.findRole(ctx, scope, name); err != nil {
			return l.roleNotFound(ctx, scope, name, err)
		}
	} else if role, err = l.roles.Await(ctx, scope, func(ctx context.Context) (roles.Definition, error) {
		return l.roles.Definition(ctx, scope, guidIn(guid))
	}); err != nil {
		return report.Failure("read role", guid, err, "A custom role is found only at and below its assignable scopes, so scope must be one of those.")
	}

	blocks := attribute.ListValue(role.Permissions, func(p roles.Permission) cty.Value {
		return attribute.With(flattenPermission(p), attribute.Map{"condition": cty.StringVal(p.Condition), "condition_version": cty.StringVal(p.ConditionVersion)})
	})
	d.SetId(roles.DefinitionID(scope, role.GUID))
	return report.Failure("record role", d.Id(), attribute.Set(d, attribute.Values{
		"name": role.Name, "role_definition_id": cmp.Or(guid, d.Id()), "role_definition_resource_id": d.Id(), "type": role.Type,
		"description": role.Description, "assignable_scopes": attribute.Each(role.AssignableScopes, resourceid.ID.String), "permissions": attribute.Native(blocks),
	}))
}

func clientConfigDataSource() *schema.Resource {
	return &schema.Resource{
		Description: "The identity that the provider signs in as, read from its token.",
		Timeouts:    attribute.ReadTimeout(),
		ReadContext: protocol.Operation(readClientConfig),
		Schema: map[string]*schema.Schema{
			"tenant_id":       attribute.ComputedString("The tenant's GUID, which is also the name of its root management group."),
			"object_id":       attribute.ComputedString("The identity's object ID, which is what a role assignment's `principal_id` takes."),
			"client_id":       attribute.ComputedString("The client ID of the application that signed in."),
			"subscription_id": attribute.ComputedString("The default subscription's GUID, or empty if there is none."),
		},
	}
}

func readClientConfig(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	caller, err := client.Caller(ctx)
	if err != nil {
		return report.Failure("read", "the signed-in identity", err)
	}
	subscription, err := client.DefaultSubscription(ctx)
	if err != nil && !errors.Is(err, azure.ErrNoSubscription) {
		return report.Failure("read", "the default subscription", err)
	}
	d.SetId(caller.TenantID + "/" + caller.ObjectID)
	return report.Failure("record", "the signed-in identity", attribute.Set(d, attribute.Values{
		"tenant_id": caller.TenantID, "object_id": caller.ObjectID, "client_id": caller.ClientID, "subscription_id": string(subscription),
	}))
}
