package lifecycle

import (
	"context"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// Change is one resource's plan, as its Plan hook sees it. For a replacement there are two: an update, then a create.
type Change[T any] struct {
	*protocol.Plan
	Store *azure.Store[T]

	// A hook may set the rest.

	// Refine adds to the planned object what the hook has looked up, for the ledger.
	Refine func(T) T
	// AlsoGivesUp lists objects besides the resource's own that the apply deletes.
	AlsoGivesUp []T
	// NeverKept stops a replacement from keeping the object.
	NeverKept bool
	// OnUnguarded is called if this resource's plan finds that an object marked by Guard may be deleted on its way.
	OnUnguarded func()

	resource *Resource[T]
	// toGuard holds, by the key of an ID, what a delete would lose.
	toGuard map[string]string
	// warnedOfGap is set by the first object that may have one on its way to another resource.
	warnedOfGap bool
}

// Guard has an object that the resource may give up wait for its taker, rather than be deleted and created again.
// Given what that would lose, the plan fails where it cannot arrange the wait.
func (c *Change[T]) Guard(object T, loss string) { c.toGuard[c.Store.ID(object).Key()] = loss }

// Before is the object as state has it, and the zero T for a create.
func (c *Change[T]) Before() (object T) {
	if c.Creating() {
		return object
	}
	return c.resource.Expand(c.Prior)
}

// After is the object as it is planned so far.
func (c *Change[T]) After() T {
	object := c.resource.Expand(c.Planned)
	if c.Refine != nil {
		return c.Refine(object)
	}
	return object
}

// plan sets aside what SDKv2 planned, which compares strings and matches blocks by position.
func (r *Resource[T]) plan(ctx context.Context, plan *protocol.Plan) {
	change := &Change[T]{Plan: plan, Store: r.Store(plan.Client), resource: r, toGuard: map[string]string{}}
	if !plan.Destroying() {
		r.planValues(plan)
	}
	if r.HoldsOthers && !plan.Creating() {
		change.Guard(change.Before(), "Azure deletes the policies and role assignments at it too.")
	}
	if r.Plan != nil {
		r.Plan(ctx, change)
	}
	if !plan.Destroying() {
		r.planOmitted(plan)
	}
	if !plan.Creating() && !plan.Destroying() {
		planTimeouts(plan)
	}
	if !change.Store.AlwaysExists && !r.HoldsSeveral {
		change.enterInLedger(ctx)
	}
	change.checkOrder()
	plan.Private.PriorSeen = plan.Private.PriorSeen || plan.Replacing()
	if plan.Creating() && r.KeptThroughReplacement {
		key, _ := change.plannedKey()
		if change.NeverKept {
			key = ""
		}
		plan.Private.Replacement = &key
	}
}

func (r *Resource[T]) planValues(plan *protocol.Plan) {
	var wanted attribute.Map
	if r.Want != nil {
		wanted = r.Want(plan)
	}
	planned, changes := attribute.Map{}, plan.Creating()
	for name, field := range r.Fields {
		value, chosen := wanted[name]
		switch configured := plan.Config.GetAttr(name); {
		case chosen:
		case !field.Computed || !configured.IsNull():
			value = configured
		case plan.Creating():
			value = cty.UnknownVal(configured.Type())
		default:
			value = plan.Prior.GetAttr(name)
		}
		if !plan.Creating() {
			value = r.Spellings.keepPriorSpelling(name, plan.Prior.GetAttr(name), value)
			changes = changes || !value.RawEquals(plan.Prior.GetAttr(name))
		}
		planned[name] = value
	}
	if !changes {
		plan.Planned = plan.Prior
		return
	}
	plan.Planned = attribute.With(plan.Planned, planned)
	for _, name := range r.ForceNew {
		if !plan.Creating() && plan.Changes(name) {
			plan.Replace(name)
			plan.SetUnknown("id")
		}
	}
}

// planTimeouts makes new timeouts no change by themselves, as in azurerm, but part of any other.
func planTimeouts(plan *protocol.Plan) {
	const name = "timeouts"
	plan.Keep(name)
	switch configured := plan.Config.GetAttr(name); {
	case !plan.Changes() || configured.RawEquals(plan.Prior.GetAttr(name)):
	case plan.Config.IsWhollyKnown():
		plan.Set(name, configured)
	default:
		plan.SetUnknown(name) // The update may yet turn out to be no change.
	}
}

// plannedKey is the most exact key of the planned object. It is "" while the plan cannot tell which object that is.
func (c *Change[T]) plannedKey() (key string, known bool) {
	if !attribute.Known(c.Config, c.resource.Identity...) {
		return "", false
	}
	if keys := c.Store.KeysOf(c.After()); len(keys) > 0 {
		return keys[0], true
	}
	return "", false
}
