package hierarchy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/managementgroups"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func (c *Client) putGroup(ctx context.Context, want Group, current *Group) (Group, error) {
	root, err := c.Root(ctx)
	if err != nil {
		return want, err
	}
	want.TenantID = string(root)
	if current != nil {
		return c.patchGroup(ctx, want, *current)
	}
	// Without a parent Azure would choose the default group, where azurerm chooses the root.
	want.DisplayName, want.Parent, want.Subscriptions = cmp.Or(want.DisplayName, string(want.Name)), cmp.Or(want.Parent, root), nil
	return want, c.createGroup(ctx, want)
}

func (c *Client) createGroup(ctx context.Context, want Group) error {
	accepted, err := c.writeGroup(ctx, want, func(err error) bool {
		if azure.InDoubt(err) && lacksGroupRights(err) {
			c.azure.RecordWrite(want.ID(), azure.Unanswered) // An earlier attempt may have made the group, and access to it lags.
		}
		return true
	}, func(ctx context.Context) (*azure.Response, error) {
		answer, err := c.groupAPI.CreateOrUpdate(azure.ForSDK(ctx), sdkGroupID(want.Name), managementgroups.CreateManagementGroupRequest{
			Name: new(string(want.Name)),
			Properties: &managementgroups.CreateManagementGroupProperties{
				DisplayName: &want.DisplayName,
				Details:     &managementgroups.CreateManagementGroupDetails{Parent: &managementgroups.CreateParentGroupInfo{Id: new(want.Parent.ID().String())}},
			},
		}, managementgroups.CreateOrUpdateOperationOptions{})
		return azure.Accepted(answer.HttpResponse, err)
	})
	if err != nil {
		return err
	}
	c.azure.RecordWrite(want.ID(), azure.Created) // Access to the operation lags as access to the group does.
	switch err = c.follow(ctx, want.Name, "created", accepted); {
	case errors.Is(err, azure.ErrOperationFailed):
		c.azure.RecordWrite(want.ID(), azure.NotWritten)
	case err != nil:
		return azure.Doubtful(err)
	}
	return err
}

// patchGroup sends only what differs, because naming a parent takes more rights than a new display name.
func (c *Client) patchGroup(ctx context.Context, want, current Group) (Group, error) {
	var patch managementgroups.PatchManagementGroupRequest
	if want.DisplayName != "" && want.DisplayName != current.DisplayName {
		patch.DisplayName, current.DisplayName = &want.DisplayName, want.DisplayName
	}
	if want.Parent != "" && !want.Parent.Equal(current.Parent) {
		patch.ParentGroupId, current.Parent = new(want.Parent.ID().String()), want.Parent
	}
	if patch == (managementgroups.PatchManagementGroupRequest{}) {
		return current, azure.ErrNothingToWrite
	}
	_, err := c.writeGroup(ctx, want, func(error) bool { return true }, func(ctx context.Context) (*azure.Response, error) {
		answer, err := c.groupAPI.Update(azure.ForSDK(ctx), sdkGroupID(want.Name), patch, managementgroups.UpdateOperationOptions{})
		return azure.Accepted(answer.HttpResponse, err)
	})
	if err == nil && patch.ParentGroupId != nil {
		c.reparented.Store(true)
		c.ancestry.Forget(want.ID().Key())
	}
	current.patch = &patch
	return current, c.orMissing(ctx, want.Name, err)
}

// deleteGroup deletes an empty group. Azure refuses one that is already gone in the words for missing rights.
func (c *Client) deleteGroup(ctx context.Context, at Group) error {
	accepted, err := c.writeGroup(ctx, Group{Name: at.Name}, func(error) bool { return !c.isMissing(ctx, at.Name) }, func(ctx context.Context) (*azure.Response, error) {
		answer, err := c.groupAPI.Delete(azure.ForSDK(ctx), sdkGroupID(at.Name), managementgroups.DeleteOperationOptions{})
		return azure.Accepted(answer.HttpResponse, err)
	})
	if err == nil {
		err = c.follow(ctx, at.Name, "deleted", accepted)
	}
	if err != nil && alreadyDone(ctx, err, azure.InDoubt(err) && azure.IsMissingOrForbidden(err), func(ctx context.Context) bool { return c.isMissing(ctx, at.Name) }) {
		return nil
	}
	return err
}

// writeGroup retries a write while access to the group or its parent may lag, if mayRetry agrees.
func (c *Client) writeGroup(ctx context.Context, group Group, mayRetry func(error) bool, send func(context.Context) (*azure.Response, error)) (response *azure.Response, err error) {
	err = c.azure.RetryLag(ctx, fmt.Sprintf("access to management group %s", group.Name), func(err error) time.Duration {
		switch cause := CauseOf(err); {
		case cause != ConcurrentMove && cause != NoRightsOnGroup || !mayRetry(err):
			return 0
		case cause == ConcurrentMove:
			return concurrentMoveLimit
		}
		return c.accessLag(group.ID(), Group{Name: group.Parent}.ID())
	}, func(ctx context.Context) (err error) {
		response, err = send(ctx)
		return err
	})
	return response, err
}

func (c *Client) follow(ctx context.Context, name resourceid.ManagementGroup, outcome string, accepted *azure.Response) error {
	return c.retryDenial(ctx, name.ID(), func(ctx context.Context) error {
		return c.azure.Follow(ctx, fmt.Sprintf("management group %s to be %s", name, outcome), accepted)
	})
}

// alreadyDone reports whether Azure refused a write because it had already been made. If mayLag, reads get a moment to
// show that, and longer when an attempt of this run's own got no answer.
func alreadyDone(ctx context.Context, refusal error, mayLag bool, done func(context.Context) bool) bool {
	if CauseOf(refusal) == CustomRoleCutOff {
		return false // Azure says that only of a move that is still to be made.
	}
	limit := azure.StaleReadLimit
	if azure.InDoubt(refusal) {
		limit = associationReadLag
	}
	isDone, _ := azure.RetryStaleRead(ctx, limit, "whether the change was made",
		func(ctx context.Context) (bool, error) { return done(ctx), nil },
		func(isDone bool, _ error) bool { return mayLag && !isDone })
	return isDone
}
