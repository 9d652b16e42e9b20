package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
)

// shownDiagnostics keeps one cause, such as a missing right, from being reported for each of hundreds of objects.
const shownDiagnostics = 5

// Enter tells the ledger what a resource that HoldsSeveral does with one object.
func (c *Change[T]) Enter(ctx context.Context, action Action, object T) {
	if action == Gains {
		c.enterGain(ctx, object)
	} else {
		c.enterHeld(ctx, action, object)
	}
}

// Each works on several of a resource's objects at a time, each in an operation of its own that records nothing. It
// joins their results in order, and passes on their first few diagnostics.
func Each[T, Item any](op *Operation[T], items []Item, work func(op *Operation[T], item Item) []T) []T {
	parts := make([]Operation[T], len(items))
	objects := make([][]T, len(items))
	op.Client.RunEach(len(items), func(i int) (failed bool) {
		parts[i] = *op
		parts[i].diags, parts[i].recorded = nil, nil
		objects[i] = work(&parts[i], items[i])
		return parts[i].Failed()
	})
	bySeverity := map[diag.Severity]diag.Diagnostics{}
	for i := range parts {
		for _, d := range parts[i].diags {
			bySeverity[d.Severity] = append(bySeverity[d.Severity], d)
		}
	}
	for _, severity := range []diag.Severity{diag.Warning, diag.Error} {
		diags := bySeverity[severity]
		if more := len(diags) - shownDiagnostics; more > 0 {
			diags = diags[:shownDiagnostics]
			diags[shownDiagnostics-1].Detail += fmt.Sprintf("\n\nThis resource has %d more such messages, each for another %s.", more, op.Store.Noun)
		}
		op.Report(diags)
	}
	return slices.Concat(objects...)
}
