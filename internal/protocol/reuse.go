package protocol

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// reusable notices that Terraform has begun another plan with a provider that it has not configured again, and
// configures it. terraform test does that with a provider block in a test file. The teardown would otherwise take each
// object to be one that this run has written or means to keep, and delete nothing.
//
// It goes only by objects that this process wrote, which it knows by the time in their private state. No other command
// reads or plans such an object.
type reusable struct {
	*server

	mu      sync.Mutex
	config  *tfprotov5.ConfigureProviderRequest
	written map[int64]progress
}

// progress is how far the present run has got with an object.
type progress int

const (
	untouched progress = iota
	refreshed
	// kept is planned or applied, and not as a delete or a replacement.
	kept
)

func (r *reusable) ConfigureProvider(ctx context.Context, req *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.config, r.written = req, map[int64]progress{}
	return r.server.ConfigureProvider(ctx, req)
}

func (r *reusable) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	if err := r.restartIf(ctx, req.Private, refreshed); err != nil {
		return nil, err
	}
	r.advance(req.Private, refreshed)
	return r.server.ReadResource(ctx, req)
}

func (r *reusable) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	if isNull(req.ProposedNewState) {
		if err := r.restartIf(ctx, req.PriorPrivate, kept); err != nil {
			return nil, err
		}
	}
	response, err := r.server.PlanResourceChange(ctx, req)
	if err == nil && !isNull(req.PriorState) && !isNull(req.ProposedNewState) && len(response.RequiresReplace) == 0 {
		r.advance(req.PriorPrivate, kept)
	}
	return response, err
}

func (r *reusable) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	response, err := r.server.ApplyResourceChange(ctx, req)
	if err == nil && stampIn(response.Private) != 0 && stampIn(response.Private) != stampIn(req.PlannedPrivate) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.written[stampIn(response.Private)] = kept
	}
	return response, err
}

// restartIf begins a new run if the present one has already got that far with the object.
func (r *reusable) restartIf(ctx context.Context, private []byte, reached progress) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.written) == 0 || r.written[stampIn(private)] < reached {
		return nil
	}
	for stamp := range r.written {
		r.written[stamp] = untouched
	}
	_, err := r.server.ConfigureProvider(ctx, r.config) // Terraform has seen its diagnostics.
	r.restarted.Store(true)
	return err
}

func (r *reusable) advance(private []byte, to progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.written) == 0 {
		return
	}
	if _, isOurs := r.written[stampIn(private)]; isOurs {
		r.written[stampIn(private)] = to
	}
}

// stampIn is zero for an object whose time of writing is not known.
func stampIn(encoded []byte) int64 {
	private, err := decodePrivate(encoded)
	if err != nil || private.WrittenAt.IsZero() {
		return 0
	}
	return private.WrittenAt.UnixNano()
}

func isNull(value *tfprotov5.DynamicValue) bool {
	if value == nil {
		return true
	}
	null, _ := value.IsNull() // The call itself reports a value that cannot be read.
	return null
}
