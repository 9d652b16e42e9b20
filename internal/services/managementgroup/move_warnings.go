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
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/parallel"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// plannedParent is the parent that the plan gives a new or moving group. The ledger has it under the group's key.
type plannedParent struct {
	// group is "" if it is unknown or omitted.
	group   resourceid.ManagementGroup
	omitted bool
}

// plannedBranch is a group's once the apply is over, as far as the resources that have been planned so far tell.
func plannedBranch(ctx context.Context, client *azure.Client, group resourceid.ManagementGroup) (planned branch, _ error) {
	root, err := hierarchy.For(client).Root(ctx)
	if err != nil {
		return planned, err
	}
climb:
	for group != "" {
		present, err := presentBranch(ctx, client, group)
		missing := errors.Is(err, hierarchy.ErrGroupMissing)
		if missing {
			present = branch{groups: []resourceid.ManagementGroup{group}}
		} else if err != nil {
			return planned, err
		}
		planned.listAt = append(planned.listAt, present.listAt...)
		for _, above := range present.groups {
			if planned.holds(above.ID()) {
				return planned, nil // A cycle, which Azure refuses.
			}
			planned.groups = append(planned.groups, above)
			if parents := lifecycle.LedgerOf[plannedParent](client).Entries(above.Key()); len(parents) > 0 && (missing || !parents[0].omitted) {
				if group = parents[0].group; parents[0].omitted {
					group = root
				}
				continue climb
			}
		}
		if !missing {
			return planned, nil
		}
		planned.lacksGroup = true
		break
	}
	planned.groups, planned.uncertain = append(planned.groups, root), true
	return planned, nil
}

// move takes a subscription or a group from its parent, which is "" for a subscription whose parent state does not hold.
type move struct {
	item resourceid.ID
	from resourceid.ManagementGroup
}

// forecast is what a move would meet and change.
type forecast struct {
	move
	obstacle, change string
	uncertain, loses bool
}

// forecastMoves reports doubt if a resource that has not been planned yet could alter a forecast. target is "" if it is unknown.
func forecastMoves(ctx context.Context, client *azure.Client, target resourceid.ManagementGroup, moves []move) (forecasts []forecast, doubt bool) {
	to, err := plannedBranch(ctx, client, target)
	if err != nil {
		tflog.Info(ctx, fmt.Sprintf("cannot check moves to %s: %s", target, err))
		return attribute.Each(moves, func(m move) forecast { return forecast{move: m} }), false
	}
	forecasts = parallel.Map(parallelism, moves, func(_ int, m move) forecast { return forecastMove(ctx, client, m, target, to) })
	return forecasts, to.lacksGroup || slices.ContainsFunc(forecasts, func(f forecast) bool { return f.obstacle != "" })
}

func forecastMove(ctx context.Context, client *azure.Client, m move, target resourceid.ManagementGroup, to branch) forecast {
	f := forecast{move: m, uncertain: to.uncertain}
	if subscription, ok := m.item.Subscription(); ok && m.from == "" {
		f.from = hierarchy.For(client).SharedParent(ctx, subscription)
	}
	if to.holds(m.item) {
		f.obstacle = fmt.Sprintf("%s is under %s, and a group cannot move beneath itself. Move %[1]s out first.", target, m.item.Name())
		return f
	}
	mayBeBlocked := true
	if f.from != "" {
		if f.from.Equal(target) {
			return f
		}
		if from, err := presentBranch(ctx, client, f.from); err == nil {
			if to.uncertain {
				to.listAt = slices.Concat(to.listAt, from.listAt) // For what is assigned at the root.
			}
			change := compareBranches(ctx, client, m.item, from, to)
			f.change, f.loses = change.String(), len(change.policiesLost)+len(change.rolesLost) > 0
			mayBeBlocked = leavesARoleBehind(ctx, client, from, to)
		}
	}
	if mayBeBlocked && !to.uncertain {
		f.obstacle = describeBlockers(ctx, client, m.item, to)
	}
	return f
}

func (f forecast) warnOfObstacle(plan *protocol.Plan, target string) {
	if f.obstacle != "" {
		plan.Warn(fmt.Sprintf("Azure would refuse to move %s %s to %s", f.item.Kind(), f.item.Name(), target), f.obstacle)
	}
}

// refuseEarlyMove keeps a module's promise of order. Its assignments wait for all its groups, so a group moves before
// anything is assigned at a new parent.
func (f forecast) refuseEarlyMove(plan *protocol.Plan, target resourceid.ManagementGroup) {
	creates := func(e lifecycle.Entry[hierarchy.Group]) bool { return e.Action == lifecycle.Gains }
	if plan.ModuleKeepsOrder && f.item.Kind() == resourceid.KindManagementGroup && f.loses &&
		slices.ContainsFunc(lifecycle.Planned[hierarchy.Group](plan.Client, target.ID().Key()), creates) {
		plan.Fail("parent_management_group_id", fmt.Sprintf("Management group %s would move before %s has its policy and access", f.item.Name(), target),
			fmt.Sprintf("Until then, whatever is in it:\n%s\n\nAdd %s in one apply, with %s still under %s. Move it, and remove any old group, in the next.", f.change, target, f.item.Name(), f.from))
	}
}

// announcedChange is entered under the text of a warning that the plan has given.
type announcedChange struct{}

// warnOfMoves warns of each move that Azure would refuse, and once for each pair of groups of what moving between them
// changes. target is "" if it is unknown, and is called by name.
func warnOfMoves(ctx context.Context, plan *protocol.Plan, target resourceid.ManagementGroup, name string, moves ...move) {
	// Terraform drops the warnings of a replacement's second plan.
	if len(moves) == 0 || plan.Creating() && plan.Private.PriorSeen {
		return
	}
	var forecasts []forecast
	plan.CheckAfterOthers(ctx, func(ctx context.Context) (doubt bool) {
		forecasts, doubt = forecastMoves(ctx, plan.Client, target, moves)
		return doubt
	})
	if plan.Applying {
		return
	}
	name = cmp.Or(name, string(target), "a group that is not known until apply")
	for _, f := range forecasts {
		f.warnOfObstacle(plan, name)
		f.refuseEarlyMove(plan, target)
		summary, lead := fmt.Sprintf("Moving from %s to %s changes what is inherited", f.from, name), "Whatever moves:\n"
		if f.uncertain {
			summary = fmt.Sprintf("Moving from %s to %s may change what is inherited", f.from, name)
			lead = fmt.Sprintf("The groups above the new one are not known until apply. If it shares only the root with %s, whatever moves:\n", f.from)
		}
		// The change is part of the key, since an assignment's not_scopes can single out a subscription.
		if f.change != "" && len(lifecycle.LedgerOf[announcedChange](plan.Client).Enter(announcedChange{}, strings.ToLower(summary+f.change))) == 0 {
			plan.Warn(summary, lead+f.change)
		}
	}
}
