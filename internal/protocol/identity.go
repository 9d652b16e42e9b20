package protocol

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// An identity is the resource's id, and is derived from each state or plan on its way to Terraform. SDKv2 never sees
// one: it would carry the stored identity through a plan that changes the id, and fail a read or write that records none.

var identityType = cty.Object(map[string]cty.Type{"id": cty.String})

func (s *server) GetResourceIdentitySchemas(context.Context, *tfprotov5.GetResourceIdentitySchemasRequest) (*tfprotov5.GetResourceIdentitySchemasResponse, error) {
	schemas := map[string]*tfprotov5.ResourceIdentitySchema{}
	for name, resource := range s.resources {
		if resource.HasIdentity {
			schemas[name] = &tfprotov5.ResourceIdentitySchema{IdentityAttributes: []*tfprotov5.ResourceIdentitySchemaAttribute{{
				Name: "id", Type: tftypes.String, RequiredForImport: true, Description: "The resource's `id`. An import also takes any other form of its import ID.",
			}}}
		}
	}
	return &tfprotov5.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas}, nil
}

// UpgradeResourceIdentity has nothing to convert, since there is one version.
func (s *server) UpgradeResourceIdentity(_ context.Context, req *tfprotov5.UpgradeResourceIdentityRequest) (*tfprotov5.UpgradeResourceIdentityResponse, error) {
	response := &tfprotov5.UpgradeResourceIdentityResponse{}
	if req.RawIdentity == nil || len(req.RawIdentity.JSON) == 0 {
		return response, nil
	}
	stored, err := ctyjson.Unmarshal(req.RawIdentity.JSON, identityType)
	if err != nil {
		return nil, fmt.Errorf("reading the stored identity of %s: %w", req.TypeName, err)
	}
	response.UpgradedIdentity, err = s.resources[req.TypeName].identityOf(stored)
	return response, err
}

func (s *server) ImportResourceState(ctx context.Context, req *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	if req.Identity != nil && req.Identity.IdentityData != nil {
		identity, err := decode(req.Identity.IdentityData, identityType)
		if err != nil {
			return nil, fmt.Errorf("reading the identity to import as %s: %w", req.TypeName, err)
		}
		if !hasID(identity) {
			return &tfprotov5.ImportResourceStateResponse{Diagnostics: []*tfprotov5.Diagnostic{
				failure("Cannot import "+req.TypeName, "The identity's id is empty. Give the ID of the object to import."),
			}}, nil
		}
		req.ID, req.Identity = identity.GetAttr("id").AsString(), nil
	}
	response, err := s.ProviderServer.ImportResourceState(ctx, req)
	if err != nil {
		return nil, err
	}
	for _, imported := range response.ImportedResources {
		if imported.Identity, err = s.resources[req.TypeName].identityIn(imported.State); err != nil {
			return nil, err
		}
	}
	return response, nil
}

func hasID(values cty.Value) bool {
	if values.IsNull() {
		return false
	}
	id := values.GetAttr("id")
	return id.IsKnown() && !id.IsNull() && id.AsString() != ""
}

// identityOf is nil while the id is unknown, since Terraform refuses an unknown identity in the plan of an update.
func (r servedResource) identityOf(values cty.Value) (*tfprotov5.ResourceIdentityData, error) {
	if !r.HasIdentity || !hasID(values) {
		return nil, nil
	}
	encoded, err := encode(cty.ObjectVal(map[string]cty.Value{"id": values.GetAttr("id")}), identityType)
	return &tfprotov5.ResourceIdentityData{IdentityData: encoded}, err
}

// identityIn is identityOf for an encoded state.
func (r servedResource) identityIn(state *tfprotov5.DynamicValue) (*tfprotov5.ResourceIdentityData, error) {
	if !r.HasIdentity {
		return nil, nil
	}
	values, err := decode(state, r.stateType())
	if err != nil {
		return nil, fmt.Errorf("reading the id for the resource's identity: %w", err)
	}
	return r.identityOf(values)
}
