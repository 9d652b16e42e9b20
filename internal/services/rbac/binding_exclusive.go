package rbac

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// pim asks Privileged Identity Management about each scope once.
func (l *lookups) pim(ctx context.Context, scope resourceid.ID) (roles.PIM, error) {
	return l.pimAtScope.Get(ctx, scope.Key(), func(ctx context.Context) (roles.PIM, error) { return l.roles.MadeByPIM(ctx, scope) })
}

// otherHolders sorts the assignments of a binding's role that are not its own by what exclusive may do with them.
type otherHolders struct {
	removable []roles.Assignment
	// protected and undecided give each principal that is left alone, and why.
	protected, undecided []string
	// doubt is why Azure could not be asked, if it could not.
	doubt error
}

func (l *lookups) sortOthers(ctx context.Context, others []roles.Assignment) (sorted otherHolders) {
	if len(others) == 0 {
		return sorted
	}
	pim, pimErr := l.pim(ctx, others[0].Scope)
	var ownErr error
	for _, a := range others {
		var reliance azure.Reliance
		if ownErr == nil && !pim.Made(a) {
			reliance, ownErr = l.roles.Reliance(ctx, a, func(roles.Assignment) bool { return false })
		}
		switch {
		case pim.Made(a):
			sorted.protected = append(sorted.protected, a.Principal+" has it through Privileged Identity Management")
		case ownErr != nil:
			sorted.undecided = append(sorted.undecided, a.Principal+" may be a group of the signed-in identity")
		case reliance != azure.NotOwnAccess:
			sorted.protected = append(sorted.protected, a.Principal+" is the signed-in identity, or a group of it")
		case !pim.Plain(a):
			sorted.undecided = append(sorted.undecided, a.Principal+" may have it through Privileged Identity Management")
		default:
			sorted.removable = append(sorted.removable, a)
		}
	}
	sorted.doubt = errors.Join(pimErr, ownErr)
	return sorted
}

// warnOfLeft names the holders that an exclusive binding leaves alone, if there are any.
func (o otherHolders) warnOfLeft(common roles.Assignment, left []string, warn func(summary string, paragraphs ...string)) {
	if len(left) == 0 {
		return
	}
	var advice string
	if o.doubt != nil {
		advice = o.doubt.Error() + "\n\nTo tell, the signed-in identity needs Microsoft.Authorization/roleAssignmentScheduleInstances/read at the scope, as Reader has."
	} else if len(o.undecided) > 0 {
		advice = "Privileged Identity Management does not list every one of these yet. A later plan asks again."
	}
	warn("Other principals with the role are left alone by "+describeBinding(common), report.SomeBullets(left...), advice)
}

// confirmRemovable gives the other holders that the plan is to show as removed. The listing may still have one that was
// just deleted, so it reads singly any that is new to state and that the plan would show or warn of.
func confirmRemovable(ctx context.Context, op *assignmentOperation, b binding, others []roles.Assignment) []roles.Assignment {
	l, known := lookupsOf(op.Client), newPrincipalSet(b.others)
	sorted := l.sortOthers(ctx, others)
	removable := newPrincipalSet(principalsOf(sorted.removable))
	existing := lifecycle.Each(op, others, func(op *assignmentOperation, a roles.Assignment) []roles.Assignment {
		if !known.has(a) && (removable.has(a) || sorted.doubt == nil && len(sorted.undecided) > 0) {
			if _, err := op.Store.Read(ctx, a); errors.Is(err, azure.ErrGone) {
				return nil
			}
		}
		return []roles.Assignment{a}
	})
	if len(existing) < len(others) {
		sorted = l.sortOthers(ctx, existing)
	}
	sorted.warnOfLeft(b.common, sorted.undecided, op.Warn)
	return sorted.removable
}

// removeOthers deletes the assignments of the principals that the plan showed, and returns those that it failed to.
// It asks again whose they are, since the identity that applies a plan need not be the one that made it.
func (r *bindingApply) removeOthers(ctx context.Context, shown principalSet) (remaining []string) {
	others := slices.DeleteFunc(slices.Clone(r.holders), func(a roles.Assignment) bool { return !shown.has(a) || r.op.Store.Claimed(a) })
	sorted := lookupsOf(r.op.Client).sortOthers(ctx, others)
	sorted.warnOfLeft(r.want, slices.Concat(sorted.protected, sorted.undecided), r.op.Warn)
	return principalsOf(r.remove(ctx, sorted.removable))
}

// checkOthers says where a plan that makes a binding exclusive does less than it seems to.
func (p *bindingPlan) checkOthers(ctx context.Context) {
	want := p.After()
	if want.Role == "" || !attribute.Known(p.Planned, "effective_scope", principalsAttribute) {
		return
	}
	holders, _ := p.lookups.holders(ctx, want) // A scope that does not exist yet has none.
	sorted := p.lookups.sortOthers(ctx, slices.DeleteFunc(holders, func(a roles.Assignment) bool { return p.listed.has(a) || p.givesUp[a.Name] }))
	switch {
	case sameRoleAndScope(want, p.old):
		sorted.warnOfLeft(want, slices.Concat(sorted.protected, sorted.undecided), func(summary string, paragraphs ...string) {
			p.Warn(summary, report.Paragraphs(paragraphs...))
		})
	case len(sorted.removable) > 0:
		p.Warn("The next apply removes the principals that are not listed in "+describeBinding(want), report.Paragraphs(
			"A binding removes only those whom a refresh has found and a plan has shown, so this apply leaves them. Plan again after it:",
			report.SomeBullets(principalsOf(sorted.removable)...)))
	}
}

// roleGiver is a resource that is configured to give a role at a scope.
type roleGiver struct{}

// checkExclusive fails a plan in which an exclusive binding and another resource give one role at one scope. A scope or
// role that is unknown may turn out unchanged, and by then the apply would delete the other's assignment.
func (p *assignmentPlan) checkExclusive(exclusive bool) {
	want, known := p.After(), attribute.Known(p.Config, "scope", p.roleBy)
	if p.Applying || p.Private.RoleEntered || !known && (p.Creating() || len(p.changed) > 0) {
		return
	}
	if p.Private.RoleEntered = true; !known {
		want = p.old
	}
	ledger := lifecycle.LedgerOf[roleGiver](p.Client)
	sharedKeys, exclusiveKeys := p.Store.KeysOf(assignmentTo(want, "shared")), p.Store.KeysOf(assignmentTo(want, exclusiveAttribute))
	var rivals []roleGiver
	if exclusive {
		rivals = append(ledger.Enter(roleGiver{}, exclusiveKeys...), ledger.Entries(sharedKeys...)...)
	} else {
		ledger.Enter(roleGiver{}, sharedKeys...)
		rivals = ledger.Entries(exclusiveKeys...)
	}
	if len(rivals) > 0 {
		p.Fail("scope", fmt.Sprintf("Role %s at %s is given by an exclusive binding and by another resource", cmp.Or(want.RoleName, want.Role), want.Scope), report.Paragraphs(
			"The binding would remove what the other creates, at every apply. List all the principals in the binding, or turn exclusive off.",
			"Until the apply, an unknown scope or role counts as unchanged, and an unknown exclusive as true."))
	}
}
