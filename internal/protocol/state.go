package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// StateConverter rewrites stored state, in place, into its resource's current shape. It runs on every load, also of
// state that it has converted before, because an alias shares its schema version with azurerm. Attributes that the
// schema lacks are dropped afterwards, and missing ones become null.
type StateConverter func(state *StoredState) error

// StoredState is one instance as a state file holds it.
type StoredState struct {
	// TypeName and Version are what it was written as: the resource's own type, or one of its MovesFrom.
	TypeName   string
	Version    int64
	Attributes map[string]json.RawMessage
}

// String returns a string attribute, or "" when it is absent, null or of another type.
func (s *StoredState) String(name string) string {
	var value string
	if json.Unmarshal(s.Attributes[name], &value) != nil {
		return ""
	}
	return value
}

// SetString sets a string attribute.
func (s *StoredState) SetString(name, value string) {
	s.Attributes[name], _ = json.Marshal(value) // A string always encodes.
}

// DefaultToEmpty makes a list or set that is absent or null an empty one.
func (s *StoredState) DefaultToEmpty(name string) {
	if stored := string(s.Attributes[name]); stored == "" || stored == "null" {
		s.Attributes[name] = json.RawMessage("[]")
	}
}

func (s *server) UpgradeResourceState(ctx context.Context, req *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	if s.resources[req.TypeName].Convert == nil {
		return s.ProviderServer.UpgradeResourceState(ctx, req)
	}
	return s.convert(ctx, req.TypeName, req.TypeName, req.Version, req.RawState)
}

func (s *server) MoveResourceState(ctx context.Context, req *tfprotov5.MoveResourceStateRequest) (*tfprotov5.MoveResourceStateResponse, error) {
	converted, err := s.convert(ctx, req.TargetTypeName, req.SourceTypeName, req.SourceSchemaVersion, req.SourceState)
	if err != nil {
		return nil, err
	}
	identity, err := s.resources[req.TargetTypeName].identityIn(converted.UpgradedState)
	return &tfprotov5.MoveResourceStateResponse{
		TargetState:    converted.UpgradedState,
		TargetIdentity: identity,
		TargetPrivate:  req.SourcePrivate,
		Diagnostics:    converted.Diagnostics,
	}, err
}

func (s *server) convert(ctx context.Context, target, source string, version int64, raw *tfprotov5.RawState) (*tfprotov5.UpgradeResourceStateResponse, error) {
	resource := s.resources[target]
	state := &StoredState{TypeName: source, Version: version}
	if problem := resource.convert(target, state, raw); problem != nil {
		summary := fmt.Sprintf("Cannot read the state of %s as %s", source, target)
		return &tfprotov5.UpgradeResourceStateResponse{Diagnostics: []*tfprotov5.Diagnostic{failure(summary, problem.Error())}}, nil
	}
	if value, fits := state.as(resource.stateType()); fits {
		encoded, err := encode(value, resource.stateType())
		return &tfprotov5.UpgradeResourceStateResponse{UpgradedState: encoded}, err
	}
	converted, err := json.Marshal(state.Attributes)
	if err != nil {
		return nil, fmt.Errorf("converting the state of %s: %w", source, err)
	}
	return s.ProviderServer.UpgradeResourceState(ctx, &tfprotov5.UpgradeResourceStateRequest{
		TypeName: target,
		Version:  int64(resource.SchemaVersion),
		RawState: &tfprotov5.RawState{JSON: converted},
	})
}

func (r Resource) convert(target string, state *StoredState, raw *tfprotov5.RawState) error {
	newest, known := r.MovesFrom[state.TypeName]
	if state.TypeName == target {
		newest, known = int64(r.SchemaVersion), true
	}
	switch {
	case !known && len(r.MovesFrom) == 0:
		return fmt.Errorf("a moved block cannot turn another type into %s. Remove the old resource from state and import it", target)
	case !known:
		return fmt.Errorf("%s takes over these types only: %s", target, strings.Join(slices.Sorted(maps.Keys(r.MovesFrom)), ", "))
	case state.Version > newest:
		return fmt.Errorf("it has schema version %d, and the newest that this release knows is %d. Upgrade azscope, or remove the resource from state and import it", state.Version, newest)
	case raw == nil || json.Unmarshal(raw.JSON, &state.Attributes) != nil || state.Attributes == nil:
		return errors.New("it is not a JSON object. State from Terraform 0.11 needs one apply with azurerm first")
	}
	return r.Convert(state)
}

// as reads state that already has the resource's shape, as nearly all has. SDKv2, which takes four times as long, is
// left the rest: it drops what a block has too much, and makes a missing list of blocks an empty one.
func (s *StoredState) as(stateType cty.Type) (_ cty.Value, fits bool) {
	values := make(map[string]cty.Value, len(stateType.AttributeTypes()))
	for name, attributeType := range stateType.AttributeTypes() {
		value, err := cty.NullVal(attributeType), error(nil)
		if stored := s.Attributes[name]; len(stored) > 0 && string(stored) != "null" {
			value, err = ctyjson.Unmarshal(stored, attributeType)
		}
		if err != nil || contains(value, isMissingBlocks) {
			return cty.NilVal, false
		}
		values[name] = value
	}
	return cty.ObjectVal(values), true
}

func isMissingBlocks(value cty.Value) bool {
	return value.IsNull() && value.Type().IsCollectionType() && value.Type().ElementType().IsObjectType()
}
