package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// emptyingLimit bounds the wait for children that are on their way out to have left.
const emptyingLimit = 2 * time.Minute

const releaseRule = `A delete releases only the subscriptions in managed_subscription_ids, and none when on_remove is "keep". ` +
	"After adoption or import that list is empty, until a change to subscription_ids is applied."

const deleteOrderAdvice = "Terraform deletes a group before it updates what referred to it. Move the children in one apply and remove the group " +
	"in the next, or set create_before_destroy on the group and apply that first."

func deleteGroup(ctx context.Context, op *groupOperation) {
	recorded, tree := groupStateIn(op.Prior), hierarchy.For(op.Client)
	if op.Keeps(ctx, recorded.Group) {
		return
	}
	group, err := confirmedChildren(ctx, tree, recorded.Name)
	if err != nil {
		if !errors.Is(err, azure.ErrGone) {
			op.Fail(ctx, "delete", recorded.Group, err)
		}
		return
	}

	tree.Associations.AwaitClaims(ctx, handOverWait, associationsIn(recorded.Name, group.Subscriptions)...)
	ours := recorded.releasable(group.Subscriptions)
	others := slices.DeleteFunc(without(group.Subscriptions, ours), func(subscription resourceid.Subscription) bool {
		return tree.Associations.Claimed(hierarchy.Association{Subscription: subscription})
	})
	kept, otherGroups := splitKept(op, group.Groups)
	// Nothing is released while another child would make the delete fail.
	if staying := children(otherGroups, others); len(staying) > 0 {
		op.Fail(ctx, "delete", recorded.Group, fmt.Errorf("it has children that this delete does not move out:\n%s", report.Bullets(staying...)), releaseRule, deleteOrderAdvice)
		return
	}
	unreleased, diags := release(ctx, op, recorded.Name, recorded.onRemove, 0, ours...)
	if op.Report(diags); len(unreleased) > 0 {
		return
	}
	if len(kept) > 0 {
		op.KeepDeposed(recorded.Group, fmt.Sprintf("It holds %s, which this apply has kept.", report.SomeOf(namesShown, children(kept, nil))))
		return
	}
	if len(group.Subscriptions) > 0 {
		err = awaitEmpty(ctx, tree, recorded.Name)
	}
	switch {
	case err != nil:
		op.Fail(ctx, "delete", recorded.Group, err)
	case op.IsDeposed():
		deleteDeposedGroup(ctx, op, recorded.Group)
	default:
		op.Delete(ctx, recorded.Group)
	}
}

// releasable picks the subscriptions that deleting the group sends elsewhere.
func (g groupState) releasable(subscriptions []resourceid.Subscription) []resourceid.Subscription {
	if g.onRemove.keep || g.onRemove.group.Equal(g.Name) {
		return nil
	}
	return among(subscriptions, g.managed)
}

// confirmedChildren reads a group and confirms each child singly, because the children's list lags behind a move or delete.
func confirmedChildren(ctx context.Context, tree *hierarchy.Client, name resourceid.ManagementGroup) (hierarchy.Group, error) {
	group, err := tree.Group(ctx, name)
	group.Subscriptions = slices.DeleteFunc(group.Subscriptions, func(subscription resourceid.Subscription) bool {
		if parent, moved := tree.MovedTo(subscription.ID()); moved {
			return !parent.Equal(name)
		}
		held, err := tree.Holds(ctx, hierarchy.Association{Subscription: subscription, Group: name})
		return err == nil && !held
	})
	group.Groups = slices.DeleteFunc(group.Groups, func(child resourceid.ManagementGroup) bool {
		if parent, moved := tree.MovedTo(child.ID()); moved {
			return !parent.Equal(name)
		}
		read, err := tree.Group(ctx, child)
		return errors.Is(err, hierarchy.ErrGroupMissing) || err == nil && !read.Parent.Equal(name)
	})
	return group, err
}

func awaitEmpty(ctx context.Context, tree *hierarchy.Client, name resourceid.ManagementGroup) error {
	return azure.WaitUpTo(ctx, emptyingLimit, fmt.Sprintf("management group %s to be empty", name), func(ctx context.Context) error {
		group, err := confirmedChildren(ctx, tree, name)
		if left := children(group.Groups, group.Subscriptions); err == nil && len(left) > 0 {
			return azure.NotYet(fmt.Errorf("it still holds:\n%s", report.Bullets(left...)))
		}
		return err
	})
}

func children(groups []resourceid.ManagementGroup, subscriptions []resourceid.Subscription) []string {
	var names []string
	for _, group := range groups {
		names = append(names, "management group "+string(group))
	}
	for _, subscription := range subscriptions {
		names = append(names, "subscription "+string(subscription))
	}
	return names
}
