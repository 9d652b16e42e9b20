package protocol

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// applied carries an operation's data back out of SDKv2.
type applied struct {
	data      *schema.ResourceData
	remaining *cty.Value
}

type appliedKey struct{}

// RecordRemaining gives the state that a failed delete leaves. SDKv2 returns none, and Terraform then keeps the old one.
func RecordRemaining(ctx context.Context, state cty.Value) {
	if outcome, ok := ctx.Value(appliedKey{}).(*applied); ok {
		outcome.remaining = &state
	}
}

func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	s.applying.Store(true)
	private, err := decodePrivate(req.PlannedPrivate)
	if err != nil {
		return nil, err
	}
	req.PlannedIdentity = nil
	var outcome applied
	response, err := s.ProviderServer.ApplyResourceChange(context.WithValue(context.WithValue(ctx, privateKey{}, &private), appliedKey{}, &outcome), req)
	if err == nil && outcome.remaining != nil {
		response.Private = req.PlannedPrivate
		response.NewState, err = encode(*outcome.remaining, s.resources[req.TypeName].stateType())
	}
	if moduleKeepsOrder(req.ProviderMeta) {
		private.OrderedBy = anApply
	}
	if err == nil {
		response.Private, err = Private{WrittenAt: private.WrittenAt, Renamed: private.Renamed, Unanswered: private.Unanswered, OrderedBy: private.OrderedBy}.into(response.Private)
	}
	if err == nil {
		response.NewIdentity, err = s.resources[req.TypeName].identityIn(response.NewState)
	}
	if err != nil || len(response.Diagnostics) == 0 || outcome.data == nil || outcome.data.Id() == "" {
		return response, err
	}
	if response.NewState, err = restoreSets(response.NewState, outcome.data, s.resources[req.TypeName].stateType()); err != nil {
		return nil, fmt.Errorf("recording the state of %s: %w", req.TypeName, err)
	}
	return response, nil
}

// restoreSets puts back the sets that a troubled operation recorded. SDKv2 takes every set to have been applied as
// planned, even after d.Set or d.Partial.
func restoreSets(newState *tfprotov5.DynamicValue, data *schema.ResourceData, stateType cty.Type) (*tfprotov5.DynamicValue, error) {
	state, err := decode(newState, stateType)
	if err != nil || state.IsNull() {
		return newState, err
	}
	recorded, err := data.State().AttrsAsObjectValue(stateType)
	if err != nil {
		return nil, err
	}
	state, err = cty.Transform(state, func(path cty.Path, value cty.Value) (cty.Value, error) {
		if !value.Type().IsSetType() {
			return value, nil
		}
		if set, err := path.Apply(recorded); err == nil && (hasElements(set) || hasElements(value)) {
			if set.IsNull() {
				return cty.SetValEmpty(value.Type().ElementType()), nil
			}
			return set, nil
		}
		return value, nil
	})
	if err != nil {
		return nil, err
	}
	return encode(state, stateType)
}

func hasElements(set cty.Value) bool { return set.IsKnown() && !set.IsNull() && set.LengthInt() > 0 }
