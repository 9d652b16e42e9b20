package soak

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// This file holds the two things that a stopped apply can leave for a person to do.

// plan follows the advice to forget an association that is letting go of a subscription which another resource keeps.
func (s *sequence) plan(flags []string) acctest.Result {
	for {
		plan, forgot := s.workspace.TryPlan(flags...), false
		for address, instance := range s.workspace.State() {
			subscription := path.Base(instance.Text("subscription_id"))
			advised := slices.ContainsFunc(slices.Concat(plan.Errors, plan.Warnings), func(d acctest.Diagnostic) bool {
				return strings.HasPrefix(d.Summary, "Subscription "+subscription+" would be released")
			})
			if a := s.associations.byAddress()[address]; advised && (a == nil || a.subscription != subscription) {
				s.note("as the plan advises, forget %s", address)
				expect(s, "the group in which another resource keeps "+subscription, s.configuredGroup(subscription), path.Base(instance.Text("managed_group_id")))
				s.workspace.Run("state", "rm", address).ExpectSuccess()
				forgot = true
			}
		}
		if !forgot {
			return plan
		}
	}
}

// importWhatAReplacementKept is for an apply that stopped between the halves of a replacement. The delete half leaves
// a role assignment, role or occupied group in Azure for the create half, so that access never lapses.
func (s *sequence) importWhatAReplacementKept(plan acctest.Result, before snapshot) {
	s.tenant.Settle()
	state, made := s.workspace.State(), slices.Collect(maps.Values(s.made()))
	for address, action := range plan.Changes {
		id := before.state[address].Text("id")
		_, inState := state[address]
		unrecorded := slices.ContainsFunc(made, func(end string) bool { return endsIn(id, end) && holders(state, end) == nil })
		if action == "replace" && !inState && unrecorded && !strings.Contains(address, "policy") {
			s.note("import %s, which its replacement kept", address)
			s.workspace.Run("import", address, id).ExpectSuccess()
		}
	}
}
