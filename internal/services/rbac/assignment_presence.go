package rbac

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const presenceLimit = 10 * time.Second

// planPresence keeps a grant whose scope is replaced under the same ID. Azure deletes the assignment with the scope,
// and the unknown ID then turns out equal. Terraform calls no update if the plan that it repeats during apply is empty,
// so that plan has to look. Nothing tells it from a plan with -refresh=false, which therefore looks too.
//
// leftover_ids is what keeps the update alive, so a first plan that may come to that must not promise it.
func (p *assignmentPlan) planPresence(ctx context.Context) {
	unchecked := !p.service.refreshed.Load() && !p.Changes() && canComeBack(p.old.Scope)
	switch {
	case !p.Config.IsWhollyKnown():
	case unchecked && p.old.Scope.Kind() == resourceid.KindManagementGroup && p.service.tree.Unsettled(p.old.Scope):
		// The update looks, since it can wait for access to a new group.
	case unchecked && p.service.hasGone(ctx, p.old):
		p.Warn("Role assignment "+p.old.Name+" is missing", "Azure deletes an assignment with its scope, as when that is replaced. This update writes it again at "+p.old.Scope.String()+".")
	default:
		return
	}
	p.SetUnknown("leftover_ids")
}

// canComeBack reports a scope that one apply can delete and then create under the same ID.
func canComeBack(scope resourceid.ID) bool {
	_, inSubscription := scope.Subscription()
	return scope.Kind() == resourceid.KindManagementGroup || inSubscription && scope.Kind() != resourceid.KindSubscription
}

// hasGone is false if Azure does not say, so that a plan without a refresh still needs no access.
func (s *service) hasGone(ctx context.Context, a roles.Assignment) bool {
	if s.unanswered.Load() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, presenceLimit)
	defer cancel()
	if _, listed := s.roles.ListedAtScope(ctx, a); listed {
		return false
	}
	_, err := s.rereadAssignment(ctx, a, anything)
	if err != nil {
		tflog.Info(ctx, fmt.Sprintf("looking for %s: %s", a.ID(), err))
		s.unanswered.CompareAndSwap(false, ctx.Err() != nil)
	}
	return errors.Is(err, errGone)
}

// stands reports whether Azure still has an assignment that an update would otherwise not write.
func (s *service) stands(ctx context.Context, a roles.Assignment) bool {
	_, err := s.rereadAssignment(ctx, a, anything)
	return err == nil
}
