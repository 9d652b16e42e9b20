package hierarchy

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/managementgroups"
	"github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/managements"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// ErrGroupMissing means that the group does not exist, and that more than a 403 says so.
var ErrGroupMissing = fmt.Errorf("the management group %w", azure.ErrGone)

// Group is a management group with its direct children. In a write, an empty field is left as it is.
type Group struct {
	Name        resourceid.ManagementGroup
	DisplayName string
	// Parent is empty for the root group.
	Parent        resourceid.ManagementGroup
	TenantID      string
	Groups        []resourceid.ManagementGroup
	Subscriptions []resourceid.Subscription

	// patch is what an update sent. Someone else may have changed the rest.
	patch *managementgroups.PatchManagementGroupRequest
}

// ID is the zero ID for a group that has no name yet.
func (g Group) ID() resourceid.ID {
	if g.Name == "" {
		return resourceid.ID{}
	}
	return g.Name.ID()
}

// keys of a group with no name go by its display name and any parent, which are all that its configuration has.
func (g Group) keys() []string {
	displayed := "displayed as " + g.DisplayName
	switch {
	case g.Name != "":
		return []string{g.ID().Key()}
	case g.DisplayName == "":
		return nil
	case g.Parent == "":
		return []string{displayed}
	}
	return []string{displayed + " under " + g.Parent.Key(), displayed}
}

func (c *Client) groupKind() azure.Kind[Group] {
	return azure.Kind[Group]{
		Noun:            "management group",
		ID:              Group.ID,
		Keys:            Group.keys,
		Get:             func(ctx context.Context, at Group) (Group, error) { return c.Group(ctx, at.Name) },
		GetBeforeCreate: c.groupWithName,
		Put:             c.putGroup,
		Patches:         true,
		Delete:          c.deleteGroup,
		Listings:        func(Group) []azure.Listing[Group] { return []azure.Listing[Group]{c.groupListing()} },
		ReadLag:         15 * time.Minute,
		Shows: func(read, written Group) bool {
			return (read.DisplayName == written.DisplayName || written.patch != nil && written.patch.DisplayName == nil) &&
				(read.Parent.Equal(written.Parent) || written.patch != nil && written.patch.ParentGroupId == nil)
		},
		WithName: func(group Group, name string) Group {
			group.Name = resourceid.ManagementGroup(name)
			return group
		},
	}
}

// Group reads a group afresh. Azure answers 403 for a group that is missing, too new or forbidden: the first becomes
// ErrGroupMissing, the second is waited out, and only the third is azure.ErrHidden.
func (c *Client) Group(ctx context.Context, name resourceid.ManagementGroup) (group Group, err error) {
	err = c.retryDenial(ctx, name.ID(), func(ctx context.Context) (err error) {
		group, err = c.readGroup(ctx, name)
		return c.orMissing(ctx, name, err)
	})
	if azure.IsMissingOrForbidden(err) {
		err = fmt.Errorf("%w: %w", azure.ErrHidden, err)
	}
	return group, err
}

func (c *Client) orMissing(ctx context.Context, name resourceid.ManagementGroup, readErr error) error {
	if azure.IsMissingOrForbidden(readErr) && c.azure.OutcomeOf(name.ID()) != azure.Created && c.isMissing(ctx, name) {
		return ErrGroupMissing
	}
	return readErr
}

// isMissing wants two witnesses: the name is free, and the tree does not list the group.
func (c *Client) isMissing(ctx context.Context, name resourceid.ManagementGroup) bool {
	if free, err := c.nameIsFree(ctx, name); err != nil || !free || !c.trustsNameCheck(ctx) {
		return false
	}
	_, listed, err := c.entityNamed(ctx, name.ID())
	return !listed && (err == nil || azure.IsForbidden(err))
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

func (c *Client) getGroup(ctx context.Context, name resourceid.ManagementGroup, expand managementgroups.ManagementGroupExpandType) (managementgroups.ManagementGroup, error) {
	answer, err := c.groupAPI.Get(azure.ForSDK(ctx), sdkGroupID(name), managementgroups.GetOperationOptions{Expand: &expand})
	return pointer.From(answer.Model), err
}

func (c *Client) readGroup(ctx context.Context, name resourceid.ManagementGroup) (Group, error) {
	model, err := c.getGroup(ctx, name, managementgroups.ManagementGroupExpandTypeChildren)
	properties := pointer.From(model.Properties)
	group := Group{
		Name: groupIn(model.Name), DisplayName: pointer.From(properties.DisplayName), TenantID: pointer.From(properties.TenantId),
		Parent: groupIn(pointer.From(pointer.From(properties.Details).Parent).Id),
	}
	for _, child := range pointer.From(properties.Children) {
		if subscription, ok := subscriptionIn(child.Id); ok {
			group.Subscriptions = append(group.Subscriptions, subscription)
		} else {
			group.Groups = append(group.Groups, groupIn(child.Id))
		}
	}
	return group, err
}

// groupWithName finds out whether a group has the name, whoever may see it. It errs towards yes.
func (c *Client) groupWithName(ctx context.Context, want Group) (Group, error) {
	group, err := c.readGroup(ctx, want.Name)
	if !azure.IsMissingOrForbidden(err) {
		return group, err
	}
	// A caller that can neither read the group nor ask about it cannot overwrite it either.
	free, err := c.nameIsFree(ctx, want.Name)
	if free || azure.IsForbidden(err) {
		err = ErrGroupMissing
	}
	return Group{Name: want.Name}, err
}

func (c *Client) nameIsFree(ctx context.Context, name resourceid.ManagementGroup) (bool, error) {
	answer, err := c.nameAPI.CheckNameAvailability(azure.ForSDK(ctx), managements.CheckNameAvailabilityRequest{
		Name: new(string(name)), Type: new(managements.CheckNameAvailabilityRequestTypeMicrosoftPointManagementManagementGroups),
	})
	result := pointer.From(answer.Model)
	if pointer.From(result.Reason) == managements.ReasonInvalid {
		return false, fmt.Errorf("the name %q is not valid: %s", name, pointer.From(result.Message))
	}
	return pointer.From(result.NameAvailable), err
}
