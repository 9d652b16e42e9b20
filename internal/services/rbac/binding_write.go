package rbac

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// keep writes an assignment that stays only if its description or condition changes, or if it went with its scope.
func (r *bindingApply) keep(ctx context.Context, staying []roles.Assignment) []roles.Assignment {
	listed := byName(r.holders)
	// A replacement is how a user has one restored that a refresh, so soon after a write, would not call deleted.
	restores := r.op.Prior.IsNull() || !slices.ContainsFunc(staying, func(a roles.Assignment) bool { return listed[a.Name].Name != "" })
	return lifecycle.Each(r.op, staying, func(op *assignmentOperation, recorded roles.Assignment) []roles.Assignment {
		current, found := listed[recorded.Name]
		var err error
		if !found && (restores || !op.Store.Shows(recorded, withTermsOf(recorded, r.want))) {
			current, err = op.Store.Read(ctx, recorded)
		} else if !found {
			current = recorded
		}
		if restores && errors.Is(err, azure.ErrGone) {
			want := assignmentTo(r.want, recorded.Principal)
			want.Name = recorded.Name
			return r.create(ctx, op, want)
		}
		if op.Store.Claim(recorded); err != nil {
			op.Fail(ctx, "update", recorded, err)
			return []roles.Assignment{recorded}
		}
		return []roles.Assignment{r.update(ctx, op, withTermsOf(current, recorded))}
	})
}

func (r *bindingApply) update(ctx context.Context, op *assignmentOperation, recorded roles.Assignment) roles.Assignment {
	want := withTermsOf(recorded, r.want)
	if op.Store.Shows(recorded, want) {
		return recorded
	}
	result, err := op.Store.Update(ctx, recorded, want, op.WrittenAt, func(current roles.Assignment) error {
		if op.Store.Shows(current, recorded) || op.Store.Shows(current, want) {
			return nil
		}
		return errors.New("it changed since the plan was made, and the update would overwrite that. Nothing was written to it: plan again, with refresh on")
	})
	r.note(func() { r.wrote = r.wrote || result.Sent || azure.InDoubt(err) })
	if op.Fail(ctx, "update", want, err); err != nil {
		return recorded
	}
	op.WarnIfUnconfirmed(result)
	return want
}

// adopt lets an exclusive binding take the assignments of other holders that are now listed, unless they may be PIM's.
func (r *bindingApply) adopt(ctx context.Context, shown func(roles.Assignment) bool) {
	for _, a := range r.holders {
		if !shown(a) {
			continue
		}
		if pim, _ := lookupsOf(r.op.Client).pim(ctx, a.Scope); pim.Plain(a) {
			r.op.Store.Leave(a)
		}
	}
}

// add starts with the principals that already have the role, so that it makes nothing if one of those is refused.
func (r *bindingApply) add(ctx context.Context, joining principalSet, alsoDeletes bool) []roles.Assignment {
	holding := newPrincipalSet(principalsOf(r.holders))
	contested := slices.DeleteFunc(joining.sorted(), func(principal string) bool { return !holding[principal] })
	fresh := slices.DeleteFunc(joining.sorted(), func(principal string) bool { return holding[principal] })
	var added []roles.Assignment
	for _, principals := range [][]string{contested, fresh} {
		added = append(added, lifecycle.Each(r.op, principals, func(op *assignmentOperation, principal string) []roles.Assignment {
			var stopped bool
			r.note(func() { stopped = len(r.refused) > 0 })
			if stopped {
				r.abandon([]string{principal})
				return nil
			}
			return r.create(ctx, op, assignmentTo(r.want, principal))
		})...)
	}
	if len(r.refused) > 0 {
		taken := newPrincipalSet(principalsOf(added))
		r.reportRefused(ctx, newPrincipalSet(append(slices.DeleteFunc(contested, func(principal string) bool { return taken[principal] }), r.refused...)), alsoDeletes)
	}
	return added
}

