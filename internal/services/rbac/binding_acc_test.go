package rbac_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// A binding is no Azure object, so the standard steps cannot ask the tenant for it. Each step's refresh does that here.
func TestAccRoleBinding(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	scope, listed := site.AddGroup("roles").ID().String(), fmt.Sprintf("[%q]", site.Caller())
	step := func(description string, action plancheck.ResourceActionType) resource.TestStep {
		return resource.TestStep{
			// The sweeper finds a role assignment by its description.
			Config:           bindingOf("this", scope, "Reader", listed, fmt.Sprintf("description = %q", site.Name(description))),
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(bindingAddress, action)}},
		}
	}
	acctest.Test(t, site.Env, resource.TestCase{Steps: []resource.TestStep{
		step("first", plancheck.ResourceActionCreate),
		step("second", plancheck.ResourceActionUpdate),
		{ResourceName: bindingAddress, ImportState: true, ImportStateId: scope + "|Reader", ImportStateVerify: true, ImportStateVerifyIgnore: []string{"principal_type"}},
	}}, "own role assignment")
}
