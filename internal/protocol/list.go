package protocol

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

// List is a resource's list resource, which `terraform query` calls and SDKv2 cannot serve.
type List struct {
	Description string
	Arguments   schema.InternalMap
	Results     func(ctx context.Context, client *azure.Client, config cty.Value) iter.Seq[Listed]
}

// Listed is an object that a list found, or else diagnostics. An error ends the list.
type Listed struct {
	DisplayName string
	// Values are some of the resource's, with its id.
	Values      map[string]cty.Value
	Diagnostics diag.Diagnostics
}

var _ tfprotov5.ListResourceServer = (*server)(nil)

func (s *server) GetMetadata(ctx context.Context, req *tfprotov5.GetMetadataRequest) (*tfprotov5.GetMetadataResponse, error) {
	response, err := s.ProviderServer.GetMetadata(ctx, req)
	if err != nil {
		return nil, err
	}
	for name, resource := range s.resources {
		if resource.List != nil {
			response.ListResources = append(response.ListResources, tfprotov5.ListResourceMetadata{TypeName: name})
		}
	}
	return response, nil
}

func (s *server) GetProviderSchema(ctx context.Context, req *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	response, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	response.ListResourceSchemas = map[string]*tfprotov5.Schema{}
	for name, resource := range s.resources {
		if list := resource.List; list != nil {
			converted := (&schema.Resource{Description: list.Description, Schema: list.Arguments}).ProtoSchema(ctx)()
			// SDKv2 gives every schema an id.
			converted.Block.Attributes = slices.DeleteFunc(converted.Block.Attributes, func(a *tfprotov5.SchemaAttribute) bool { return a.Name == "id" })
			response.ListResourceSchemas[name] = converted
		}
	}
	return response, nil
}

func (s *server) listConfig(typeName string, encoded *tfprotov5.DynamicValue) (*List, cty.Value, error) {
	list := s.resources[typeName].List
	if list == nil {
		return nil, cty.NilVal, fmt.Errorf("%s has no list resource", typeName)
	}
	config, err := decode(encoded, list.Arguments.CoreConfigSchema().ImpliedType())
	return list, config, err
}

func (s *server) ValidateListResourceConfig(_ context.Context, req *tfprotov5.ValidateListResourceConfigRequest) (*tfprotov5.ValidateListResourceConfigResponse, error) {
	list, config, err := s.listConfig(req.TypeName, req.Config)
	if err != nil {
		return nil, err
	}
	diags := list.Arguments.Validate(terraform.NewResourceConfigShimmed(config, list.Arguments.CoreConfigSchema()))
	return &tfprotov5.ValidateListResourceConfigResponse{Diagnostics: protoDiagnostics(diags)}, nil
}

func (s *server) ListResource(ctx context.Context, req *tfprotov5.ListResourceRequest) (*tfprotov5.ListResourceServerStream, error) {
	list, config, err := s.listConfig(req.TypeName, req.Config)
	if err != nil {
		return nil, err
	}
	resource := s.resources[req.TypeName]
	block := resource.CoreConfigSchema()
	result := func(listed Listed) (result tfprotov5.ListResourceResult, err error) {
		result = tfprotov5.ListResourceResult{DisplayName: listed.DisplayName, Diagnostics: protoDiagnostics(listed.Diagnostics)}
		if listed.Values == nil {
			return result, nil
		}
		state := cty.ObjectVal(listed.Values)
		if result.Identity, err = resource.identityOf(state); err != nil || !req.IncludeResource {
			return result, err
		}
		if state, err = block.CoerceValue(state); err == nil {
			result.Resource, err = encode(state, resource.stateType())
		}
		return result, err
	}
	return &tfprotov5.ListResourceServerStream{Results: func(yield func(tfprotov5.ListResourceResult) bool) {
		for listed := range upTo(req.Limit, req.TypeName, list.Results(ctx, s.client(), config)) {
			next, err := result(listed)
			if err != nil {
				next = tfprotov5.ListResourceResult{Diagnostics: []*tfprotov5.Diagnostic{failure("Cannot list "+listed.DisplayName, err.Error())}}
			}
			if !yield(next) || slices.ContainsFunc(next.Diagnostics, isError) {
				return
			}
		}
	}}, nil
}

// upTo warns when a limit cuts a list short, which Terraform does in silence. Terraform reads nothing after the last
// object that it wants, so that one is held back until it is known whether there are more.
func upTo(limit int64, typeName string, all iter.Seq[Listed]) iter.Seq[Listed] {
	return func(yield func(Listed) bool) {
		var last *Listed
		var count int64
		for listed := range all {
			if listed.Values != nil {
				if last != nil {
					last.Diagnostics = diag.Diagnostics{{
						Severity: diag.Warning, Summary: fmt.Sprintf("The list of %s stops at its limit of %d", typeName, limit),
						Detail: "There are more. Set a higher limit in the list block: Terraform's default is 100.",
					}}
					break
				}
				if count++; count == limit {
					last = &listed
					continue
				}
			}
			if !yield(listed) {
				return
			}
		}
		if last != nil {
			yield(*last)
		}
	}
}

func protoDiagnostics(diags diag.Diagnostics) (converted []*tfprotov5.Diagnostic) {
	for _, d := range diags {
		diagnostic := failure(d.Summary, d.Detail)
		if d.Severity == diag.Warning {
			diagnostic.Severity = tfprotov5.DiagnosticSeverityWarning
		}
		converted = append(converted, diagnostic)
	}
	return converted
}
