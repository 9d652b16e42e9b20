package protocol

import (
	"context"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
)

// ValidateResourceTypeConfig calls SDKv2's server only to report a fault, since that converts the schema for every call.
func (s *server) ValidateResourceTypeConfig(ctx context.Context, req *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	if resource, served := s.resources[req.TypeName]; served {
		if config, err := decode(req.Config, resource.stateType()); err == nil && resource.isFaultless(ctx, config) {
			return &tfprotov5.ValidateResourceTypeConfigResponse{}, nil
		}
	}
	return s.ProviderServer.ValidateResourceTypeConfig(ctx, req)
}

// validator reports whether a configuration draws neither an error nor a warning.
func (r Resource) validator() func(context.Context, cty.Value) bool {
	block := sync.OnceValue(r.CoreConfigSchema)
	return func(ctx context.Context, config cty.Value) bool {
		for _, validate := range r.ValidateRawResourceConfigFuncs {
			var response schema.ValidateResourceConfigFuncResponse
			if validate(ctx, schema.ValidateResourceConfigFuncRequest{RawConfig: config}, &response); len(response.Diagnostics) > 0 {
				return false
			}
		}
		return len(r.Validate(terraform.NewResourceConfigShimmed(config, block()))) == 0
	}
}
