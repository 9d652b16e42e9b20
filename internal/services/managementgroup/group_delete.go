package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

// emptyingLimit bounds the wait for children that are on their way out to have left.
const emptyingLimit = 2 * time.Minute

const releaseRule = `A delete releases only the subscriptions in managed_subscription_ids, and none when on_remove is "keep". ` +
	"After adoption or import that list is empty, until a change to subscription_ids is applied."

const deleteOrderAdvice = "Terraform deletes a group before it updates what referred to it. Move the children in one apply and remove the group " +
	"in the next, or set create_before_destroy on the group and apply that first."

// sparedKey is claimed by the delete half of a replacement that left its group standing, for the create half to find.
func sparedKey(name resourceid.ManagementGroup) string { return "spared " + name.Key() }

func deleteGroup(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	recorded, err := groupIn(d.GetRawState())
	if err != nil {
		return diag.FromErr(err)
	}
	failure := func(err error, advice ...string) diag.Diagnostics {
		return report.Failure("delete management group", string(recorded.name), err, advice...)
	}
	m := moverOf(client)
	group, err := m.occupancy(ctx, recorded.name)
	if errors.Is(err, hierarchy.ErrGroupMissing) {
		return nil
	} else if err != nil {
		return failure(err)
	}
	if successor, _ := protocol.Replacement(ctx); successor == recorded.name.Key() && len(group.Subscriptions)+len(group.Groups) > 0 {
		client.Claims.Claim(sparedKey(recorded.name))
		return report.Warning(fmt.Sprintf("Management group %s was kept", recorded.name),
			"It is being replaced under the same name, and deleting it would evict what it holds. It is updated in place instead. "+
				"A member that subscription_ids leaves out stays too, until the next apply.")
	}

	m.awaitHandover(ctx, group.Subscriptions...)
	ours := recorded.releasable(group.Subscriptions)
	// Nothing is released until it is clear that the delete can go through.
	if staying := children(group.Groups, slices.DeleteFunc(without(group.Subscriptions, ours), m.claimed)); len(staying) > 0 {
		return failure(fmt.Errorf("it holds what it does not release:\n%s", report.Bullets(staying...)), releaseRule, deleteOrderAdvice)
	}
	_, diags := forEach(ours, func(subscription resourceid.Subscription) diag.Diagnostics {
		return m.release(ctx, subscription, recorded.name, recorded.onRemove)
	})
	if diags.HasError() {
		return diags
	}
	if len(group.Subscriptions) > 0 {
		err = m.awaitEmpty(ctx, recorded.name)
	}
	if err == nil {
		err = m.tree.DeleteGroup(ctx, recorded.name)
	}
	return append(diags, failure(err)...)
}

// releasable picks the members that deleting the group sends elsewhere.
func (g groupState) releasable(members []resourceid.Subscription) []resourceid.Subscription {
	if g.onRemove.keep || g.onRemove.group.Equal(g.name) {
		return nil
	}
	return among(members, g.managed)
}

// occupancy reads a group and confirms each child singly, because the children's list lags behind a move or delete.
func (m mover) occupancy(ctx context.Context, name resourceid.ManagementGroup) (hierarchy.Group, error) {
	group, err := m.tree.Group(ctx, name)
	group.Subscriptions = slices.DeleteFunc(group.Subscriptions, func(subscription resourceid.Subscription) bool {
		if parent, moved := m.tree.MovedTo(subscription.ID()); moved {
			return !parent.Equal(name)
		}
		held, err := m.tree.Holds(ctx, name, subscription)
		return err == nil && !held
	})
	group.Groups = slices.DeleteFunc(group.Groups, func(child resourceid.ManagementGroup) bool {
		if parent, moved := m.tree.MovedTo(child.ID()); moved {
			return !parent.Equal(name)
		}
		read, err := m.tree.Group(ctx, child)
		return errors.Is(err, hierarchy.ErrGroupMissing) || err == nil && !read.Parent.Equal(name)
	})
	return group, err
}

func (m mover) awaitEmpty(ctx context.Context, name resourceid.ManagementGroup) error {
	return azure.WaitUpTo(ctx, emptyingLimit, fmt.Sprintf("management group %s to be empty", name), func(ctx context.Context) error {
		group, err := m.occupancy(ctx, name)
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
