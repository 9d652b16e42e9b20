package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// Operation is one create, read, update or delete. State stays as it was until the operation records something.
type Operation[T any] struct {
	Client *azure.Client
	Store  *azure.Store[T]
	// Prior is null in a create. Planned and Config are null in a read or a delete.
	Prior, Planned, Config cty.Value
	// WrittenAt is when the resource last wrote to Azure before this operation, or the zero time if that is not known.
	WrittenAt time.Time

	resource *Resource[T]
	private  *protocol.Private
	// recorded is the new state, or nil if there is none yet. Empty, it takes the resource out of state.
	recorded attribute.Map
	diags    diag.Diagnostics
}

// Step is a create, read, update or delete.
type Step[T any] func(context.Context, *Operation[T])

// operation adapts the resource's own step, if it has one, or else the standard one.
func (r *Resource[T]) operation(run, standard Step[T]) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	if run == nil {
		run = standard
	}
	return protocol.Operation(func(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
		op := &Operation[T]{
			Client: client, Store: r.Store(client), Prior: d.GetRawState(), Planned: d.GetRawPlan(), Config: d.GetRawConfig(),
			resource: r, private: protocol.PrivateState(ctx),
		}
		op.WrittenAt = op.private.WrittenAt
		run(ctx, op)
		if op.Planned.IsNull() && op.Failed() && len(op.recorded) > 0 {
			protocol.RecordRemaining(ctx, cty.ObjectVal(op.recorded))
		}
		return append(op.diags, diag.FromErr(op.save(d))...)
	})
}

func (r *Resource[T]) refresh(ctx context.Context, client *azure.Client, state cty.Value) protocol.Refreshed {
	none, private := cty.NullVal(state.Type()), protocol.PrivateState(ctx)
	op := &Operation[T]{Client: client, Store: r.Store(client), Prior: state, Planned: none, Config: none, WrittenAt: private.WrittenAt, resource: r, private: private}
	if r.Read != nil {
		r.Read(ctx, op)
	} else {
		op.Read(ctx)
	}
	if op.keepsPrior() {
		return protocol.Refreshed{Diagnostics: op.diags}
	}
	return protocol.Refreshed{Save: op.save, Diagnostics: op.diags}
}

// importObject reads the object itself, so that one that cannot be read is an error rather than a warning.
func (r *Resource[T]) importObject(ctx context.Context, d *schema.ResourceData, client *azure.Client) error {
	at, err := r.ParseID(strings.TrimSpace(d.Id()))
	if err != nil {
		return err
	}
	op := &Operation[T]{Store: r.Store(client), Prior: cty.NullVal(cty.DynamicPseudoType), Planned: cty.NullVal(cty.DynamicPseudoType), resource: r}
	read := op.Store.Read
	if r.Import != nil {
		read = func(ctx context.Context, at T) (T, error) { return r.Import(ctx, client, at) }
	}
	object, err := read(ctx, at)
	if err != nil {
		return fmt.Errorf("reading %s: %w", d.Id(), err)
	}
	op.Record(op.Prior, object)
	return op.save(d)
}

// Create makes the object, and records it.
func (op *Operation[T]) Create(ctx context.Context, want T) (azure.Result[T], bool) {
	result, err := op.Store.Create(ctx, want)
	var advice string
	if result.Exists && azure.InDoubt(err) {
		advice = "Azure may have created it anyway, so it is recorded in state. The next plan finds out."
		if op.Prior.IsNull() {
			advice = "Azure may have created it anyway, so it is recorded in state as tainted. " +
				"The next plan finds out: it creates what is missing, and replaces what exists unless you run `terraform untaint`."
		}
	}
	op.finishWrite(result)
	op.Fail(ctx, "create", want, err, advice)
	return result, err == nil
}

// Read refreshes the object, and records it.
func (op *Operation[T]) Read(ctx context.Context) (T, bool) {
	recorded, unchanged := op.resource.Expand(op.Prior), false
	current, err := op.Store.Refresh(ctx, recorded, op.WrittenAt, func(read T) bool {
		unchanged = op.matchesPrior(read)
		return unchanged
	})
	switch {
	case err != nil:
		op.ReportUnread(ctx, recorded, err)
	case unchanged: // Refresh returns the first read that matches, which need not be flattened again.
		op.recorded = op.Prior.AsValueMap()
	default:
		op.Record(op.Prior, current)
	}
	return current, err == nil
}

func (op *Operation[T]) matchesPrior(read T) bool {
	for name, value := range op.flatten(read, op.Prior) {
		if !value.RawEquals(op.Prior.GetAttr(name)) {
			return false
		}
	}
	return true
}

// ReportUnread says what becomes of an object in state that a refresh has failed to read, if it has.
func (op *Operation[T]) ReportUnread(ctx context.Context, recorded T, err error) {
	if err == nil {
		return
	}
	switch subject := op.resource.describe(op.Store, recorded); {
	case errors.Is(err, azure.ErrMayLag):
		op.Warn("Azure does not show "+subject, fmt.Sprintf("It was written at %s, and reads can miss a write for %.0f minutes, so it stays in state. "+
			"If it was really deleted, plan again after %s, or use -replace.",
			op.WrittenAt.Format(time.RFC3339), op.Store.ReadLag.Minutes(), op.WrittenAt.Add(op.Store.ReadLag).Format(time.RFC3339)))
	case errors.Is(err, azure.ErrGone):
		op.recorded = attribute.Map{}
	case errors.Is(err, azure.ErrHidden) && azure.IsOtherTenant(err):
		op.Warn("Cannot read "+subject, otherTenantAdvice, err.Error())
	case errors.Is(err, azure.ErrHidden), azure.IsForbidden(err):
		op.Warn("Cannot read "+subject, "Nothing shows that it was deleted, so it stays in state as it was last seen. Access to a new management group "+
			"can take 15 minutes to arrive. Otherwise, give the signed-in identity Reader on a management group above it.", err.Error())
	default:
		op.Fail(ctx, "read", recorded, err)
	}
}

