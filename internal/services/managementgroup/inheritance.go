package managementgroup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// namesShown keeps a warning short.
const namesShown = 3

// branch is a management group with those above it.
type branch struct {
	// groups run from the nearest to the root.
	groups []resourceid.ManagementGroup
	// listAt are existing groups whose listings, together, hold what is assigned at all the groups.
	listAt []resourceid.ManagementGroup
	// uncertain is set if it may hold more groups than these, which only the apply will know.
	uncertain bool
	// lacksGroup is set if that is because a group neither exists nor has been planned so far.
	lacksGroup bool
}

func (b branch) holds(scope resourceid.ID) bool {
	group, isGroup := scope.ManagementGroup()
	return scope.Kind() == resourceid.KindTenant || isGroup && slices.ContainsFunc(b.groups, group.Equal)
}

// presentBranch is a group's as Azure has it now.
func presentBranch(ctx context.Context, client *azure.Client, group resourceid.ManagementGroup) (branch, error) {
	groups, err := hierarchy.For(client).SharedAncestors(ctx, group.ID())
	return branch{groups: groups, listAt: []resourceid.ManagementGroup{group}}, err
}

// groupListings are what is assigned, and which roles are assignable, at a group and above it.
type groupListings struct {
	policies              []policies.Object
	assignments           []roles.Assignment
	roles                 []roles.Definition
	policiesErr, rolesErr error
}

type sharedListings struct {
	azure.Memo[string, groupListings]
}

// listingsAt reads a group once a run. A refusal is shared too.
func listingsAt(ctx context.Context, client *azure.Client, group resourceid.ManagementGroup) groupListings {
	shared := azure.Service(client, func(*azure.Client) *sharedListings { return &sharedListings{} })
	listings, err := shared.Get(ctx, group.Key(), func(ctx context.Context) (l groupListings, _ error) {
		l.policies, l.policiesErr = policies.For(client).AssignmentsInForce(ctx, group.ID())
		l.assignments, l.rolesErr = roles.For(client).AssignmentsAtAndAbove(ctx, group.ID())
		if l.rolesErr == nil {
			l.roles, l.rolesErr = roles.For(client).Catalogue(ctx, group.ID())
		}
		return l, ctx.Err()
	})
	listings.policiesErr, listings.rolesErr = cmp.Or(err, listings.policiesErr), cmp.Or(err, listings.rolesErr)
	return listings
}

// inheritedBy gives what a subscription or group inherits in the branch. Of policy, that is only what is enforced on it.
func (b branch) inheritedBy(ctx context.Context, client *azure.Client, item resourceid.ID) (all groupListings) {
	excludes := func(notScope string) bool {
		scope, err := resourceid.Parse(notScope)
		return err == nil && (scope.Equal(item) || b.holds(scope))
	}
	for _, group := range b.listAt {
		listed := listingsAt(ctx, client, group)
		all.policiesErr, all.rolesErr = cmp.Or(all.policiesErr, listed.policiesErr), cmp.Or(all.rolesErr, listed.rolesErr)
		all.roles = append(all.roles, listed.roles...)
		for _, a := range listed.policies {
			enforced := strings.EqualFold(cmp.Or(a.Properties.EnforcementMode, "Default"), "Default")
			if enforced && b.holds(a.ResourceID().Scope()) && !slices.ContainsFunc(a.Properties.NotScopes, excludes) {
				all.policies = append(all.policies, a)
			}
		}
		for _, a := range listed.assignments {
			if b.holds(a.Scope) {
				all.assignments = append(all.assignments, a)
			}
		}
	}
	return all
}

// inheritanceChange names what a move changes.
type inheritanceChange struct{ policiesLost, rolesLost, policiesGained []string }

// compareBranches leaves out policy or roles if the caller may not list them on both sides.
func compareBranches(ctx context.Context, client *azure.Client, item resourceid.ID, from, to branch) (change inheritanceChange) {
	now, then := from.inheritedBy(ctx, client, item), to.inheritedBy(ctx, client, item)
	if err := errors.Join(now.policiesErr, then.policiesErr, now.rolesErr, then.rolesErr); err != nil {
		tflog.Info(ctx, fmt.Sprintf("cannot fully compare what %s inherits: %s", item, err))
	}
	if now.policiesErr == nil && then.policiesErr == nil {
		change.policiesLost, change.policiesGained = policiesNotIn(then.policies, now.policies), policiesNotIn(now.policies, then.policies)
	}
	if now.rolesErr == nil && then.rolesErr == nil {
		change.rolesLost = accessNotIn(then, now)
	}
	return change
}

// policiesNotIn goes by ID even where both sides assign the same definition, since an exemption is bound to one assignment.
func policiesNotIn(others, candidates []policies.Object) []string {
	id := func(a policies.Object) string { return a.ID }
	missing := slices.CompactFunc(missingFrom(others, candidates, id), func(a, b policies.Object) bool { return a.ID == b.ID })
	return attribute.Each(missing, func(a policies.Object) string { return a.Name })
}

// accessNotIn passes over a role that the principal also has on the other side, as a group's creator has Owner.
func accessNotIn(others, candidates groupListings) (names []string) {
	type access struct{ role, principal, condition string }
	kept := map[access]bool{}
	for _, a := range others.assignments {
		kept[access{a.Role, a.Principal, a.Condition}] = true
	}
	for _, a := range candidates.assignments {
		if kept[access{a.Role, a.Principal, a.Condition}] || kept[access{a.Role, a.Principal, ""}] {
			continue
		}
		name := a.Role
		if at := slices.IndexFunc(candidates.roles, func(role roles.Definition) bool { return role.GUID == a.Role }); at >= 0 {
			name = candidates.roles[at].Name
		}
		names = append(names, name+" for "+a.Principal)
	}
	slices.Sort(names)
	return names
}

// String is "" if nothing changes.
func (c inheritanceChange) String() string {
	var lines []string
	line := func(verb, noun string, names []string) {
		switch count := len(names); {
		case count == 1:
			lines = append(lines, fmt.Sprintf("%s 1 %s: %s", verb, noun, names[0]))
		case count > 1:
			lines = append(lines, fmt.Sprintf("%s %d %ss: %s", verb, count, noun, report.SomeOf(namesShown, names)))
		}
	}
	line("loses", "enforced policy assignment", c.policiesLost)
	line("loses", "role assignment", c.rolesLost)
	line("gains", "enforced policy assignment", c.policiesGained)
	if len(lines) == 0 {
		return ""
	}
	return report.Bullets(lines...)
}