var errConditionsVary = errors.New("the binding's principals have different conditions, so there is none to give a new one. Set condition, and take it out of ignore_changes")

func (r *bindingApply) create(ctx context.Context, op *assignmentOperation, want roles.Assignment) []roles.Assignment {
	if want.Description == varies {
		want.Description = ""
	}
	result, err := azure.Result[roles.Assignment]{}, context.Cause(ctx)
	if want.Condition == varies {
		err = errConditionsVary
	}
	if err == nil {
		result, err = op.Store.Create(ctx, want)
	} else {
		r.abandon([]string{want.Principal})
	}
	exists, isRefused := errors.AsType[*azure.ExistsError[roles.Assignment]](err)
	r.note(func() {
		r.wrote = r.wrote || result.Sent
		if isRefused = isRefused && exists.Same; isRefused {
			r.refused = append(r.refused, want.Principal)
		} else if err != nil && result.Exists {
			r.inDoubt = append(r.inDoubt, result.Object)
		}
	})
	if err == nil {
		op.WarnIfUnconfirmed(result)
		return []roles.Assignment{result.Object}
	} else if !isRefused {
		op.Fail(ctx, "create", want, err)
	}
	return nil
}

// abandon keeps another resource from deleting an assignment that the binding was to take.
func (r *bindingApply) abandon(principals []string) {
	for _, principal := range principals {
		if left, exists := r.op.Store.Abandon(assignmentTo(r.want, principal)); exists {
			r.note(func() { r.inDoubt = append(r.inDoubt, left) })
		}
	}
}

// reportRefused offers an import only where that would work, and would lose none of the binding's assignments.
func (r *bindingApply) reportRefused(ctx context.Context, principals principalSet, alsoDeletes bool) {
	pim, _ := lookupsOf(r.op.Client).pim(ctx, r.want.Scope) // Without an answer, an import takes every holder.
	throughPIM := principalsOf(slices.DeleteFunc(slices.Clone(r.holders), func(a roles.Assignment) bool { return !principals.has(a) || !pim.Made(a) }))
	var advice []string
	switch {
	case len(throughPIM) > 0:
		advice = []string{"Nothing was deleted. These have the role through Privileged Identity Management, and an import leaves them out. " +
			"Take them off the list, or end that access first:", report.SomeBullets(throughPIM...)}
	case alsoDeletes:
		advice = []string{"Nothing was deleted. Take them off the list, and apply. To manage their role assignments here, list them again after that, and the error says how to import them. " +
			"An import now would leave the role assignments that this change deletes in Azure, and in no state."}
	default:
		importIt := "import the binding, using this resource's own address."
		if !r.op.Prior.IsNull() {
			importIt = "remove this resource from state with terraform state rm, and import it again at the same address."
		}
		advice = []string{
			"Nothing was deleted. Take them off the list or, to manage their role assignments here, " + importIt + " That writes nothing, and leaves out principals that are not listed:",
			r.op.ImportBlock(r.want),
			"If another resource has one in state, take that out of state with a removed block that has destroy = false. " +
				"If this is a replacement under create_before_destroy, they are this resource's own: run terraform untaint, or leave out -replace.",
		}
	}
	r.op.Report(report.Failure("apply", describeBinding(r.want),
		fmt.Errorf("a role assignment already exists there for these principals, and no resource in this apply is removing it:\n%s", report.SomeBullets(principals.sorted()...)), advice...))
}

// remove returns the assignments that it failed to delete.
func (r *bindingApply) remove(ctx context.Context, leaving []roles.Assignment) []roles.Assignment {
	r.wrote = r.wrote || len(leaving) > 0
	return lifecycle.Each(r.op, leaving, func(op *assignmentOperation, a roles.Assignment) []roles.Assignment {
		if op.Fail(ctx, "delete", a, op.Store.Remove(ctx, a), "It stays in state, and the next apply tries again."); op.Failed() {
			return []roles.Assignment{a}
		}
		return nil
	})
}

func (r *bindingApply) note(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}
