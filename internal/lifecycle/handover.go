package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Action is what one resource's plan does with an object.
type Action int

// The actions. MayGiveUp is for a resource whose identity is not known until apply.
const (
	Keeps Action = iota
	MayGiveUp
	GivesUp
	Gains
)

// Entry is one resource's plan for one object.
type Entry[T any] struct {
	Action Action
	// Object is as it is planned, or as state has it if it is given up.
	Object T
	// Written is set if the plan writes the object, and Known if nothing about that is unknown.
	Written, Known bool
	// Destroyed is set if the resource gives it up by being destroyed, which Terraform does before its updates.
	Destroyed bool

	held T
	// guarded is set if the apply will wait for a taker rather than delete the object. loss says why it must.
	wantsGuard, guarded bool
	loss                string
	// inPlace is set if the resource is updated, rather than created or destroyed.
	inPlace bool
}

// Planned returns what this plan has said so far of the object that has a key.
func Planned[T any](client *azure.Client, key string) []Entry[T] {
	return LedgerOf[Entry[T]](client).Entries(key)
}

// enterInLedger records what the resource keeps, gives up and gains, and meets the entries of other resources.
func (c *Change[T]) enterInLedger(ctx context.Context) {
	before := c.Before()
	action, key := GivesUp, ""
	if !c.Destroying() {
		var known bool
		switch key, known = c.plannedKey(); {
		case c.Creating(), known && !slices.Contains(c.Store.KeysOf(before), key):
			action = Gains
		case known:
			action = Keeps
		case !c.Replacing():
			action = MayGiveUp
		}
	}
	for _, object := range c.AlsoGivesUp {
		c.enterHeld(ctx, GivesUp, object)
	}
	switch {
	case action == Keeps, action == MayGiveUp:
		c.enterHeld(ctx, action, before)
	case !c.Creating():
		c.enterHeld(ctx, GivesUp, before)
	}
	// Terraform drops the warnings of a replacement's second plan, so its gain is entered in the first too.
	if action == Gains && key != "" {
		c.enterGain(ctx, c.After())
	}
}

func (c *Change[T]) enterGain(ctx context.Context, object T) {
	c.enter(ctx, Entry[T]{Action: Gains, Object: object, Written: true, Known: !c.resource.HoldsSeveral && c.Config.IsWhollyKnown()}, c.Store.KeysOf(object))
}

// enterHeld enters an object that the resource has in state.
func (c *Change[T]) enterHeld(ctx context.Context, action Action, held T) {
	entry := Entry[T]{Action: action, Object: held, Destroyed: c.Destroying(), held: held}
	id, keys := c.Store.ID(held).Key(), c.Store.KeysOf(held)
	entry.loss, entry.wantsGuard = c.toGuard[id]
	if entry.Written = action != GivesUp && !c.resource.HoldsSeveral && c.Changes(); entry.Written {
		entry.Object, entry.Known = c.After(), c.Config.IsWhollyKnown()
		keys = append(keys, c.Store.KeysOf(entry.Object)...)
	}
	if entry.wantsGuard && action != Keeps && !c.Applying {
		// Only a delete can be told that its object is taken, and only by its own plan, which must therefore come second.
		isTaken := func() bool {
			return slices.ContainsFunc(LedgerOf[Entry[T]](c.Client).Entries(keys...), func(other Entry[T]) bool { return c.passes(entry, other) })
		}
		if !isTaken() {
			c.Client.AwaitRestOfPlan(ctx)
		}
		// An update becomes a replacement for that, which it may not in the plan that Terraform repeats during apply.
		if entry.guarded = isTaken() && (c.Destroying() || c.Replacing() || c.Refreshed && !c.resource.HoldsSeveral); entry.guarded {
			c.Private.HandOvers = append(c.Private.HandOvers, id)
			if !c.Destroying() {
				c.SetUnknown("id")
				c.Replace("id")
			}
		}
	}
	c.enter(ctx, entry, append(keys, id))
}

// passes reports that one entry gains the object that another gives up, or may.
func (c *Change[T]) passes(from, to Entry[T]) bool {
	return (from.Action == GivesUp || from.Action == MayGiveUp) && to.Action == Gains && slices.Contains(c.Store.KeysOf(from.held), c.Store.KeysOf(to.Object)[0])
}

