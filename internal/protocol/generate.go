package protocol

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// GenerateResourceConfig serves -generate-config-out. SDKv2 writes id into the configuration, and then refuses it there.
func (s *server) GenerateResourceConfig(ctx context.Context, req *tfprotov5.GenerateResourceConfigRequest) (*tfprotov5.GenerateResourceConfigResponse, error) {
	response, err := s.ProviderServer.GenerateResourceConfig(ctx, req)
	if err != nil || response.Config == nil {
		return response, err
	}
	resource := s.resources[req.TypeName]
	stateType := resource.stateType()
	state, stateErr := decode(req.State, stateType)
	config, configErr := decode(response.Config, stateType)
	if err := errors.Join(stateErr, configErr); err != nil {
		return nil, fmt.Errorf("generating the configuration of %s: %w", req.TypeName, err)
	}
	arguments := config.AsValueMap()
	arguments["id"] = cty.NullVal(cty.String)
	if resource.Generate != nil {
		maps.Copy(arguments, resource.Generate(ctx, s.client(), state))
	}
	response.Config, err = encode(cty.ObjectVal(arguments), stateType)
	return response, err
}
