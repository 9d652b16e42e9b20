package policy_test

import (
	"fmt"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// accBuiltIn is "Allowed locations", which every tenant has.
const accBuiltIn = acctest.Authorization + "policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"

// accPolicy describes any kind of policy object. content gives its own arguments for a region, which must show at the
// path. The suffix is one letter, because an assignment at a management group has a name of up to 24.
func accPolicy(site *acctest.Site, typeName, suffix, collection, path string, content func(region string) string) acctest.Resource {
	version := func(name, description, region string) acctest.Version {
		return acctest.Version{
			Arguments:  fmt.Sprintf("name = %q\ndisplay_name = \"Test\"\ndescription = %q\n%s", name, description, content(region)),
			ID:         collection + "/" + name,
			Properties: acctest.Properties{"description": description, path: region},
		}
	}
	name := site.Name(suffix)
	updated := version(name, "Second", "northeurope")
	return acctest.Resource{
		Type:     typeName,
		Created:  version(name, "First", "westeurope"),
		Updated:  updated,
		Replaced: version(name+"2", "Second", "northeurope"),
		Drift:    func() { site.Edit(updated.ID, "description", "Drifted") },
	}
}

// accHeldAt is the argument that puts a definition or a set at a group. Without it, it goes to the subscription.
func accHeldAt(scope resourceid.ID) string {
	if scope.Kind() == resourceid.KindSubscription {
		return ""
	}
	return fmt.Sprintf("management_group_id = %q", scope)
}

func TestAccPolicyDefinition(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	describe := func(typeName, suffix string, scope resourceid.ID) acctest.Resource {
		return accPolicy(site, typeName, suffix, scope.String()+acctest.Authorization+"policyDefinitions", "policyRule.if.equals", func(region string) string {
			return fmt.Sprintf(`%s
mode        = "Indexed"
policy_rule = jsonencode({ if = { field = "location", equals = %q }, then = { effect = "audit" } })`, accHeldAt(scope), region)
		})
	}
	site.TestStandardSteps(
		describe("azscope_policy_definition", "a", site.AddGroup("policy").ID()),
		describe("azurerm_policy_definition", "b", site.Subscription.ID()),
	)
}

func TestAccPolicySetDefinition(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	describe := func(typeName, suffix string, scope resourceid.ID) acctest.Resource {
		const path = "policyDefinitions.0.parameters.listOfAllowedLocations.value.0"
		return accPolicy(site, typeName, suffix, scope.String()+acctest.Authorization+"policySetDefinitions", path, func(region string) string {
			return fmt.Sprintf(`%s
policy_definition_reference {
  policy_definition_id = %q
  parameter_values     = jsonencode({ listOfAllowedLocations = { value = [%q] } })
}`, accHeldAt(scope), accBuiltIn, region)
		})
	}
	group := site.AddGroup("policy").ID()
	site.TestStandardSteps(
		describe("azscope_policy_set_definition", "a", group),
		describe("azurerm_policy_set_definition", "b", site.Subscription.ID()),
		describe("azurerm_management_group_policy_set_definition", "c", group),
	)
}

// accAssignment is not enforced, so that it refuses nothing in a real subscription.
func accAssignment(site *acctest.Site, typeName, suffix, scopeArgument string, scope resourceid.ID) acctest.Resource {
	const path = "parameters.listOfAllowedLocations.value.0"
	return accPolicy(site, typeName, suffix, scope.String()+acctest.Authorization+"policyAssignments", path, func(region string) string {
		return fmt.Sprintf(`%s = %q
policy_definition_id = %q
enforce              = false
parameters           = jsonencode({ listOfAllowedLocations = { value = [%q] } })`, scopeArgument, scope, accBuiltIn, region)
	})
}

func TestAccPolicyAssignment(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	group := site.AddGroup("policy").ID()
	site.TestStandardSteps(
		accAssignment(site, "azscope_policy_assignment", "a", "scope", group),
		accAssignment(site, "azurerm_management_group_policy_assignment", "b", "management_group_id", group),
		accAssignment(site, "azurerm_subscription_policy_assignment", "c", "subscription_id", site.Subscription.ID()),
	)
}

func TestAccPolicyAssignmentWithinASubscription(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	resource := site.Resource()
	resourceGroup, _ := resource.Ancestor(resourceid.KindResourceGroup)
	site.TestStandardSteps(
		accAssignment(site, "azurerm_resource_group_policy_assignment", "a", "resource_group_id", resourceGroup),
		accAssignment(site, "azurerm_resource_policy_assignment", "b", "resource_id", resource),
	)
}
