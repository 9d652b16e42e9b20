package soak

import (
	"fmt"
	"path"
	"regexp"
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

var importedID = regexp.MustCompile(`(?s)import \{.*\bid = "([^"]+)"`)

// importWhatWasKept follows the warning of a delete that left its object in Azure, for the other half of a replacement
// or for another resource, when the apply then stopped.
func (s *sequence) importWhatWasKept(result acctest.Result) {
	s.tenant.Settle()
	for _, warning := range result.Warnings {
		advised := importedID.FindStringSubmatch(warning.Detail)
		for o, end := range s.made() {
			if advised != nil && endsIn(advised[1], end) && holders(s.workspace.State(), end) == nil {
				s.note("as the apply advises, import %s", o)
				s.importFor(s.configured()[o], advised[1])
			}
		}
	}
}

// importFor gives the object to a temporary block if the resource is in state with another. The next apply passes it on.
func (s *sequence) importFor(address, id string) {
	if _, inState := s.workspace.State()[address]; inState {
		typeName, _, _ := strings.Cut(address, ".")
		name := s.freshName("kept")
		address = typeName + "." + name
		s.workspace.WriteFile("kept.tf", acctest.WithProviderLine(fmt.Sprintf("resource %q %q {\n}\n", typeName, name)))
		defer s.workspace.WriteFile("kept.tf", "")
	}
	s.workspace.Run("import", address, id).ExpectSuccess()
}
