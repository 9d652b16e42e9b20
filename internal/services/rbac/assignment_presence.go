package rbac

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const presenceLimit = 10 * time.Second

// planPresence keeps a role assignment whose scope is replaced under the same ID. Azure deletes the assignment with the scope,
// and the unknown ID then turns out equal. Terraform calls no update if the plan that it repeats during apply is empty,
// so that plan has to look. Nothing tells it from a plan with -refresh=false, which therefore looks too.
//
// leftover_ids is what keeps the update alive, so a first plan that may come to that must not promise it.
func (p *assignmentPlan) planPresence(ctx context.Context) {
	unchecked := !p.Refreshed && !p.Changes() && canComeBack(p.old.Scope)
	switch {
	case !p.Config.IsWhollyKnown():
	case p.Private.Unanswered:
		// It may never have been made, while another resource is about to delete the one that gives this access.
	case unchecked && isAtNewGroup(p.Client, p.old):
		// The update looks, since it can wait for access to a new group.
	case unchecked && p.lookups.hasGone(ctx, p.old):
		p.Warn("Role assignment "+p.old.Name+" is missing", "Azure deletes an assignment with its scope, as when that is replaced. This update writes it again at "+p.old.Scope.String()+".")
	default:
		return
	}
	p.SetUnknown(leftoversAttribute)
}

// canComeBack reports a scope that one apply can delete and then create under the same ID.
func canComeBack(scope resourceid.ID) bool {
	_, inSubscription := scope.Subscription()
	return scope.Kind() == resourceid.KindManagementGroup || inSubscription && scope.Kind() != resourceid.KindSubscription
}

// hasGone is false if Azure does not say, so that a plan without a refresh still needs no access.
func (l *lookups) hasGone(ctx context.Context, a roles.Assignment) bool {
	if l.unanswered.Load() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, presenceLimit)
	defer cancel()
	// Only the scope's own listing will do, since the subscription's may be older than the scope.
	store := l.roles.Assignments
	listings := store.Listings(a)
	if _, listed := store.Listed(ctx, a, listings[max(len(listings)-1, 0):]); listed {
		return false
	}
	_, err := store.Read(ctx, a)
	if err != nil {
		tflog.Info(ctx, fmt.Sprintf("looking for %s: %s", a.ID(), err))
		l.unanswered.CompareAndSwap(false, ctx.Err() != nil)
	}
	return errors.Is(err, azure.ErrGone)
}
