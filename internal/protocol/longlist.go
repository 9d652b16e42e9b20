package protocol

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type wholeStateKey struct{}

// RawState is d.GetRawState for the read of a resource that may have a LongList.
func RawState(ctx context.Context, d *schema.ResourceData) cty.Value {
	if whole, ok := ctx.Value(wholeStateKey{}).(cty.Value); ok {
		return whole
	}
	return d.GetRawState()
}

func (s *server) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	resource := s.resources[req.TypeName]
	if resource.LongList == "" {
		return s.ProviderServer.ReadResource(ctx, req)
	}
	whole, err := decode(req.CurrentState, resource.stateType())
	shown := *req
	if err == nil {
		shown.CurrentState, err = resource.shorten(whole, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the state of %s: %w", req.TypeName, err)
	}

	response, err := s.ProviderServer.ReadResource(context.WithValue(ctx, wholeStateKey{}, whole), &shown)
	if err != nil {
		return nil, err
	}
	state, err := decode(response.NewState, resource.stateType())
	if err == nil && !state.IsNull() && !hasMembers(state.GetAttr(resource.LongList)) {
		response.NewState, err = resource.withLongList(state, whole.GetAttr(resource.LongList))
	}
	return response, err
}

// shownForPlan leaves one block to be added. Seeing no change at all, SDKv2 would not plan the configured timeouts.
func (r servedResource) shownForPlan(req *tfprotov5.PlanResourceChangeRequest, prior, config cty.Value) (*tfprotov5.PlanResourceChangeRequest, error) {
	if r.LongList == "" {
		return req, nil
	}
	proposed, proposedErr := decode(req.ProposedNewState, r.stateType())
	shown, problems := *req, make([]error, 3)
	shown.PriorState, problems[0] = r.shorten(prior, 0)
	shown.Config, problems[1] = r.shorten(config, 1)
	shown.ProposedNewState, problems[2] = r.shorten(proposed, 1)
	return &shown, errors.Join(append(problems, proposedErr)...)
}

// shorten encodes an object with at most that many blocks in its long list.
func (r servedResource) shorten(object cty.Value, blocks int) (*tfprotov5.DynamicValue, error) {
	if object.IsNull() || !hasMembers(object.GetAttr(r.LongList)) {
		return encode(object, r.stateType())
	}
	list := object.GetAttr(r.LongList)
	if blocks == 0 {
		return r.withLongList(object, cty.ListValEmpty(list.Type().ElementType()))
	}
	return r.withLongList(object, cty.ListVal(list.AsValueSlice()[:min(blocks, list.LengthInt())]))
}

func (r servedResource) withLongList(object, list cty.Value) (*tfprotov5.DynamicValue, error) {
	attributes := object.AsValueMap()
	attributes[r.LongList] = list
	return encode(cty.ObjectVal(attributes), r.stateType())
}

func encode(value cty.Value, stateType cty.Type) (*tfprotov5.DynamicValue, error) {
	encoded, err := msgpack.Marshal(value, stateType)
	return &tfprotov5.DynamicValue{MsgPack: encoded}, err
}
