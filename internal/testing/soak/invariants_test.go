package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// outcome is what one step started from and what it did.
type outcome struct {
	step
	before       snapshot
	plan, result acctest.Result
	// troubled is set if a write was refused or Terraform was interrupted.
	troubled bool
}

func (o outcome) succeeded() bool { return o.result.Process.Success() }

// putsOffARelease reports a group that is replaced as its list loses a subscription, which the next apply releases.
func (o outcome) putsOffARelease() bool {
	return strings.Contains(o.replace, "_management_group.") && slices.ContainsFunc(o.plan.Warnings, func(d acctest.Diagnostic) bool {
		return d.Address == o.replace && strings.Contains(d.Summary, "will move from")
	})
}

func (s *sequence) check(done outcome) {
	s.checkForeignObjects()
	s.checkNoLockOut()
	s.checkSettings()
	s.checkVisits(done.plan)
	s.checkStateHoldsEverythingOnce()
	if !done.succeeded() && !done.troubled {
		s.checkErrorsHaveACause(done)
	}
	if s.converged || done.destroy && done.succeeded() {
		s.checkReleases(done.plan, done.destroy)
	}
	switch {
	case done.destroy && done.succeeded():
		expect(s, "what a destroy left", s.made(), nil)
	case !done.destroy:
		s.checkNothingConfiguredIsLost(done)
		s.checkNoGapInAccess(done)
		s.checkBindingsCreateFirst(done)
		s.checkTasksRanAsPlanned(done)
		if done.succeeded() {
			s.checkExactRoleAssignments(done)
		}
		if s.converged {
			s.checkTenantMatchesModel()
			s.checkBindings(done)
		}
	}
}

func expect[T any](s *sequence, what string, got, want T) {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// checkErrorsHaveACause allows an apply whose faults were all ones to retry to fail in one way only: a resource wants an
// object that belongs to others or that another resource holds. Then a resource that is giving one up may fail too,
// and so may a list that is giving up a subscription.
func (s *sequence) checkErrorsHaveACause(done outcome) {
	configured, takers := s.configured(), map[string]bool{}
	for o, address := range configured {
		id, exists := done.before.ids[o]
		takers[address] = takers[address] || exists && !slices.Equal(holders(done.before.state, id), []string{address})
	}
	refused := func(d acctest.Diagnostic) bool {
		return takers[d.Address] && strings.Contains(d.String(), "already exists")
	}
	unexplained := func(d acctest.Diagnostic) bool {
		held, holds := done.before.held[d.Address]
		// Terraform gives no address for a resource that has left the configuration.
		givesUp := d.Address == "" || holds && configured[held] != d.Address || len(leftovers(done.before.state[d.Address])) > 0
		for o, id := range done.before.ids {
			givesUp = givesUp || configured[o] != d.Address && slices.Contains(holders(done.before.state, id), d.Address)
		}
		return !refused(d) && !givesUp && !strings.Contains(d.String(), "a resource that is to take the subscription may never start")
	}
	if !slices.ContainsFunc(done.result.Errors, refused) || slices.ContainsFunc(done.result.Errors, unexplained) {
		s.t.Errorf("the apply failed, though every fault was one to retry: %v", done.result.Errors)
	}
}

// checkNothingConfiguredIsLost excuses an object only if the apply failed, and did not finish the resource that wants it.
func (s *sequence) checkNothingConfiguredIsLost(done outcome) {
	after := s.snapshot()
	for o, address := range s.configured() {
		if s.configuredBefore[o] == "" || !done.before.present[o] || after.present[o] {
			continue
		}
		finished := strings.Contains(done.result.Output, address+": Creation complete") || strings.Contains(done.result.Output, address+": Modifications complete")
		if len(done.result.Errors) == 0 || done.plan.Changes[address] == "" || finished {
			s.t.Errorf("%s is missing, though it was configured before and after, and %s did not fail", o, address)
		}
	}
}

// announcedMoves lists the groups to which the plan's warnings send a subscription.
func announcedMoves(plan acctest.Result, subscription string) (groups []string) {
	for _, warning := range plan.Warnings {
		if words := strings.Fields(strings.TrimSuffix(warning.Summary, ", unless another resource takes it")); strings.HasPrefix(warning.Summary, "Subscription "+subscription+" will move") {
			groups = append(groups, words[len(words)-1])
		}
	}
	return groups
}

func (s *sequence) checkReleases(plan acctest.Result, destroyed bool) {
	for _, subscription := range subscriptions {
		announced, parent := announcedMoves(plan, subscription), s.tenant.ParentOf(subscription)
		if (destroyed || s.configuredGroup(subscription) == "") && len(announced) > 0 && !slices.Contains(announced, parent) {
			s.t.Errorf("released subscription %s is in %s, but the plan said %v", subscription, parent, announced)
		}
	}
}

func (s *sequence) checkVisits(plan acctest.Result) {
	for _, subscription := range subscriptions {
		for _, visited := range s.tenant.Visited(subscription) {
			if visited != s.configuredGroup(subscription) && !slices.Contains(announcedMoves(plan, subscription), visited) {
				s.t.Errorf("subscription %s visited %s, which neither the configuration nor a warning named", subscription, visited)
			}
		}
	}
}

// checkNoGapInAccess replays the history: a resource's role assignment may go only once the one that it is changing to exists.
func (s *sequence) checkNoGapInAccess(done outcome) {
	present, created := maps.Clone(done.before.present), map[object]bool{}
	for _, event := range s.tenant.RoleAssignmentHistory() {
		changed := s.accessOf(event.RoleAssignment).object()
		if present[changed] = !event.Deleted; !event.Deleted {
			if created[changed] {
				s.t.Errorf("%s was created twice", changed)
			}
			created[changed] = true
			continue
		}
		for address, a := range s.roleAssignments.byAddress() {
			switch {
			// A tainted resource never finished its create, and Terraform replaces it whatever the provider plans.
			case done.before.held[address] != changed || done.before.state[address].Status == "tainted":
			case a.object() == changed:
				s.t.Errorf("%s went missing, though %s holds it before and after", changed, address)
			case !present[a.object()] && address != done.replace:
				s.t.Errorf("%s lost %s before it had %s", address, changed, a.object())
			}
		}
	}
}

func (s *sequence) checkExactRoleAssignments(done outcome) {
	got, want := map[object]bool{}, map[object]bool{}
	for o, id := range s.made() {
		if strings.HasPrefix(id, "/roleAssignments/") {
			got[o] = true
		}
	}
	for o, address := range s.configured() {
		if !strings.HasPrefix(string(o), "role assignment ") {
			continue
		}
		// Within a lag window the provider cannot tell one that is gone from one that reads miss, and says so.
		if got[o] || !slices.ContainsFunc(done.plan.Warnings, func(d acctest.Diagnostic) bool {
			return done.hasty && d.Address == address && strings.Contains(d.String(), "stays in state")
		}) {
			want[o] = true
		}
	}
	expect(s, "the role assignments after a successful apply", sortedKeys(got), sortedKeys(want))
}

func (s *sequence) checkStateHoldsEverythingOnce() {
	state := s.workspace.State()
	for o, id := range s.stored() {
		switch addresses := holders(state, id); {
		case s.foreign[o] != "" && len(addresses) > 0:
			s.t.Errorf("foreign object %s is in state, at %v", o, addresses)
		case s.foreign[o] == "" && len(addresses) != 1:
			s.t.Errorf("%s is in state %d times: %v", o, len(addresses), addresses)
		}
	}
}
