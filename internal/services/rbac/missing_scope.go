package rbac

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// maxScopeChecks is how many scopes a plan reads and does not find missing. It leaves most of the read bucket to the rest.
const maxScopeChecks = 100

// scopeChecks shares a plan's reads of new role assignments' scopes, and gathers the missing ones into one warning.
type scopeChecks struct {
	reads azure.Memo[string, struct{}]

	mu     sync.Mutex
	checks int
	// missing holds the subscriptions, resource groups and resources that Azure has said do not exist.
	missing []resourceid.ID
	// unreported holds those of them that a resource needs, and that no warning has named yet.
	unreported []resourceid.ID
	reported   map[string]bool
}

// warnOfMissingScope checks a scope that is new to the resource. The first resource to find one missing waits for the
// rest of the plan, and warns for all. A management group is left to the apply, since this plan may create it in any order.
func (p *assignmentPlan) warnOfMissingScope(ctx context.Context) {
	scope := scopeIn(attribute.StringOf(p.Config, "scope"))
	_, inSubscription := scope.Subscription()
	acrossTenants := p.Config.Type().HasAttribute(delegatedAttribute) && attribute.IsSet(p.Config, delegatedAttribute)
	if !inSubscription || acrossTenants || !p.Creating() && !p.Changes("scope") {
		return
	}
	checks, warnsForAll := &p.lookups.scopes, false
	p.CheckAfterOthers(ctx, func(ctx context.Context) bool {
		warnsForAll = warnsForAll || checks.check(ctx, p.lookups.roles, scope)
		return warnsForAll
	})
	if !warnsForAll {
		return
	}
	if missing := checks.takeUnreported(); !p.Applying {
		p.Warn(missingScopesWarning(missing))
	}
}

func missingScopesWarning(missing []resourceid.ID) (summary, detail string) {
	slices.SortFunc(missing, func(a, b resourceid.ID) int { return strings.Compare(a.Key(), b.Key()) })
	summary = fmt.Sprintf("Roles are to be assigned in %s %s, which does not exist", missing[0].Kind(), missing[0].Name())
	if len(missing) > 1 {
		summary = fmt.Sprintf("Roles are to be assigned in %d scopes that do not exist, such as %s", len(missing), missing[0].Name())
	}
	return summary, report.Paragraphs(
		"Unless another provider creates these first in this apply, each role assignment at or below them fails:",
		report.SomeBullets(attribute.Each(missing, resourceid.ID.String)...),
		"Correct the scope, or leave those role assignments out. The landing-zone module has skip_role_assignments for that.")
}

// check notes what is missing of the scope, and reports whether that is the first thing since the last warning.
func (s *scopeChecks) check(ctx context.Context, client *roles.Client, scope resourceid.ID) (first bool) {
	_, _ = s.reads.Get(ctx, scope.Key(), func(ctx context.Context) (none struct{}, _ error) {
		if s.worthReading(scope) {
			// This needs only a right that whoever assigns roles there has, and no API version for the scope's own type.
			_, err := client.AssignmentsAtAndAbove(ctx, scope)
			s.record(scope, err, ctx.Err() != nil)
		}
		return none, nil
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	missing, found := s.missingOf(scope)
	if !found || s.reported[missing.Key()] || slices.ContainsFunc(s.unreported, missing.Equal) {
		return false
	}
	s.unreported = append(s.unreported, missing)
	return len(s.unreported) == 1
}

func (s *scopeChecks) missingOf(scope resourceid.ID) (resourceid.ID, bool) {
	if at := slices.IndexFunc(s.missing, func(missing resourceid.ID) bool { return missing.Contains(scope) }); at >= 0 {
		return s.missing[at], true
	}
	return resourceid.ID{}, false
}

func (s *scopeChecks) worthReading(scope resourceid.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, known := s.missingOf(scope)
	return !known && s.checks < maxScopeChecks
}

// record goes by the error's code, which says how much of the scope is missing.
func (s *scopeChecks) record(scope resourceid.ID, err error, timedOut bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case azure.IsScopeNotFound(err):
		for code, kind := range map[string]resourceid.Kind{"SubscriptionNotFound": resourceid.KindSubscription, "ResourceGroupNotFound": resourceid.KindResourceGroup} {
			if ancestor, ok := scope.Ancestor(kind); ok && azure.HasCode(err, code) {
				scope = ancestor
			}
		}
		s.missing = append(s.missing, scope)
	case timedOut:
		s.checks = maxScopeChecks // Each further one would hold the plan up as long.
	default:
		s.checks++
	}
}

func (s *scopeChecks) takeUnreported() (missing []resourceid.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reported == nil {
		s.reported = map[string]bool{}
	}
	missing, s.unreported = s.unreported, nil
	for _, id := range missing {
		s.reported[id.Key()] = true
	}
	return missing
}
