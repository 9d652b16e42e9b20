// Package provider assembles the provider: its block, the table of services, and the mux of the two plugin libraries.
package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// Address is the provider's source address.
const Address = "terraform.local/azscope/azscope"

func init() {
	schema.DescriptionKind = schema.StringMarkdown
}

// NewServer builds the provider. getenv supplies the ARM_* variables, so that tests in one process can differ in them.
func NewServer(ctx context.Context, version string, getenv func(string) string) (tfprotov5.ProviderServer, error) {
	served := resources()
	sdk := newSDKProvider(served, version, getenv)
	mux, err := tf5muxserver.NewMuxServer(ctx,
		sdk.GRPCProvider,
		func() tfprotov5.ProviderServer { return newFrameworkServer(version) },
	)
	if err != nil {
		return nil, fmt.Errorf("muxing the SDKv2 and framework servers: %w", err)
	}
	return protocol.Wrap(mux.ProviderServer(), served, func() *azure.Client {
		client, _ := sdk.Meta().(*azure.Client)
		return client
	}), nil
}

func newSDKProvider(served map[string]protocol.Resource, version string, getenv func(string) string) *schema.Provider {
	sdk := &schema.Provider{Schema: blockSchema(), ProviderMetaSchema: protocol.ModuleSchema(), ResourcesMap: map[string]*schema.Resource{}, DataSourcesMap: dataSources()}
	for name, resource := range served {
		sdk.ResourcesMap[name] = resource.Resource
	}
	for _, source := range sdk.DataSourcesMap {
		protocol.KeepArguments(source)
		protocol.ObeyReadTimeout(source)
	}
	sdk.ConfigureContextFunc = func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
		product := fmt.Sprintf("Terraform/%s terraform-provider-azscope/%s", sdk.TerraformVersion, version)
		config, diags := readBlock(d.GetRawConfig(), getenv, product)
		return azure.NewClient(config), diags
	}
	return sdk
}
