package rbac

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
)

// leftoversIn gives the assignments that a failed apply left behind, of which state has only the IDs.
func leftoversIn(state cty.Value) []roles.Assignment {
	return attribute.Each(attribute.Strings(state, leftoversAttribute), func(id string) roles.Assignment {
		leftover, _ := parseAssignmentID(id) // The provider wrote it.
		return leftover
	})
}

// refreshLeftovers drops those that are gone.
func refreshLeftovers(ctx context.Context, op *assignmentOperation) []roles.Assignment {
	return lifecycle.Each(op, leftoversIn(op.Prior), func(op *assignmentOperation, leftover roles.Assignment) []roles.Assignment {
		switch current, err := op.Store.Refresh(ctx, leftover, op.WrittenAt, func(roles.Assignment) bool { return true }); {
		case err == nil:
			return []roles.Assignment{current}
		case errors.Is(err, azure.ErrGone):
			return nil
		}
		return []roles.Assignment{leftover}
	})
}

// readLeftovers leaves one that reads do not show as its bare ID, which is enough to delete it. Any other error
// fails the operation.
func readLeftovers(ctx context.Context, op *assignmentOperation, leftovers []roles.Assignment) []roles.Assignment {
	return lifecycle.Each(op, leftovers, func(op *assignmentOperation, leftover roles.Assignment) []roles.Assignment {
		current, err := op.Store.Read(ctx, leftover)
		if err == nil {
			return []roles.Assignment{current}
		} else if !errors.Is(err, azure.ErrGone) {
			op.Fail(ctx, "read", leftover, fmt.Errorf("it is in %s: %w", leftoversAttribute, err))
		}
		return []roles.Assignment{leftover}
	})
}