// Gone reports that Read has found the object to be gone.
func (op *Operation[T]) Gone() bool { return op.recorded != nil && len(op.recorded) == 0 }

// Update writes the object in place, and records it.
func (op *Operation[T]) Update(ctx context.Context, want T) (azure.Result[T], bool) {
	result, err := op.Store.Update(ctx, op.resource.Expand(op.Prior), want, op.WrittenAt, op.checkUnchanged)
	if errors.Is(err, azure.ErrGone) {
		err = fmt.Errorf("it no longer exists, and the plan did not show it being created. Nothing was written: plan again.\n\n%w", err)
	}
	op.finishWrite(result)
	op.Fail(ctx, "update", want, err)
	return result, err == nil
}

// Recreate is Update for a change that takes a delete and a create. It records whichever object Azure is left with.
func (op *Operation[T]) Recreate(ctx context.Context, want T) {
	result, err := op.Store.Recreate(ctx, op.resource.Expand(op.Prior), want, op.WrittenAt, op.checkUnchanged)
	op.finishWrite(result)
	var advice string
	switch {
	case errors.Is(err, azure.ErrRestored):
		op.Record(op.Prior, result.Object)
		advice = "What Azure generates for it, such as a system-assigned identity, is new. Apply again soon, with the change corrected or reverted, so that what refers to it follows."
	case errors.Is(err, azure.ErrLeftDeleted) && !result.Sent:
		op.ForgetWrite()
	}
	op.Fail(ctx, "recreate", want, err, advice)
}

// checkUnchanged refuses an object in which an argument is neither as the plan found it nor as the plan wants it.
func (op *Operation[T]) checkUnchanged(current T) error {
	var changed []string
	for name, value := range op.flatten(current, op.Prior) {
		field, spellings := op.resource.Fields[name], op.resource.Spellings
		// Adopted state may lack what Azure fills in.
		if field != nil && (field.Required || field.Optional) && (!field.Computed || !spellings.Same(name, op.Prior.GetAttr(name), cty.NullVal(value.Type()))) &&
			!spellings.Same(name, op.Prior.GetAttr(name), value) && !spellings.Same(name, op.Planned.GetAttr(name), value) {
			changed = append(changed, name)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	slices.Sort(changed)
	return fmt.Errorf("its %s changed since the plan was made, and the update would overwrite that. Nothing was written: plan again, with refresh on", strings.Join(changed, " and "))
}

func (op *Operation[T]) finishWrite(result azure.Result[T]) {
	if result.Sent {
		op.NoteWrite()
	}
	if result.Exists {
		op.Record(op.Planned, result.Object)
	}
	op.WarnIfUnconfirmed(result)
}

// WarnIfUnconfirmed does not fail, since an error would taint the object, and the next apply would destroy it.
func (op *Operation[T]) WarnIfUnconfirmed(result azure.Result[T]) {
	if result.Unconfirmed != nil {
		op.Warn("Could not read back "+op.resource.describe(op.Store, result.Object),
			"Azure completed the write, so it is recorded in state. The next plan reads it again.", result.Unconfirmed.Error())
	}
}

// flatten gives the object's values in the spelling of the held ones, wherever the two mean the same.
func (op *Operation[T]) flatten(object T, held cty.Value) attribute.Map {
	values := op.resource.Flatten(object, held)
	if !held.IsNull() {
		for name, value := range values {
			values[name] = op.resource.Spellings.keepPriorSpelling(name, held.GetAttr(name), value)
		}
	}
	return values
}

// Record makes state describe the object, and take the other values from held, which is Prior or Planned.
func (op *Operation[T]) Record(held cty.Value, object T) {
	op.recorded = attribute.Map{}
	if !held.IsNull() {
		op.recorded = held.AsValueMap()
	}
	maps.Copy(op.recorded, op.flatten(object, held))
}

// RecordValues adds to what has been recorded or, failing that, to the prior state.
func (op *Operation[T]) RecordValues(values attribute.Map) {
	if op.recorded == nil {
		op.recorded = op.Prior.AsValueMap()
	}
	maps.Copy(op.recorded, values)
}

// Revert takes back what has been recorded.
func (op *Operation[T]) Revert() { op.recorded = nil }

// HasOwnTimeout reports whether the configuration sets this create's or update's timeout.
func (op *Operation[T]) HasOwnTimeout() bool {
	if op.Prior.IsNull() {
		return attribute.IsSet(op.Config.GetAttr("timeouts"), "create")
	}
	return attribute.IsSet(op.Config.GetAttr("timeouts"), "update")
}

// NoteWrite starts the lag window, for a write that did not go through the Operation.
func (op *Operation[T]) NoteWrite() { op.private.WrittenAt = time.Now().UTC() }

// ForgetWrite has the next refresh believe at once that the recorded object does not exist.
func (op *Operation[T]) ForgetWrite() { op.private.WrittenAt = time.Time{} }
