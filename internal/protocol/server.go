// Package protocol wraps the muxed server to give SDKv2 resources what that library cannot: state conversion for
// moved blocks and aliases, a hook on every plan, private state of their own, identities that follow their id, and
// list resources. It answers without SDKv2's server where nothing changes, since that server costs more than the work.
package protocol

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

// Resource is an SDKv2 resource and its optional additions.
type Resource struct {
	*schema.Resource

	// MovesFrom gives each type that a moved block may name, and its newest schema version that Convert knows.
	MovesFrom map[string]int64
	Convert   StateConverter
	Plan      PlanHook
	// Refresh reads the object, in place of ReadContext.
	Refresh func(ctx context.Context, client *azure.Client, state cty.Value) Refreshed

	// HasIdentity makes the id its resource identity, which a List needs.
	HasIdentity bool
	List        *List
	// Generate gives the arguments of generated configuration that are not to be as in state. Null leaves one out.
	Generate func(ctx context.Context, client *azure.Client, state cty.Value) map[string]cty.Value
}

// Operation adapts a create, update or delete, or a data source's read, to SDKv2, which passes the client untyped.
func Operation(run func(context.Context, *schema.ResourceData, *azure.Client) diag.Diagnostics) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		if outcome, ok := ctx.Value(appliedKey{}).(*applied); ok {
			outcome.data = d
		}
		client, _ := meta.(*azure.Client)
		end := client.BeginOperation()
		diags := run(ctx, d, client)
		end(diags.HasError())
		return diags
	}
}

// Importer adapts a function that turns the import ID in d.Id() into enough state for a read.
func Importer(run func(context.Context, *schema.ResourceData, *azure.Client) error) *schema.ResourceImporter {
	return &schema.ResourceImporter{
		StateContext: func(ctx context.Context, d *schema.ResourceData, meta any) ([]*schema.ResourceData, error) {
			client, _ := meta.(*azure.Client)
			return []*schema.ResourceData{d}, run(ctx, d, client)
		},
	}
}

type server struct {
	tfprotov5.ProviderServer

	resources map[string]servedResource
	client    func() *azure.Client
	// applying is set by the first write of a run. Nothing else tells the plan that Terraform repeats during apply
	// from the one that the user reads.
	applying atomic.Bool
	// refreshed is set by the first refresh, which Terraform never runs during apply.
	refreshed atomic.Bool
	// restarted is set if reusable began the run, which then begins with a plan even if nothing is refreshed.
	restarted atomic.Bool
}

type servedResource struct {
	Resource
	stateType   func() cty.Type
	isFaultless func(ctx context.Context, config cty.Value) bool
}

// Wrap serves the resources' additions around inner. client returns the configured provider's client.
func Wrap(inner tfprotov5.ProviderServer, resources map[string]Resource, client func() *azure.Client) tfprotov5.ProviderServer {
	served := make(map[string]servedResource, len(resources))
	for name, resource := range resources {
		served[name] = servedResource{resource, sync.OnceValue(func() cty.Type { return resource.CoreConfigSchema().ImpliedType() }), resource.validator()}
	}
	return &reusable{server: &server{ProviderServer: inner, resources: served, client: client}, written: map[int64]progress{}}
}

func (s *server) ConfigureProvider(ctx context.Context, req *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	s.applying.Store(false)
	s.refreshed.Store(false)
	s.restarted.Store(false)
	return s.ProviderServer.ConfigureProvider(ctx, req)
}

func failure(summary, detail string) *tfprotov5.Diagnostic {
	return &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityError, Summary: summary, Detail: detail}
}

func isError(d *tfprotov5.Diagnostic) bool { return d.Severity == tfprotov5.DiagnosticSeverityError }
