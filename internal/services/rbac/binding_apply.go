package rbac

import (
	"context"
	"slices"
	"sync"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// bindingApply takes a binding from the assignments that it has to those that the plan wants.
type bindingApply struct {
	op *assignmentOperation
	// want is what the wanted assignments have in common, and holders are those that give its role at its scope now.
	want    roles.Assignment
	holders []roles.Assignment

	mu sync.Mutex
	// inDoubt are creates that Azure may have applied, and refused are principals that someone else has given the role.
	inDoubt []roles.Assignment
	refused []string
	wrote   bool
}

func createBinding(ctx context.Context, op *assignmentOperation) {
	applyBinding(ctx, op, replacedBindingsOf(op.Client).take(op.Config))
}

func updateBinding(ctx context.Context, op *assignmentOperation) {
	applyBinding(ctx, op, bindingIn(op.Prior))
}

func applyBinding(ctx context.Context, op *assignmentOperation, before binding) {
	r, listed, shownOthers := &bindingApply{op: op}, listedIn(op.Planned), newPrincipalSet(before.others)
	if !op.Prior.IsNull() {
		before = before.afterImport(protocol.PrivateState(ctx).Import, op.Planned)
	}
	if !r.prepare(ctx, &before) {
		r.abandon(listed.sorted())
		r.recordFailure(ctx, before)
		return
	}
	after := binding{common: r.want}
	if sameRoleAndScope(r.want, before.common) {
		after.others = before.others
	} else {
		shownOthers = nil
	}

	var leaving []roles.Assignment
	for _, a := range slices.Concat(before.assignments, before.leftovers) {
		if sameRoleAndScope(r.want, a) && listed.has(a) {
			delete(listed, a.Principal)
			after.assignments = append(after.assignments, a)
		} else {
			leaving = append(leaving, a)
		}
	}
	offer(op, leaving)
	after.assignments = r.keep(ctx, after.assignments)
	if isExclusive(op.Planned) {
		r.adopt(ctx, func(a roles.Assignment) bool { return listed.has(a) && shownOthers.has(a) })
	}
	after.assignments = append(after.assignments, r.add(ctx, listed, len(leaving) > 0)...)

	if op.Failed() {
		before.assignments, before.leftovers = nil, nil
		r.recordFailure(ctx, before.with(append(after.assignments, withdraw(op, leaving)...), r.want))
		return
	}
	after = after.with(r.remove(ctx, leaving), r.want)
	if isExclusive(op.Planned) {
		after.others = r.removeOthers(ctx, newPrincipalSet(after.others))
	}
	after.record(ctx, op, op.Planned)
	if r.wrote {
		op.NoteWrite()
		warnOfFileDataRole(op, r.want)
	}
}

// with adds assignments to a binding. Those of another role or scope are leftovers. A new binding takes wanted's.
func (b binding) with(assignments []roles.Assignment, wanted roles.Assignment) binding {
	if b.common.Role == "" {
		b.common = wanted
	}
	held := newPrincipalSet(principalsOf(b.assignments))
	for _, a := range assignments {
		if sameRoleAndScope(b.common, a) && !held.has(a) {
			b.assignments, held[a.Principal] = append(b.assignments, a), true
		} else {
			b.leftovers = append(b.leftovers, a)
		}
	}
	return b
}

// prepare makes the reads that every write depends on.
func (r *bindingApply) prepare(ctx context.Context, before *binding) (ok bool) {
	op := r.op
	if r.want, ok = resolveRole(ctx, op, expandBinding(op.Planned)); !ok {
		return false
	}
	r.want.PrincipalType, r.want.AwaitsPrincipal = expandAccess(op.Config).PrincipalType, op.HasOwnTimeout()
	before.leftovers = readLeftovers(ctx, op, before.leftovers)
	var shown []string
	if isExclusive(op.Planned) && sameRoleAndScope(r.want, before.common) {
		shown = before.others
	}
	op.Fail(ctx, "apply", r.want, r.listHolders(ctx, shown))
	return !op.Failed()
}

// listHolders lists again while a principal that the plan showed is missing, since a stale listing would leave it the role.
func (r *bindingApply) listHolders(ctx context.Context, shown []string) (err error) {
	r.holders, err = azure.RetryStaleRead(ctx, azure.StaleReadLimit, "who holds "+describeBinding(r.want),
		func(ctx context.Context) ([]roles.Assignment, error) {
			atScope, err := roles.For(r.op.Client).AssignmentsAt(ctx, r.want.Scope)
			return slices.DeleteFunc(atScope, func(a roles.Assignment) bool { return a.Role != r.want.Role }), err
		},
		func(holders []roles.Assignment, err error) bool {
			listed := newPrincipalSet(principalsOf(holders))
			return err == nil && slices.ContainsFunc(shown, func(principal string) bool { return !listed[principal] })
		})
	return err
}

// recordFailure records what the binding holds. A create that holds nothing leaves no state, and so no taint.
func (r *bindingApply) recordFailure(ctx context.Context, b binding) {
	if b.leftovers = append(b.leftovers, r.inDoubt...); r.wrote {
		r.op.NoteWrite()
	}
	if !r.op.Prior.IsNull() {
		b.record(ctx, r.op, r.op.Prior)
	} else if held := slices.Concat(b.assignments, b.leftovers); len(held) > 0 {
		if b.common.Role == "" {
			b.common = roles.Assignment{Scope: held[0].Scope, Role: held[0].Role}
		}
		planned := r.op.Planned
		if b.common.Role != r.want.Role { // The binding that it replaces had another role, whose name is looked up.
			planned = attribute.With(planned, attribute.Map{roleNameAttribute: cty.NullVal(cty.String)})
		}
		b.record(ctx, r.op, planned)
	}
}

func deleteBinding(ctx context.Context, op *assignmentOperation) {
	b := bindingIn(op.Prior)
	if replacedBindingsOf(op.Client).leave(ctx, b) {
		op.WarnOfKept(b.common, "It is being replaced, so its role assignments pass to the new one rather than being deleted.")
		return
	}
	leaving := slices.Concat(b.assignments, readLeftovers(ctx, op, b.leftovers))
	if op.Failed() {
		return
	}
	offer(op, leaving)
	remaining := lifecycle.Each(op, leaving, func(op *assignmentOperation, a roles.Assignment) []roles.Assignment {
		if op.Delete(ctx, a) {
			return nil
		}
		return []roles.Assignment{a}
	})
	if op.Failed() {
		binding{common: b.common, others: b.others}.with(remaining, b.common).record(ctx, op, op.Prior)
	}
}
