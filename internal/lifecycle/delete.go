package lifecycle

import (
	"context"
	"errors"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

var errTainted = errors.New("it is tainted, so the plan could not check what deleting it would lose, or whether another resource is configured to have it. " +
	"Nothing was changed: run terraform untaint, and plan again")

// Delete deletes an object, unless another resource takes it. It reports whether the resource is rid of it.
func (op *Operation[T]) Delete(ctx context.Context, object T, advice ...string) bool {
	var err error
	switch {
	case op.handsOver(object):
		err = op.handOver(ctx, object, nil)
	case op.private.Replacement != nil:
		err = op.Store.RemoveForReplacement(ctx, object)
	case op.IsDeposed():
		err = op.removeDeposed(ctx, object)
	default:
		err = op.Store.Remove(ctx, object)
	}
	op.Fail(ctx, "delete", object, err, advice...)
	return err == nil
}

// removeDeposed leaves in Azure what the store will not delete, since every later apply would fail the same way.
func (op *Operation[T]) removeDeposed(ctx context.Context, object T) error {
	err := op.Store.RemoveDeposed(ctx, object)
	if errors.Is(err, azure.ErrWouldLockOut) {
		op.KeepDeposed(object, "It may be the signed-in identity's only way to assign roles there.")
		return nil
	}
	return err
}

// IsDeposed reports the delete of an object that create_before_destroy has replaced.
func (op *Operation[T]) IsDeposed() bool { return op.private.IsDeposed(op.Client) }

// KeepDeposed ends the delete of a deposed object by leaving it in Azure, where a resource that starts later can take it.
func (op *Operation[T]) KeepDeposed(object T, loss string) {
	op.Store.Leave(object)
	op.warnWithImport(object, loss+" Under create_before_destroy the apply cannot tell whether another resource is configured to have it, so it leaves state "+
		"and stays in Azure. If no resource should have it, delete it in Azure. If one should, and this apply stops before that one has taken it, import it:")
}

// Keeps reports whether the delete of the resource's own object is over without deleting it: the object is coming back,
// goes to another resource, or cannot safely be replaced.
func (op *Operation[T]) Keeps(ctx context.Context, object T) bool {
	replacement := op.private.Replacement
	switch {
	case op.ComesBack(object) && op.Store.Leave(object, slices.DeleteFunc([]string{*replacement}, op.isKeyOf(object))...):
		op.WarnOfKept(object, "It is being replaced by the same one, so it is written again rather than deleted.")
	case op.handsOver(object):
		op.Delete(ctx, object)
	case replacement != nil && op.resource.HoldsOthers && !op.private.PriorSeen && *replacement != "" && !op.ComesBack(object):
		op.Fail(ctx, "replace", object, op.handOver(ctx, object, errTainted))
	case op.resource.HoldsOthers && op.IsDeposed():
		taken, err := op.Store.HandOverDeposed(ctx, object)
		op.Fail(ctx, "delete", object, err)
		return taken || err != nil
	default:
		return false
	}
	return true
}

// ComesBack reports the delete half of a replacement whose create makes the same object, but for a generated name.
func (op *Operation[T]) ComesBack(object T) bool {
	key := op.private.Replacement
	switch {
	case key == nil:
		return false
	case *key == "":
		return op.Store.AlwaysExists // As with an association, for which doing nothing is the safe guess.
	}
	return op.isKeyOf(object)(*key) || op.Store.WithName != nil && op.isKeyOf(op.Store.WithName(object, ""))(*key)
}

func (op *Operation[T]) isKeyOf(object T) func(string) bool {
	return func(key string) bool { return slices.Contains(op.Store.KeysOf(object), key) }
}

func (op *Operation[T]) handsOver(object T) bool {
	return slices.Contains(op.private.HandOvers, op.Store.ID(object).Key())
}

// handOver waits for another resource to take the object. If none does, it fails with untaken or, given none, leaves the
// object for a taker that Terraform starts only after this delete.
func (op *Operation[T]) handOver(ctx context.Context, object T, untaken error) error {
	taken, err := op.Store.HandOver(ctx, object)
	if taken || err != nil {
		return err
	}
	if untaken == nil && op.Store.Leave(object) {
		op.WarnOfKept(object, "Another resource is configured to have it, and has not started yet.")
	}
	return untaken
}

// WarnOfKept says that a delete has left its object for a create that comes later.
func (op *Operation[T]) WarnOfKept(object T, why string) {
	op.warnWithImport(object, why+" If this apply stops before that write, it stays in Azure and in no state. Then import it:")
}

func (op *Operation[T]) warnWithImport(kept T, detail string) {
	op.Warn("Kept "+op.resource.describe(op.Store, kept), detail, op.ImportBlock(kept),
		"If the resource that should have it still holds another, import it to a temporary resource, and remove that again before you apply.")
}
