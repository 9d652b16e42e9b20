package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/parallel"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// assignedRole is an assignment with its role.
type assignedRole struct {
	assignment roles.Assignment
	role       roles.Definition
}

func (g assignedRole) String() string {
	return fmt.Sprintf("custom role %q (%s) is assigned to %s at %s, by assignment %s",
		g.role.Name, g.role.GUID, g.assignment.Principal, g.assignment.Scope, g.assignment.Name)
}

// findBlockers returns the assignments that moving a subscription or a group under the given groups would cut off from
// their custom role, for which Azure refuses the move. With an error, it still returns those that it could see.
func findBlockers(ctx context.Context, client *azure.Client, item resourceid.ID, newAncestors []resourceid.ManagementGroup) ([]assignedRole, error) {
	moving, err := subtree(ctx, client, item)
	if err != nil {
		return nil, err
	}
	assignments, err := assignmentsIn(ctx, client, moving)
	problems := []error{err}

	// A role stays assignable through a group that moves along, or that is above the new parent.
	inScope := slices.Clone(moving)
	for _, group := range newAncestors {
		inScope = append(inScope, group.ID())
	}
	var blockers []assignedRole
	for _, assignment := range assignments {
		role, err := roles.For(client).Definition(ctx, assignment.Scope, assignment.Role)
		if err != nil {
			problems = append(problems, fmt.Errorf("reading role %s: %w", assignment.Role, err))
		} else if role.IsCustom() && !staysAssignable(role, assignment.Scope, inScope) {
			blockers = append(blockers, assignedRole{assignment, role})
		}
	}
	return blockers, errors.Join(problems...)
}

func staysAssignable(role roles.Definition, at resourceid.ID, inScope []resourceid.ID) bool {
	return slices.ContainsFunc(role.AssignableScopes, func(scope resourceid.ID) bool {
		return scope.Contains(at) || scope.Kind() == resourceid.KindManagementGroup && slices.ContainsFunc(inScope, scope.Equal)
	})
}

func subtree(ctx context.Context, client *azure.Client, item resourceid.ID) ([]resourceid.ID, error) {
	all := []resourceid.ID{item}
	group, ok := item.ManagementGroup()
	if !ok {
		return all, nil
	}
	under, err := hierarchy.For(client).Descendants(ctx, group)
	if err != nil {
		return nil, fmt.Errorf("listing what is under %s: %w", group, err)
	}
	return append(all, under...), nil
}

// assignmentsIn lists each scope by itself, because a group's list may not reach into what is under it.
func assignmentsIn(ctx context.Context, client *azure.Client, scopes []resourceid.ID) ([]roles.Assignment, error) {
	type listing struct {
		own []roles.Assignment
		err error
	}
	byID := map[string]roles.Assignment{}
	var problems []error
	for _, listed := range parallel.Map(parallelism, scopes, func(_ int, scope resourceid.ID) listing {
		all, err := roles.For(client).AllAssignments(ctx, scope)
		return listing{slices.DeleteFunc(all, func(a roles.Assignment) bool { return !scope.Contains(a.Scope) }), err}
	}) {
		problems = append(problems, listed.err)
		for _, assignment := range listed.own {
			byID[assignment.ID().String()] = assignment
		}
	}
	var assignments []roles.Assignment
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		assignments = append(assignments, byID[id])
	}
	return assignments, errors.Join(problems...)
}

// leavesARoleBehind reports whether a custom role may be assignable in one branch and not in the other. If none is,
// nothing that moves between them can be blocked, which saves listing each subscription's assignments.
func leavesARoleBehind(ctx context.Context, client *azure.Client, from, to branch) bool {
	listed := listingsAt(ctx, client, from.groups[0])
	return listed.rolesErr != nil || slices.ContainsFunc(listed.roles, func(role roles.Definition) bool {
		return role.IsCustom() && !slices.ContainsFunc(role.AssignableScopes, to.holds)
	})
}

// describeBlockers is "" if nothing blocks the move, or if the plan deals with all that does.
func describeBlockers(ctx context.Context, client *azure.Client, item resourceid.ID, to branch) string {
	blockers, err := findBlockers(ctx, client, item, to.groups)
	if err != nil {
		tflog.Info(ctx, fmt.Sprintf("cannot fully check the move of %s: %s", item, err))
	}
	if blockers = slices.DeleteFunc(blockers, func(b assignedRole) bool { return b.isDealtWith(client, to) }); len(blockers) == 0 {
		return ""
	}
	return report.Paragraphs("These roles are not assignable under the new group. Unless this apply deals with them first, the move fails:\n"+
		report.Bullets(attribute.Each(blockers, assignedRole.String)...), customRoleWaysOut)
}

// isDealtWith reports that the plan may remove the assignment, or make its role assignable in the branch.
func (g assignedRole) isDealtWith(client *azure.Client, to branch) bool {
	return slices.ContainsFunc(lifecycle.Planned[roles.Assignment](client, g.assignment.ID().Key()), func(e lifecycle.Entry[roles.Assignment]) bool {
		return e.Action == lifecycle.GivesUp || e.Action == lifecycle.MayGiveUp
	}) || slices.ContainsFunc(lifecycle.Planned[roles.Definition](client, g.role.ID().Key()), func(e lifecycle.Entry[roles.Definition]) bool {
		return e.Written && (!e.Known || staysAssignable(e.Object, g.assignment.Scope, attribute.Each(to.groups, resourceid.ManagementGroup.ID)))
	})
}
