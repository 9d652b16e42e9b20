package hierarchy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// GroupSettings are what a write can set. An empty field is left to Azure on create, and as it is on update.
type GroupSettings struct {
	DisplayName string
	Parent      resourceid.ManagementGroup
}

func (s GroupSettings) parentID() string {
	if s.Parent == "" {
		return ""
	}
	return s.Parent.ID().String()
}

// CreateGroup writes a group and follows the operation. The PUT takes over an existing name in silence, so check the
// name first. accepted is true if the group may exist, even when there is an error.
func (c *Client) CreateGroup(ctx context.Context, name resourceid.ManagementGroup, settings GroupSettings) (accepted bool, err error) {
	var body struct {
		Name       resourceid.ManagementGroup `json:"name"`
		Properties struct {
			DisplayName string `json:"displayName,omitempty"`
			Details     struct {
				Parent reference `json:"parent,omitzero"`
			} `json:"details,omitzero"`
		} `json:"properties"`
	}
	body.Name, body.Properties.DisplayName, body.Properties.Details.Parent.ID = name, settings.DisplayName, settings.parentID()
	encoded, err := json.Marshal(body)
	if err != nil {
		return false, err
	}
	response, err := c.writeGroup(ctx, http.MethodPut, name, encoded, settings.Parent)
	if err != nil {
		return azure.InDoubt(err), err
	}
	c.note(name.ID(), change{kind: created})
	err = c.follow(ctx, name, "created", response)
	return !errors.Is(err, azure.ErrOperationFailed), err
}

// UpdateGroup renames a group, re-parents it, or both.
func (c *Client) UpdateGroup(ctx context.Context, name resourceid.ManagementGroup, settings GroupSettings) error {
	encoded, err := json.Marshal(struct {
		DisplayName string `json:"displayName,omitempty"`
		Parent      string `json:"parentGroupId,omitempty"`
	}{settings.DisplayName, settings.parentID()})
	if err != nil {
		return err
	}
	if _, err := c.writeGroup(ctx, http.MethodPatch, name, encoded, settings.Parent); err != nil {
		return err
	}
	if settings.Parent != "" {
		c.note(name.ID(), change{kind: moved, parent: settings.Parent})
	}
	return nil
}

// AwaitGroup waits until a read shows the settings that were written.
func (c *Client) AwaitGroup(ctx context.Context, name resourceid.ManagementGroup, settings GroupSettings) (Group, error) {
	var group Group
	err := azure.WaitUpTo(ctx, readLag, fmt.Sprintf("management group %s to read back", name), func(ctx context.Context) (err error) {
		group, err = c.Group(ctx, name)
		switch {
		case azure.IsNotFound(err):
			return azure.NotYet(err)
		case err != nil:
			return err
		case settings.DisplayName != "" && group.DisplayName != settings.DisplayName, settings.Parent != "" && !group.Parent.Equal(settings.Parent):
			return azure.NotYet(fmt.Errorf("it is shown as %q under %s", group.DisplayName, group.Parent))
		}
		return nil
	})
	return group, err
}

// DeleteGroup deletes an empty group and follows the operation.
func (c *Client) DeleteGroup(ctx context.Context, name resourceid.ManagementGroup) error {
	response, err := c.writeGroup(ctx, http.MethodDelete, name, nil, "")
	if err == nil {
		err = c.follow(ctx, name, "deleted", response)
	}
	if azure.InDoubt(err) && azure.IsMissingOrForbidden(err) {
		// The attempt whose answer was lost may have deleted it, in which case reads are about to say so.
		refusal := err
		err = azure.WaitUpTo(ctx, readLag, fmt.Sprintf("management group %s to be gone", name), func(ctx context.Context) error {
			if c.isMissing(ctx, name) {
				return nil
			}
			return azure.NotYet(refusal)
		})
	}
	if err != nil && !c.isMissing(ctx, name) {
		return err
	}
	c.note(name.ID(), change{kind: deleted})
	return nil
}

func (c *Client) writeGroup(ctx context.Context, method string, name resourceid.ManagementGroup, body json.RawMessage, parent resourceid.ManagementGroup) (*azure.Response, error) {
	scopes := []resourceid.ID{name.ID()}
	if parent != "" {
		scopes = append(scopes, parent.ID())
	}
	accessLags := c.accessLagging(lacksGroupRights, scopes...)
	lagging := func(err error) bool {
		if method == http.MethodPut && azure.InDoubt(err) && lacksGroupRights(err) {
			c.note(name.ID(), change{kind: inDoubt}) // An earlier attempt may have made the group, and access to it lags.
		}
		// A delete is refused in the same words when the group is already gone.
		return (CauseOf(err) == ConcurrentMove || accessLags(err)) && (method != http.MethodDelete || !c.isMissing(ctx, name))
	}
	var response *azure.Response
	err := c.azure.RetryLag(ctx, accessLag, fmt.Sprintf("access to management group %s", name), lagging, func(ctx context.Context) (err error) {
		response, err = c.azure.Do(ctx, azure.Request{Method: method, Path: name.ID().EscapedPath(), APIVersion: apiVersion, Body: body, Fresh: true})
		return err
	})
	return response, err
}

func (c *Client) follow(ctx context.Context, name resourceid.ManagementGroup, outcome string, accepted *azure.Response) error {
	return c.RetryAccessLag(ctx, name.ID(), func(ctx context.Context) error {
		return c.azure.Follow(ctx, fmt.Sprintf("management group %s to be %s", name, outcome), accepted)
	})
}
