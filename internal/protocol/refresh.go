package protocol

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
)

// Refreshed is the outcome of reading a resource's object.
type Refreshed struct {
	// Save passes the new state to SDKv2. It is nil if state stays as it is.
	Save        func(*schema.ResourceData) error
	Diagnostics diag.Diagnostics
}

type refreshedKey struct{}

// SaveRefreshed is the ReadContext of every resource, whose Refresh has already done the reading.
func SaveRefreshed(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	refreshed, _ := ctx.Value(refreshedKey{}).(Refreshed)
	if refreshed.Save == nil {
		return refreshed.Diagnostics
	}
	return append(refreshed.Diagnostics, diag.FromErr(refreshed.Save(d))...)
}

// ReadResource leaves SDKv2 out when there is nothing to save or report, since its copies of state cost more than the read.
func (s *server) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	s.refreshed.Store(true)
	resource, served := s.resources[req.TypeName]
	if !served {
		return s.ProviderServer.ReadResource(ctx, req)
	}
	private, err := decodePrivate(req.Private)
	if err != nil {
		return nil, err
	}
	state, err := decode(req.CurrentState, resource.stateType())
	if err != nil {
		return nil, fmt.Errorf("reading the state of %s: %w", req.TypeName, err)
	}
	if !hasID(state) {
		return s.ProviderServer.ReadResource(ctx, req)
	}
	if private.OrderedBy == "" && moduleKeepsOrder(req.ProviderMeta) {
		private.OrderedBy = idOfRun(s.client())
	}
	wasUnanswered := private.Unanswered
	refreshed := s.refresh(context.WithValue(ctx, privateKey{}, &private), resource, state)

	response := &tfprotov5.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private}
	if followsImport := bytes.Contains(req.Private, []byte(terraform.ImportBeforeReadMetaKey)); followsImport || refreshed.Save != nil || len(refreshed.Diagnostics) > 0 {
		req.CurrentIdentity = nil
		if response, err = s.ProviderServer.ReadResource(context.WithValue(ctx, refreshedKey{}, refreshed), req); err == nil {
			state, err = decode(response.NewState, resource.stateType())
		}
	}
	if err == nil && (private.Import != "" || private.Renamed.Key != "" || private.OrderedBy != "" || wasUnanswered) {
		response.Private, err = private.into(response.Private)
	}
	if err == nil {
		response.NewIdentity, err = resource.identityOf(state)
	}
	return response, err
}

func (s *server) refresh(ctx context.Context, resource servedResource, state cty.Value) Refreshed {
	ctx, cancel, err := withReadTimeout(ctx, resource.Resource.Resource, state)
	if err != nil {
		return Refreshed{Diagnostics: diag.FromErr(err)}
	}
	defer cancel()
	end := s.client().BeginOperation()
	refreshed := resource.Refresh(ctx, s.client(), state)
	end(refreshed.Diagnostics.HasError())
	return refreshed
}

// withReadTimeout goes by the timeouts block in values, or else by the default.
func withReadTimeout(ctx context.Context, resource *schema.Resource, values cty.Value) (context.Context, context.CancelFunc, error) {
	limit := *resource.Timeouts.Read
	if configured, err := cty.GetAttrPath("timeouts").GetAttr("read").Apply(values); err == nil && !configured.IsNull() {
		if limit, err = time.ParseDuration(configured.AsString()); err != nil {
			return nil, nil, fmt.Errorf("reading timeouts.read: %w", err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	return ctx, cancel, nil
}
