package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/azscope/terraform-provider-azscope/internal/services/archetypes"
)

// frameworkProvider holds what SDKv2 cannot express. None of it needs Azure or the provider block.
type frameworkProvider struct {
	version string
}

func (p frameworkProvider) Metadata(_ context.Context, _ framework.MetadataRequest, resp *framework.MetadataResponse) {
	resp.TypeName, resp.Version = "azscope", p.version
}

func (frameworkProvider) Schema(context.Context, framework.SchemaRequest, *framework.SchemaResponse) {
}

func (frameworkProvider) Configure(context.Context, framework.ConfigureRequest, *framework.ConfigureResponse) {
}

func (frameworkProvider) Resources(context.Context) []func() resource.Resource { return nil }

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource {
	return frameworkDataSources()
}

func (frameworkProvider) Functions(context.Context) []func() function.Function { return functions() }

// frameworkServer leaves the provider block to SDKv2, since the mux wants equal provider schemas or just one.
type frameworkServer struct {
	tfprotov5.ProviderServer
}

func newFrameworkServer(version string) tfprotov5.ProviderServer {
	return frameworkServer{providerserver.NewProtocol5(frameworkProvider{version})()}
}

func (s frameworkServer) GetProviderSchema(ctx context.Context, req *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	response, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if response != nil {
		response.Provider = nil
	}
	return response, err
}

func (frameworkServer) PrepareProviderConfig(context.Context, *tfprotov5.PrepareProviderConfigRequest) (*tfprotov5.PrepareProviderConfigResponse, error) {
	return &tfprotov5.PrepareProviderConfigResponse{}, nil
}

func (frameworkServer) ConfigureProvider(context.Context, *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	return &tfprotov5.ConfigureProviderResponse{}, nil
}

func (s frameworkServer) ReadDataSource(ctx context.Context, req *tfprotov5.ReadDataSourceRequest) (*tfprotov5.ReadDataSourceResponse, error) {
	return archetypes.ReadDataSource(ctx, s.ProviderServer, req)
}
