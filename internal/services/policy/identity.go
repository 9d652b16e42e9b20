package policy

import (
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

func identityField() *schema.Schema {
	field := optionalBlocks(schema.TypeList, "The managed identity that `modify` and `deployIfNotExists` policies act through. It needs `location`.", fields{
		"type": checked(requiredText("`SystemAssigned` or `UserAssigned`."),
			validation.ToDiagFunc(validation.StringInSlice([]string{policies.SystemAssigned, policies.UserAssigned}, false))),
		"identity_ids": optionalTexts(schema.TypeSet, "For `UserAssigned`, the ID of the one identity.", attribute.Valid("ID", resourceid.Parse)),
		"principal_id": attribute.ComputedText("Object ID of a system-assigned identity. Editing the assignment does not change it."),
		"tenant_id":    attribute.ComputedText("Tenant of a system-assigned identity."),
	})
	field.MaxItems = 1
	return field
}

// wantIdentity keeps the IDs of an identity that stays, so that no grant to it is replaced.
func wantIdentity(plan *protocol.Plan) cty.Value {
	configured, prior := blocksOf(plan.Config, "identity"), blocksOf(plan.Prior, "identity")
	if len(configured) == 0 {
		return plan.Config.GetAttr("identity")
	}
	ids := attributes{"principal_id": unknownText, "tenant_id": unknownText}
	if len(prior) > 0 && attribute.TextOf(prior[0], "type") == attribute.TextOf(configured[0], "type") {
		for name := range ids {
			ids[name] = prior[0].GetAttr(name)
		}
	}
	return cty.ListVal([]cty.Value{with(configured[0], ids)})
}

func expandIdentity(planned cty.Value) policies.Identity {
	blocks := blocksOf(planned, "identity")
	if len(blocks) == 0 {
		return policies.Identity{Type: policies.NoIdentity}
	}
	identity := policies.Identity{Type: attribute.TextOf(blocks[0], "type"), UserAssigned: map[string]struct{}{}}
	for _, id := range textsOf(blocks[0], "identity_ids") {
		identity.UserAssigned[sentID(id)] = struct{}{}
	}
	return identity
}

func flattenIdentity(identity policies.Identity) cty.Value {
	var present []policies.Identity
	if identity.Type != "" && identity.Type != policies.NoIdentity {
		present = append(present, identity)
	}
	return listValue(present, func(identity policies.Identity) cty.Value {
		return cty.ObjectVal(attributes{
			"type":         textValue(identity.Type),
			"identity_ids": setValue(slices.Collect(maps.Keys(identity.UserAssigned)), cty.StringVal),
			"principal_id": textValue(identity.PrincipalID),
			"tenant_id":    textValue(identity.TenantID),
		})
	})
}

func (w write) checkIdentity() {
	identity := w.body.Identity
	if identity.Type == policies.NoIdentity {
		return
	}
	if w.body.Location == "" && attribute.Known(w.Planned, "location") {
		w.refuse("location", "An assignment with an identity needs a location, such as westeurope.")
	}
	switch count := len(identity.UserAssigned); {
	case identity.Type == policies.SystemAssigned && count > 0:
		w.refuse("identity", "identity_ids is only for the type UserAssigned.")
	case identity.Type == policies.UserAssigned && count != 1 && attribute.Known(w.Config, "identity"):
		w.refuse("identity", "The type UserAssigned takes exactly one ID in identity_ids, and there are %d.", count)
	}
}
