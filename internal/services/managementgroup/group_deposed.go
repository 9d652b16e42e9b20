package managementgroup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// deleteDeposedGroup deletes a group only if nothing goes with it. Terraform has by now deleted what the configuration gave
// up there, so the rest is someone else's, or is meant for a resource that takes the group and has not started.
func deleteDeposedGroup(ctx context.Context, op *groupOperation, group hierarchy.Group) {
	switch lost, err := lostWith(ctx, op.Client, group.Name); {
	case azure.IsForbidden(err):
		op.KeepDeposed(group, "The signed-in identity is not allowed to list the policy and roles that would be lost with it.")
	case err != nil:
		op.Fail(ctx, "delete", group, err)
	case len(lost) > 0:
		op.KeepDeposed(group, fmt.Sprintf("These would be lost with it: %s.", report.SomeOf(namesShown, lost)))
	default:
		op.Delete(ctx, group)
	}
}

// lostWith names the policy, role assignments and custom roles that would go with a group.
func lostWith(ctx context.Context, client *azure.Client, group resourceid.ManagementGroup) ([]string, error) {
	lost, err := policies.For(client).NamedAt(ctx, group)
	if err != nil {
		return nil, err
	}
	caller, err := client.Caller(ctx)
	if err != nil {
		return nil, err
	}
	assignments, err := roles.For(client).AssignmentsAt(ctx, group.ID())
	if err != nil {
		return nil, err
	}
	assignments = slices.DeleteFunc(assignments, func(a roles.Assignment) bool {
		// Azure makes the creator of a group its Owner, and would do so again.
		return a.Role == roles.Owner && strings.EqualFold(a.Principal, caller.ObjectID) || client.OutcomeOf(a.ID()) == azure.Deleted
	})
	catalogue, err := roles.For(client).Catalogue(ctx, group.ID())
	for _, role := range catalogue {
		written, outcome := roles.For(client).Definitions.Written(role.ID())
		if outcome == azure.Updated {
			role = written
		}
		if outcome != azure.Deleted && slices.EqualFunc(role.AssignableScopes, []resourceid.ID{group.ID()}, resourceid.ID.Equal) {
			lost = append(lost, fmt.Sprintf("custom role %q", role.Name))
		}
	}
	return slices.Concat(lost, accessNotIn(groupListings{}, groupListings{assignments: assignments, roles: catalogue})), err
}

// splitKept sets apart the children of a deposed group that their own deletes have left in Azure. The group stays with
// them, since its delete would otherwise fail in every apply.
func splitKept(op *groupOperation, groups []resourceid.ManagementGroup) (kept, rest []resourceid.ManagementGroup) {
	for _, child := range groups {
		if op.IsDeposed() && op.Store.IsLeft(hierarchy.Group{Name: child}) {
			kept = append(kept, child)
		} else {
			rest = append(rest, child)
		}
	}
	return kept, rest
}
