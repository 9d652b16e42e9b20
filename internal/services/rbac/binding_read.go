package rbac

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// holders lists the assignments of a binding's role at exactly its scope. A plan lists each scope once.
func (l *lookups) holders(ctx context.Context, common roles.Assignment) ([]roles.Assignment, error) {
	atScope, err := l.atScope.Get(ctx, common.Scope.Key(), func(ctx context.Context) ([]roles.Assignment, error) {
		return l.roles.AssignmentsAt(ctx, common.Scope)
	})
	return slices.DeleteFunc(slices.Clone(atScope), func(a roles.Assignment) bool { return a.Role != common.Role }), err
}

func byName(assignments []roles.Assignment) map[string]roles.Assignment {
	named := make(map[string]roles.Assignment, len(assignments))
	for _, a := range assignments {
		named[a.Name] = a
	}
	return named
}

func readBinding(ctx context.Context, op *assignmentOperation) {
	b, l, private := bindingIn(op.Prior), lookupsOf(op.Client), protocol.PrivateState(ctx)
	b.leftovers = refreshLeftovers(ctx, op)
	holders, err := l.holders(ctx, b.common)
	if errors.Is(err, azure.ErrGone) && time.Since(op.WrittenAt) <= op.Store.ReadLag {
		err = azure.ErrMayLag
	}
	if err != nil {
		if op.ReportUnread(ctx, b.common, err); op.Gone() && len(b.leftovers) > 0 {
			binding{common: b.common, leftovers: b.leftovers}.record(ctx, op, op.Prior)
		}
		return
	}

	importing := !attribute.IsSet(op.Prior, "scope")
	switch {
	case importing:
		pim, _ := l.pim(ctx, b.common.Scope) // Without an answer, it is the configuration that says which are the binding's.
		b.assignments, private.Import = slices.DeleteFunc(slices.Clone(holders), pim.Made), protocol.ImportedNow
	case private.Import != "":
		private.Import = protocol.ImportedEarlier
		fallthrough
	default:
		b.assignments = refreshAssignments(ctx, op, b.assignments, byName(holders))
	}

	own, leftovers := newPrincipalSet(principalsOf(b.assignments)), byName(b.leftovers)
	others := slices.DeleteFunc(holders, func(a roles.Assignment) bool { return own.has(a) || leftovers[a.Name].Name != "" })
	if isExclusive(op.Prior) {
		others = confirmRemovable(ctx, op, b, others)
	}
	b.others = principalsOf(others)
	b.record(ctx, op, op.Prior)
	if importing {
		op.RecordValues(attribute.Map{"principal_type": attribute.StringValue(commonType(b.assignments))})
	}
}

// refreshAssignments lets the listing confirm state, and reads any assignment singly that it lacks or shows changed.
func refreshAssignments(ctx context.Context, op *assignmentOperation, recorded []roles.Assignment, listed map[string]roles.Assignment) []roles.Assignment {
	return lifecycle.Each(op, recorded, func(op *assignmentOperation, a roles.Assignment) []roles.Assignment {
		asRecorded := func(read roles.Assignment) bool {
			return read.SameAccess(a) && op.Store.Shows(read, withTermsOf(read, a))
		}
		if asRecorded(listed[a.Name]) {
			return []roles.Assignment{listed[a.Name]}
		}
		switch current, err := op.Store.Refresh(ctx, a, op.WrittenAt, asRecorded); {
		case err == nil && current.SameAccess(a):
			return []roles.Assignment{current}
		case err == nil: // Someone has deleted it, and used its name for other access.
			return nil
		default:
			if op.ReportUnread(ctx, a, err); op.Gone() {
				return nil
			}
			return []roles.Assignment{a}
		}
	})
}

// commonType is "" unless every principal has the same type.
func commonType(assignments []roles.Assignment) string {
	types := slices.Compact(attribute.Each(assignments, func(a roles.Assignment) string { return a.PrincipalType }))
	if len(types) != 1 {
		return ""
	}
	return types[0]
}