// enter records an entry, and reports the first clash with an earlier one.
func (c *Change[T]) enter(ctx context.Context, own Entry[T], keys []string) {
	own.inPlace = !c.Creating() && !c.Destroying() && !c.Replacing()
	for _, other := range LedgerOf[Entry[T]](c.Client).Enter(own, slices.Compact(slices.Sorted(slices.Values(keys)))...) {
		switch undecided := own.Action == MayGiveUp || other.Action == MayGiveUp; {
		case c.passes(own, other):
			c.reportHandOver(ctx, own, other)
		case c.passes(other, own):
			c.reportHandOver(ctx, other, own)
		case own.Action != Gains && other.Action != Gains && (own.Action != other.Action || undecided) && c.Store.ID(own.held).Equal(c.Store.ID(other.held)):
			c.reportTwoHolders(own.held, undecided)
		default:
			continue
		}
		return
	}
}

// MovedAdvice ends every message about an object that changes hands.
const MovedAdvice = "To avoid this, key such resources with for_each rather than count, and write a moved block for each address that changes."

func (c *Change[T]) reportHandOver(ctx context.Context, holder, taker Entry[T]) {
	subject, users := c.resource.describe(c.Store, holder.held), ""
	if c.resource.InUse != nil && !holder.inPlace && !taker.inPlace {
		c.Check(ctx, func(ctx context.Context) { users = c.resource.InUse(ctx, c.Client, holder.held) })
	}
	switch {
	case c.Applying:
	case users != "":
		c.Fail("id", fmt.Sprintf("This plan passes %s to another resource while it is in use", subject), report.Paragraphs(
			"It leaves one resource address, and is configured at another. Terraform may delete the assignments that use it, and then fail to pass it on, "+
				"which would leave them deleted.", users, MovedAdvice))
	case holder.loss != "" && !holder.guarded:
		c.Fail("id", fmt.Sprintf("This plan could delete %s, which is still configured", subject), report.Paragraphs(
			"It leaves one resource address, and is configured at another. Terraform may run the old resource before the new one, which would delete it. "+holder.loss, MovedAdvice))
	case holder.guarded:
		if c.resource.HoldsOthers {
			c.checkNestedWait(c.Store.ID(holder.held), passedParent(subject))
			c.WaitsIn(c.resource.Parent(holder.held))
		}
		c.Warn(fmt.Sprintf("This plan passes %s to another resource", subject), report.Paragraphs(
			"It leaves one resource address, and is configured at another. The old resource waits for the new one to take it over.", MovedAdvice))
	default:
		if holder.wantsGuard && c.OnUnguarded != nil {
			c.OnUnguarded()
		}
		if c.warnedOfGap && c.resource.HoldsSeveral {
			return
		}
		c.warnedOfGap = true
		c.Warn(fmt.Sprintf("This plan passes %s to another resource", subject), report.Paragraphs(
			"It leaves one resource address, and is configured at another, as after a shifted count list or a renamed key. Terraform runs the two resources in either order. "+
				"It may be deleted and created again, with a gap in between, or both resources may fail and leave it to the next apply. "+
				"Under create_before_destroy, the new resource can fail in every apply.", MovedAdvice))
	}
}

// passedParent describes an object that holds others and changes hands. It is empty for a delete that waits in it.
type passedParent string

// WaitsIn notes that the resource's delete, of an object in a parent, waits for the rest of the apply.
func (c *Change[T]) WaitsIn(parent resourceid.ID) { c.checkNestedWait(parent, "") }

// checkNestedWait fails a plan in which the parent's taker would give up: Terraform starts its holder only after that delete.
func (c *Change[T]) checkNestedWait(parent resourceid.ID, subject passedParent) {
	if subject, met := Meet(c.Plan, subject, parent.Key()); met {
		c.Fail("id", fmt.Sprintf("This plan cannot pass %s to another resource", subject), report.Paragraphs(
			"It also removes a group in it, or the signed-in identity's role assignment at it. The two would wait for each other and fail, "+
				"after Terraform has deleted what depends on them.", MovedAdvice))
	}
}

// reportTwoHolders stops one resource from deleting an object that another has in state too, as after an import. The
// apply cannot catch that, since Terraform does not call on a resource that is unchanged.
func (c *Change[T]) reportTwoHolders(object T, undecided bool) {
	summary := "Two resources manage " + c.resource.describe(c.Store, object)
	const wayOut = "Take the resource that should no longer manage it out of state, with terraform state rm or a removed block that has destroy = false. " +
		"To find both, search the output of terraform show for its ID."
	if undecided {
		c.Warn(summary, report.Paragraphs("If the apply changes one and not the other, it deletes what the other is configured to have.", wayOut))
		return
	}
	c.Fail("id", summary, report.Paragraphs("This plan deletes it for one of them, while the other is still configured to have it.", wayOut))
}
