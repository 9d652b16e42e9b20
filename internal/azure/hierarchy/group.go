package hierarchy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// ErrGroupMissing means that the group does not exist, and that more than a 403 says so.
var ErrGroupMissing = errors.New("the management group does not exist")

// Group is a management group with its direct children.
type Group struct {
	Node
	TenantID string
	Groups   []resourceid.ManagementGroup
}

type groupBody struct {
	Name       resourceid.ManagementGroup `json:"name"`
	Properties struct {
		TenantID    string `json:"tenantId"`
		DisplayName string `json:"displayName"`
		Details     struct {
			Parent reference `json:"parent"`
			Path   []struct {
				Name resourceid.ManagementGroup `json:"name"`
			} `json:"path"`
		} `json:"details"`
		Children []reference `json:"children"`
	} `json:"properties"`
}

// Group reads a group afresh. Azure answers 403 for a group that is missing, too new or forbidden: the first becomes
// ErrGroupMissing, the second is waited out, and only the third is returned as the 403.
func (c *Client) Group(ctx context.Context, name resourceid.ManagementGroup) (Group, error) {
	var group Group
	err := c.RetryAccessLag(ctx, name.ID(), func(ctx context.Context) (err error) {
		group, err = c.readGroup(ctx, name)
		if c.showsMissing(ctx, name, err) {
			return ErrGroupMissing
		}
		return err
	})
	return group, err
}

// DeniedForMissingGroup reports a 403 that Azure gave because the scope lies in a group that does not exist.
func (c *Client) DeniedForMissingGroup(ctx context.Context, scope resourceid.ID, refusal error) bool {
	group, inGroup := scope.ManagementGroup()
	if !inGroup || !azure.IsForbidden(refusal) {
		return false
	}
	_, err := c.Group(ctx, group)
	return errors.Is(err, ErrGroupMissing)
}

func (c *Client) showsMissing(ctx context.Context, name resourceid.ManagementGroup, readErr error) bool {
	return azure.IsMissingOrForbidden(readErr) && !c.Created(name) && c.isMissing(ctx, name)
}

// isMissing wants two witnesses: the name is free, and the tree does not list the group.
func (c *Client) isMissing(ctx context.Context, name resourceid.ManagementGroup) bool {
	if free, err := c.nameIsFree(ctx, name); err != nil || !free || !c.trustsNameCheck(ctx) {
		return false
	}
	listed, err := c.entityNamed(ctx, name.ID())
	return listed.ID == "" && (err == nil || azure.IsForbidden(err))
}

// trustsNameCheck tests whether the name check hides forbidden groups, which is not known, by asking it about the
// root. If it knows the root, then either it hides nothing or the caller may read everything.
func (c *Client) trustsNameCheck(ctx context.Context) bool {
	trusted, err := c.nameCheckSeesAll.Get(ctx, struct{}{}, func(ctx context.Context) (bool, error) {
		root, err := c.Root(ctx)
		if err != nil {
			return false, err
		}
		free, err := c.nameIsFree(ctx, root)
		return !free, err
	})
	return err == nil && trusted
}

func (c *Client) readGroup(ctx context.Context, name resourceid.ManagementGroup) (Group, error) {
	request := get(name.ID().EscapedPath())
	request.Query = url.Values{"$expand": {"children"}}
	body, err := azure.Call[groupBody](ctx, c.azure, request)
	if err != nil {
		return Group{}, err
	}
	group := Group{
		Node:     Node{ID: body.Name.ID(), DisplayName: body.Properties.DisplayName, Parent: groupIn(body.Properties.Details.Parent.ID)},
		TenantID: body.Properties.TenantID,
	}
	for _, child := range body.Properties.Children {
		if subscription, ok := subscriptionIn(child.ID); ok {
			group.Subscriptions = append(group.Subscriptions, subscription)
		} else {
			group.Groups = append(group.Groups, groupIn(child.ID))
		}
	}
	return group, nil
}

// ListedGroup looks for the group in the listing that refreshes share. The result can only confirm state.
func (c *Client) ListedGroup(ctx context.Context, name resourceid.ManagementGroup) (Node, bool) {
	return c.refresh.Listed(ctx, name.ID().Key(), c.wholeTree())
}

// NameIsTaken reports whether a group has the name, whoever may see it. It errs towards taken, since a create would
// take that group over.
func (c *Client) NameIsTaken(ctx context.Context, name resourceid.ManagementGroup) (bool, error) {
	if done, _ := c.changeOf(name.ID()); done.kind != untouched {
		return done.kind != deleted, nil
	}
	_, err := c.readGroup(ctx, name)
	if !azure.IsMissingOrForbidden(err) {
		return err == nil, err
	}
	free, err := c.nameIsFree(ctx, name)
	if azure.IsForbidden(err) {
		return false, nil // A caller that can neither read the group nor ask about it cannot overwrite it either.
	}
	return !free, err
}

func (c *Client) nameIsFree(ctx context.Context, name resourceid.ManagementGroup) (bool, error) {
	question, err := json.Marshal(map[string]string{"name": string(name), "type": "Microsoft.Management/managementGroups"})
	if err != nil {
		return false, err
	}
	answer, err := azure.Call[struct {
		Free    bool   `json:"nameAvailable"`
		Reason  string `json:"reason"`
		Message string `json:"message"`
	}](ctx, c.azure, azure.Request{Method: http.MethodPost, Path: service + "/checkNameAvailability", APIVersion: apiVersion, Body: question})
	if answer.Reason == "Invalid" {
		return false, fmt.Errorf("the name %q is not valid: %s", name, answer.Message)
	}
	return answer.Free, err
}
