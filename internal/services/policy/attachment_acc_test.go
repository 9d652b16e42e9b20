package policy_test

import (
	"fmt"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// accAttachment describes a resource, given its type and the arguments that place it and name its assignment.
type accAttachment func(site *acctest.Site, typeName, suffix string, scope resourceid.ID, placed string) acctest.Resource

// at describes the resource at a scope, for an assignment of its own there that is not enforced.
func (describe accAttachment) at(site *acctest.Site, typeName, suffix, scopeArgument string, scope resourceid.ID) acctest.Resource {
	assignment := scope.String() + acctest.Authorization + "policyAssignments/" + site.Name(suffix)
	site.Put(assignment, fmt.Sprintf(`{"policyDefinitionId":%q,"enforcementMode":"DoNotEnforce","parameters":{"listOfAllowedLocations":{"value":["westeurope"]}}}`, accBuiltIn))
	return describe(site, typeName, suffix, scope, fmt.Sprintf("%s = %q\npolicy_assignment_id = %q", scopeArgument, scope, assignment))
}

func (describe accAttachment) test(t *testing.T, kind string) {
	t.Parallel()
	site := acctest.AnySite(t)
	group := site.AddGroup("policy").ID()
	site.TestStandardSteps(
		describe.at(site, "azscope_policy_"+kind, "a", "scope", group),
		describe.at(site, "azurerm_management_group_policy_"+kind, "b", "management_group_id", group),
		describe.at(site, "azurerm_subscription_policy_"+kind, "c", "subscription_id", site.Subscription.ID()),
	)
}

func (describe accAttachment) testWithinASubscription(t *testing.T, kind string) {
	t.Parallel()
	site := acctest.AnySite(t)
	resource := site.Resource()
	resourceGroup, _ := resource.Ancestor(resourceid.KindResourceGroup)
	site.TestStandardSteps(
		describe.at(site, "azurerm_resource_group_policy_"+kind, "a", "resource_group_id", resourceGroup),
		describe.at(site, "azurerm_resource_policy_"+kind, "b", "resource_id", resource),
	)
}

var accExemption accAttachment = func(site *acctest.Site, typeName, suffix string, scope resourceid.ID, placed string) acctest.Resource {
	version := func(name, category, expiry string) acctest.Version {
		return acctest.Version{
			Arguments:  fmt.Sprintf("name = %q\n%s\nexemption_category = %q\nexpires_on = %q", name, placed, category, expiry),
			ID:         scope.String() + exemptions + name,
			Properties: acctest.Properties{"exemptionCategory": category, "expiresOn": expiry, "description": ""},
		}
	}
	name := site.Name(suffix)
	updated := version(name, "Mitigated", "2099-02-01T00:00:00Z")
	return acctest.Resource{
		Type:     typeName,
		Created:  version(name, "Waiver", "2099-01-01T00:00:00Z"),
		Updated:  updated,
		Replaced: version(name+"2", "Mitigated", "2099-02-01T00:00:00Z"),
		Drift:    func() { site.Edit(updated.ID, "description", "Drifted") },
	}
}

func TestAccPolicyExemption(t *testing.T) { accExemption.test(t, "exemption") }

func TestAccPolicyExemptionWithinASubscription(t *testing.T) {
	accExemption.testWithinASubscription(t, "exemption")
}

// accRemediation deploys nothing, since its assignment has no identity. Each change runs it again.
var accRemediation accAttachment = func(site *acctest.Site, typeName, suffix string, scope resourceid.ID, placed string) acctest.Resource {
	version := func(name, region string) acctest.Version {
		return acctest.Version{
			Arguments:  fmt.Sprintf("name = %q\n%s\nlocation_filters = [%q]\nresource_count = 5\nwait = true", name, placed, region),
			ID:         scope.String() + remediations + name,
			Properties: acctest.Properties{"filters.locations.0": region, "resourceCount": "5", "policyDefinitionReferenceId": "", "provisioningState": "Succeeded"},
		}
	}
	name := site.Name(suffix)
	updated := version(name, "northeurope")
	return acctest.Resource{
		Type:        typeName,
		Created:     version(name, "westeurope"),
		Updated:     updated,
		Replaced:    version(name+"2", "northeurope"),
		Drift:       func() { site.Edit(updated.ID, "policyDefinitionReferenceId", "drifted") },
		NotImported: []string{"wait"},
		Warnings:    []string{"This plan runs remediation task"},
	}
}

func TestAccPolicyRemediation(t *testing.T) { accRemediation.test(t, "remediation") }

func TestAccPolicyRemediationWithinASubscription(t *testing.T) {
	accRemediation.testWithinASubscription(t, "remediation")
}
