package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	exemptions = "/providers/Microsoft.Authorization/policyExemptions/"
	appsGroup  = subscription + "/resourceGroups/Apps"
	// ofBaseline assigns a set whose references are locations and tls, and ofTLS a definition.
	ofBaseline = platform + assignments + "Baseline"
	ofTLS      = platform + assignments + "TLS"
)

// levels gives the scope at which each of azurerm's four types is tried.
var levels = map[string]string{
	"management_group": platform, "subscription": subscription, "resource_group": appsGroup,
	"resource": appsGroup + "/providers/Microsoft.Storage/storageAccounts/files",
}

// startAssigned begins a parallel test on a tenant that has ofBaseline and ofTLS.
func startAssigned(t *testing.T, behaviour armsim.Behaviour) fixture {
	t.Helper()
	t.Parallel()
	f := newFixture(t, behaviour, acctest.Options{})
	f.put(ofBaseline, `{"properties":{"policyDefinitionId":%q}}`, armsim.BaselineSet)
	f.put(ofTLS, `{"location":"westeurope","identity":{"type":"SystemAssigned"},"properties":{"policyDefinitionId":%q}}`, armsim.VersionedPolicy)
	return f
}

// awkward answers at once, and every open question about exemptions and tasks the least convenient way.
func awkward() armsim.Behaviour {
	hostile := armsim.Hostile()
	return armsim.Behaviour{PolicyGuesses: hostile.PolicyGuesses, ExemptionGuesses: hostile.ExemptionGuesses, RemediationGuesses: hostile.RemediationGuesses}
}

// attached writes an exemption or a task whose label is its name. The assignment is an ID, or else an expression.
func attached(typeName, name, scope, assignment string, more ...string) string {
	argument := "scope"
	if level, isAlias := strings.CutPrefix(typeName, "azurerm_"); isAlias {
		level, _, _ = strings.Cut(level, "_policy_")
		argument = level + "_id"
	}
	if strings.HasPrefix(assignment, "/") {
		assignment = fmt.Sprintf("%q", assignment)
	}
	return fmt.Sprintf("resource %q %q {\n name = %[2]q\n %s = %q\n policy_assignment_id = %s\n %s\n}\n", typeName, name, argument, scope, assignment, strings.Join(more, "\n "))
}
