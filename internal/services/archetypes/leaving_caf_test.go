package archetypes_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

// This follows the guide to leaving the CAF module.
func TestLeavingCAFRecreatesNothing(t *testing.T) {
	t.Parallel()
	program := needs.Program(t, "jq")
	const arguments = twoGroups + `
  overrides = {
    root = { parameters = { Send-Logs = { logAnalytics = "` + workspaces + `logs" } }, access_control = { Reader = ["` + armsim.PrincipalID + `"] } }
  }`
	tenant, w := withModule(t, acctest.Options{})
	if err := os.CopyFS(filepath.Join(w.Dir, "caf"), os.DirFS("testdata/caf-module")); err != nil {
		t.Fatal(err)
	}
	w.Write(`
data "azscope_archetypes" "this" {
  libraries        = [abspath("library")]
  default_location = "westeurope"
  %s
}

data "azscope_policy_roles" "this" {
  policy_assignments     = jsonencode(data.azscope_archetypes.this.policy_assignments)
  policy_definitions     = jsonencode(data.azscope_archetypes.this.policy_definitions)
  policy_set_definitions = jsonencode(data.azscope_archetypes.this.policy_set_definitions)
}

module "enterprise_scale" {
  source          = "./caf"
  resolved        = data.azscope_archetypes.this
  needs           = data.azscope_policy_roles.this.grants
  subscription_id = %q
}`, arguments, subscription)
	w.Apply()

	jq := exec.Command(program, "-r", "--arg", "from", "module.enterprise_scale", "--arg", "to", "module.zone", "-f", "landing-zone/leave-caf.jq", "terraform.tfstate")
	jq.Dir = w.Dir
	moved, err := jq.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, moved)
	}
	w.WriteFile("moved.tf", string(moved))
	w.Write(moduleCall+`
resource "azscope_management_group_subscription_association" "this" {
  for_each            = { %q = "contoso-zones" }
  subscription_id     = each.key
  management_group_id = module.zone.management_group_ids[each.value]
}

removed {
  from = module.enterprise_scale
  lifecycle {
    destroy = false
  }
}`, arguments, armsim.DefaultSubscription)
	w.Init()
	tenant.ResetLog()

	const onWorkspace = `module.zone.azscope_role_assignment.identity["contoso/Send-Logs/`
	w.Apply().ExpectChanges(map[string]string{
		// CAF grants nothing on the resources in parameters, and testdata/caf-module deploys no selectors or messages.
		onWorkspace + monitoringContributor + strings.ToLower(workspaces) + `logs"]`:   "create",
		onWorkspace + logAnalyticsContributor + strings.ToLower(workspaces) + `logs"]`: "create",
		`module.zone.azscope_policy_assignment.this["contoso-zones/Guardrails"]`:       "update",
		`module.enterprise_scale.azurerm_role_assignment.ama_reader["` + armsim.GroupID("contoso") +
			`/providers/Microsoft.Authorization/policyAssignments/Send-Logs"]`: "remove",
	})
	equal(t, "writes", len(tenant.Writes()), 3)
	w.Plan().ExpectEmpty()
}
