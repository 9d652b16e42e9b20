package policy

import (
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func identityField() *schema.Schema {
	field := attribute.OptionalBlocks(schema.TypeList, "The managed identity that `modify` and `deployIfNotExists` policies act through. It needs `location`.", attribute.Fields{
		"type": attribute.RequiredString("`SystemAssigned` or `UserAssigned`.",
			validation.ToDiagFunc(validation.StringInSlice([]string{policies.SystemAssigned, policies.UserAssigned}, false))),
		"identity_ids": attribute.OptionalStrings(schema.TypeSet, "For `UserAssigned`, the ID of the one identity.", attribute.Valid("ID", resourceid.Parse)),
		"principal_id": attribute.ComputedString("Object ID of a system-assigned identity. Editing the assignment does not change it."),
		"tenant_id":    attribute.ComputedString("Tenant of a system-assigned identity."),
	})
	field.MaxItems = 1
	return field
}

// wantIdentity keeps the IDs of an identity that stays, so that no role assignment to it is replaced.
func wantIdentity(plan *protocol.Plan) cty.Value {
	configured, prior := attribute.Blocks(plan.Config, "identity"), attribute.Blocks(plan.Prior, "identity")
	if len(configured) == 0 {
		return plan.Config.GetAttr("identity")
	}
	ids := attribute.Map{"principal_id": unknownString, "tenant_id": unknownString}
	if len(prior) > 0 && attribute.StringOf(prior[0], "type") == attribute.StringOf(configured[0], "type") {
		for name := range ids {
			ids[name] = prior[0].GetAttr(name)
		}
	}
	return cty.ListVal([]cty.Value{attribute.With(configured[0], ids)})
}

func expandIdentity(planned cty.Value) policies.Identity {
	blocks := attribute.Blocks(planned, "identity")
	if len(blocks) == 0 {
		return policies.Identity{Type: policies.NoIdentity}
	}
	identity := policies.Identity{Type: attribute.StringOf(blocks[0], "type"), UserAssigned: map[string]struct{}{}}
	for _, id := range attribute.Strings(blocks[0], "identity_ids") {
		identity.UserAssigned[sentID(id)] = struct{}{}
	}
	return identity
}

func flattenIdentity(identity policies.Identity) cty.Value {
	var present []policies.Identity
	if identity.Type != "" && identity.Type != policies.NoIdentity {
		present = append(present, identity)
	}
	return attribute.ListValue(present, func(identity policies.Identity) cty.Value {
		return cty.ObjectVal(attribute.Map{
			"type":         attribute.StringValue(identity.Type),
			"identity_ids": attribute.SetValue(slices.Collect(maps.Keys(identity.UserAssigned)), cty.StringVal),
			"principal_id": attribute.StringValue(identity.PrincipalID),
			"tenant_id":    attribute.StringValue(identity.TenantID),
		})
	})
}

func (c change) checkIdentity() {
	identity := c.body.Identity
	if identity.Type == policies.NoIdentity {
		return
	}
	if c.body.Location == "" && attribute.Known(c.Planned, "location") {
		c.refuse("location", "An assignment with an identity needs a location, such as westeurope.")
	}
	switch count := len(identity.UserAssigned); {
	case identity.Type == policies.SystemAssigned && count > 0:
		c.refuse("identity", "identity_ids is only for the type UserAssigned.")
	case count > 1:
		c.refuse("identity", "The type UserAssigned takes exactly one ID in identity_ids, and there are %d.", count)
	case identity.Type == policies.UserAssigned && count == 0 && attribute.Known(c.Config, "identity"):
		c.doubt("The type UserAssigned takes exactly one ID in identity_ids, and there is none.")
	}
}
