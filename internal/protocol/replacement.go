package protocol

import (
	"context"
	"encoding/json"
	"fmt"
)

// Terraform hands the private state that a create planned to the delete half of the same replacement, and SDKv2 does
// not save the key, so a real destroy never sees it.
const replacementKey = "azscope_replacement"

type replacementNote struct{}

// Replacement tells a delete whether its object is about to be created again, and returns the note that the create's
// plan left with MarkReplacement.
func Replacement(ctx context.Context) (note string, replacing bool) {
	note, replacing = ctx.Value(replacementNote{}).(string)
	return note, replacing
}

func addReplacementMark(private []byte, note string) ([]byte, error) {
	fields, err := privateFields(private)
	if err != nil {
		return nil, err
	}
	if fields[replacementKey], err = json.Marshal(note); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

func withReplacementMark(ctx context.Context, private []byte) (context.Context, error) {
	fields, err := privateFields(private)
	if err != nil || fields[replacementKey] == nil {
		return ctx, err
	}
	var note string
	err = json.Unmarshal(fields[replacementKey], &note)
	return context.WithValue(ctx, replacementNote{}, note), err
}

func privateFields(private []byte) (map[string]json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if len(private) > 0 {
		if err := json.Unmarshal(private, &fields); err != nil {
			return nil, fmt.Errorf("reading private state: %w", err)
		}
	}
	if fields == nil {
		fields = map[string]json.RawMessage{}
	}
	return fields, nil
}
