package acctest

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// watchedServer logs the provider's warnings on their way to Terraform, since terraform-plugin-testing discards them.
type watchedServer struct {
	tfprotov5.ProviderServer
	log *warningLog
}

func (s watchedServer) record(call, typeName string, diagnostics []*tfprotov5.Diagnostic) {
	for _, d := range diagnostics {
		if d.Severity == tfprotov5.DiagnosticSeverityWarning {
			s.log.record(call, 0, Diagnostic{Severity: "warning", Summary: d.Summary, Detail: d.Detail, Address: typeName})
		}
	}
}

func (s watchedServer) PrepareProviderConfig(ctx context.Context, request *tfprotov5.PrepareProviderConfigRequest) (*tfprotov5.PrepareProviderConfigResponse, error) {
	response, err := s.ProviderServer.PrepareProviderConfig(ctx, request)
	if err == nil {
		s.record("PrepareProviderConfig", "provider", response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) ConfigureProvider(ctx context.Context, request *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	response, err := s.ProviderServer.ConfigureProvider(ctx, request)
	if err == nil {
		s.record("ConfigureProvider", "provider", response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) ValidateResourceTypeConfig(ctx context.Context, request *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	response, err := s.ProviderServer.ValidateResourceTypeConfig(ctx, request)
	if err == nil {
		s.record("ValidateResourceTypeConfig", request.TypeName, response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) UpgradeResourceState(ctx context.Context, request *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	response, err := s.ProviderServer.UpgradeResourceState(ctx, request)
	if err == nil {
		s.record("UpgradeResourceState", request.TypeName, response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) ReadResource(ctx context.Context, request *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	response, err := s.ProviderServer.ReadResource(ctx, request)
	if err == nil {
		s.record("ReadResource", request.TypeName, response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) PlanResourceChange(ctx context.Context, request *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	response, err := s.ProviderServer.PlanResourceChange(ctx, request)
	if err == nil {
		s.record("PlanResourceChange", request.TypeName, response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) ApplyResourceChange(ctx context.Context, request *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	response, err := s.ProviderServer.ApplyResourceChange(ctx, request)
	if err == nil {
		s.record("ApplyResourceChange", request.TypeName, response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) ImportResourceState(ctx context.Context, request *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	response, err := s.ProviderServer.ImportResourceState(ctx, request)
	if err == nil {
		s.record("ImportResourceState", request.TypeName, response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) ValidateDataSourceConfig(ctx context.Context, request *tfprotov5.ValidateDataSourceConfigRequest) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	response, err := s.ProviderServer.ValidateDataSourceConfig(ctx, request)
	if err == nil {
		s.record("ValidateDataSourceConfig", request.TypeName, response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) ReadDataSource(ctx context.Context, request *tfprotov5.ReadDataSourceRequest) (*tfprotov5.ReadDataSourceResponse, error) {
	response, err := s.ProviderServer.ReadDataSource(ctx, request)
	if err == nil {
		s.record("ReadDataSource", request.TypeName, response.Diagnostics)
	}
	return response, err
}

func (s watchedServer) MoveResourceState(ctx context.Context, request *tfprotov5.MoveResourceStateRequest) (*tfprotov5.MoveResourceStateResponse, error) {
	response, err := s.ProviderServer.MoveResourceState(ctx, request)
	if err == nil {
		s.record("MoveResourceState", request.TargetTypeName, response.Diagnostics)
	}
	return response, err
}
