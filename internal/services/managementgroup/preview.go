package managementgroup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// movePreview is what a subscription's move would change, as far as the caller can see.
type movePreview struct {
	current                          resourceid.ManagementGroup
	allowed                          bool
	blockers, rolesGained, rolesLost []assignedRole
	policiesGained, policiesLost     []policies.Object
	unseen                           []string

	failure error
}

// previewMove fails on anything but a lack of rights, which it notes in unseen.
func previewMove(ctx context.Context, client *azure.Client, subscription resourceid.Subscription, target resourceid.ManagementGroup) (*movePreview, error) {
	tree, p := hierarchy.For(client), &movePreview{}
	var oldAncestors []resourceid.ManagementGroup
	var err error
	if p.current, err = tree.Locate(ctx, subscription, target); p.saw("the subscription's present group", err) {
		if p.current.Equal(target) {
			p.allowed = true
			return p, nil
		}
		oldAncestors, err = tree.SharedAncestors(ctx, p.current.ID())
		p.saw("the groups above the subscription", err)
	}
	newAncestors, err := tree.SharedAncestors(ctx, target.ID())
	if p.saw("the groups above the target", err) {
		p.blockers, err = findBlockers(ctx, client, subscription.ID(), newAncestors)
		p.allowed = p.saw("the roles assigned in the subscription", err) && len(p.blockers) == 0
	}
	if p.failure == nil {
		p.compareRoleAssignments(ctx, roles.For(client), subscription.ID(), target.ID())
		p.comparePolicies(ctx, policies.For(client), position{subscription, subscription.ID(), oldAncestors}, position{subscription, target.ID(), newAncestors})
	}
	return p, p.failure
}

func (p *movePreview) saw(what string, err error) bool {
	switch {
	case err == nil:
		return true
	case azure.IsForbidden(err) || errors.Is(err, azure.ErrHidden):
		p.unseen = append(p.unseen, fmt.Sprintf("%s: %s", what, err))
	case p.failure == nil:
		p.failure = err
	}
	return false
}

func (p *movePreview) compareRoleAssignments(ctx context.Context, client *roles.Client, subscription, target resourceid.ID) {
	now, nowErr := client.AssignmentsAtAndAbove(ctx, subscription)
	then, thenErr := client.AssignmentsAtAndAbove(ctx, target)
	if !p.saw("the inherited role assignments", errors.Join(nowErr, thenErr)) {
		return
	}
	now = slices.DeleteFunc(now, func(a roles.Assignment) bool { return subscription.Contains(a.Scope) })
	named := func(assignments []roles.Assignment, seenFrom resourceid.ID) []assignedRole {
		assigned := make([]assignedRole, len(assignments))
		for i, assignment := range assignments {
			role, err := client.Definition(ctx, seenFrom, assignment.Role)
			p.saw("role "+assignment.Role, err)
			assigned[i] = assignedRole{assignment, role}
		}
		return assigned
	}
	id := func(a roles.Assignment) string { return a.ID().String() }
	p.rolesGained = named(missingFrom(now, then, id), target)
	p.rolesLost = named(missingFrom(then, now, id), subscription)
}

// position is the subscription under some groups, and the scope from which to list what it inherits there.
type position struct {
	subscription resourceid.Subscription
	listAt       resourceid.ID
	ancestors    []resourceid.ManagementGroup
}

func (p *movePreview) comparePolicies(ctx context.Context, client *policies.Client, before, after position) {
	now, nowErr := before.inheritedPolicies(ctx, client)
	then, thenErr := after.inheritedPolicies(ctx, client)
	if p.saw("the inherited policy assignments", errors.Join(nowErr, thenErr)) {
		id := func(o policies.Object) string { return o.ID }
		p.policiesGained, p.policiesLost = missingFrom(now, then, id), missingFrom(then, now, id)
	}
}

func (p position) inheritedPolicies(ctx context.Context, client *policies.Client) ([]policies.Object, error) {
	inForce, err := client.AssignmentsInForce(ctx, p.listAt)
	own := p.subscription.ID().String()
	excludes := func(notScope string) bool {
		return resourceid.Equal(notScope, own) || slices.ContainsFunc(p.ancestors, func(group resourceid.ManagementGroup) bool {
			return resourceid.Equal(notScope, group.ID().String())
		})
	}
	return slices.DeleteFunc(slices.Clone(inForce), func(o policies.Object) bool {
		return resourceid.Equal(o.Properties.Scope, own) || slices.ContainsFunc(o.Properties.NotScopes, excludes)
	}), err
}

// missingFrom returns the candidates whose ID none of the others has, sorted by ID.
func missingFrom[T any](others, candidates []T, id func(T) string) []T {
	present := map[string]bool{}
	for _, other := range others {
		present[resourceid.Key(id(other))] = true
	}
	missing := slices.DeleteFunc(slices.Clone(candidates), func(candidate T) bool { return present[resourceid.Key(id(candidate))] })
	slices.SortFunc(missing, func(a, b T) int { return strings.Compare(id(a), id(b)) })
	return missing
}
