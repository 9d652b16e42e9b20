package policy

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// noMetadata is what is left of azurerm's metadata without Azure's audit keys, which make it an object in every state.
const noMetadata = "{}"

func (r resource) omittedInAzurerm() attribute.Map {
	omitted := attribute.Map{"metadata": cty.StringVal(noMetadata)}
	if r.name.Type == "azurerm_policy_set_definition" {
		omitted["parameters"], omitted[r.scope.name] = cty.NullVal(cty.String), cty.NullVal(cty.String)
	}
	return omitted
}

// convert brings state that azurerm, or another of this kind's type names, wrote into this one's shape. All of them
// use the object's Resource Manager ID.
func (r resource) convert(state *protocol.StoredState) error {
	id, err := policies.ParseID(state.String("id"), r.kind())
	if err != nil {
		return err
	}
	scope, err := r.scope.valueFor(id)
	if err != nil {
		return err
	}
	if scope != "" && state.String(r.scope.name) == "" {
		state.SetString(r.scope.name, scope)
	}
	if subscription := subscriptionOf(id); r.scope.optional && subscription != "" && state.String(holdingSubscription) == "" {
		state.SetString(holdingSubscription, subscription)
	}

	metadata, err := policyjson.Stored(state.String("metadata"))
	if err != nil {
		return fmt.Errorf("its metadata is not JSON: %w", err)
	}
	if len(policyjson.ServerMetadataKeys(metadata)) > 0 {
		state.SetString("metadata", policyjson.WithoutServerMetadata(metadata).String())
		for name, value := range auditAttributes(metadata) {
			state.SetString(name, value)
		}
	}
	if r.name.IsAlias() && state.String("metadata") == "" {
		state.SetString("metadata", noMetadata)
	}

	if r.kind() == policies.Assignment && state.String("enforcement_mode") == "" {
		state.SetString("enforcement_mode", enforcementMode(string(state.Attributes["enforce"]) != "false"))
	}
	return nil
}
