package policy_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// TestLifeCycle needs no switch of the simulator, so it also runs against a real tenant.
func TestLifeCycle(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	group := site.AddGroup("policy").ID().String()
	config := func(description string) string {
		common := fmt.Sprintf("description = %q\nmetadata = jsonencode({ note = %[1]q })\n", description)
		inGroup := common + fmt.Sprintf("management_group_id = %q\n", group)
		return definitionOf("d", inGroup) + setOf(inGroup, "policy_definition_reference { policy_definition_id = azscope_policy_definition.d.id }") + fmt.Sprintf(`
resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = %q
  policy_definition_id = azscope_policy_set_definition.s.id
  location             = "westeurope"
  identity { type = "SystemAssigned" }
  %s
}`, group, common)
	}

	var updates []plancheck.PlanCheck
	var imports []resource.TestStep
	for _, address := range []string{definitionAddress, setAddress, assignmentAddress} {
		updates = append(updates, plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate))
		imports = append(imports, resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true})
	}
	acctest.Test(t, site.Env, resource.TestCase{
		Steps: append([]resource.TestStep{
			{Config: config("First")},
			{Config: config("Second"), ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: updates}},
		}, imports...),
		CheckDestroy: func(state *terraform.State) error {
			for address, instance := range state.RootModule().Resources {
				id, err := policies.ParseID(instance.Primary.ID, policies.Definition, policies.Set, policies.Assignment)
				if err != nil {
					return err
				}
				if _, err := policies.For(site.Client).Get(t.Context(), id); !policies.IsGone(err) {
					return errors.Join(fmt.Errorf("%s is not gone", address), err)
				}
			}
			return nil
		},
	})
}
