package protocol

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

// Private is what the provider keeps in a resource's private state, beside SDKv2's own keys.
type Private struct {
	// WrittenAt is when the object was last written, or the zero time if that is not known.
	WrittenAt time.Time `json:"azscope_written_at,omitzero"`
	// Import is set by a resource whose import may take more than its configuration lists, until its first write.
	Import Import `json:"azscope_import,omitempty"`
	// Renamed is set by a refresh that finds a new name for something that the configuration may give by name.
	Renamed Renamed `json:"azscope_renamed,omitzero"`
	// Unanswered is set from an update whose create got no response until a read finds the object.
	Unanswered bool `json:"azscope_unanswered,omitempty"`
	// OrderedBy is the first run that saw the resource in a module that keeps order: see OrderIsInState.
	OrderedBy string `json:"azscope_ordered_by,omitempty"`

	// The marks pass from a plan to a delete, and are never stored. Terraform hands a delete the private state that its
	// destroy planned or, in a replacement, that the create planned. An update gets none from its plan.

	// Replacement is the key of the object that the create half of a replacement will make.
	Replacement *string `json:"azscope_replacement,omitempty"`
	// HandOvers are the keys of the IDs of objects that another resource in the plan is configured to have.
	HandOvers []string `json:"azscope_hand_overs,omitempty"`
	// PriorSeen is set if the provider planned a replacement, and so checked what it deletes. A taint or -replace does not.
	PriorSeen bool `json:"azscope_prior_seen,omitempty"`
	// RoleEntered is set by a plan that has said which role it gives, so that the create half of its replacement does not.
	RoleEntered bool `json:"azscope_role_entered,omitempty"`
	// Destination is where an update's plan said that what it gives up would go, in case -replace deletes it instead.
	Destination *string `json:"azscope_destination,omitempty"`
	// DestroyPlannedBy is the run that planned the destroy, if that run may be an apply: see IsDeposed.
	DestroyPlannedBy string `json:"azscope_destroy_planned_by,omitempty"`
}

// IsDeposed reports the delete of an object that create_before_destroy has replaced. Terraform plans that one again
// during apply, from state, so the marks of the plan that the user read are lost.
func (p Private) IsDeposed(client *azure.Client) bool { return p.DestroyPlannedBy == idOfRun(client) }

// Renamed holds the present and former names of the object that has a key.
type Renamed struct {
	Key    string   `json:"key"`
	Name   string   `json:"name"`
	Former []string `json:"former"`
}

// Import says when a resource was imported.
type Import string

// A plan that sees ImportedNow has the import block. A refresh in any later run makes it ImportedEarlier.
const (
	ImportedNow     Import = "now"
	ImportedEarlier Import = "earlier"
)

type privateKey struct{}

// PrivateState returns that of the resource that is being read or applied. An operation may change it.
func PrivateState(ctx context.Context) *Private {
	if private, ok := ctx.Value(privateKey{}).(*Private); ok {
		return private
	}
	return &Private{}
}

func decodePrivate(encoded []byte) (private Private, err error) {
	if len(encoded) > 0 {
		if err := json.Unmarshal(encoded, &private); err != nil {
			return private, fmt.Errorf("reading private state: %w", err)
		}
	}
	return private, nil
}

// into returns SDKv2's private state with this in place of the provider's earlier keys.
func (p Private) into(encoded []byte) ([]byte, error) {
	var keys map[string]json.RawMessage
	if len(encoded) > 0 {
		if err := json.Unmarshal(encoded, &keys); err != nil {
			return nil, fmt.Errorf("reading private state: %w", err)
		}
	}
	before := len(keys)
	maps.DeleteFunc(keys, func(key string, _ json.RawMessage) bool { return strings.HasPrefix(key, "azscope_") })
	if len(keys) == before && reflect.ValueOf(p).IsZero() {
		return encoded, nil
	}
	own, err := json.Marshal(p)
	if err == nil {
		err = json.Unmarshal(own, &keys)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(keys)
}
