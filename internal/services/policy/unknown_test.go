package policy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// Terraform plans again during apply, and stops if a value that it had been shown differs.
func TestEveryArgumentMayBeUnknown(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	config, err := os.ReadFile("testdata/unknown.tf")
	if err != nil {
		t.Fatal(err)
	}
	f.WriteFile("main.tf", string(config))
	f.Apply().ExpectNoWarning()
	const id = platform + assignments + "a"
	principal, reference := f.stored(id).Get("identity", "principalId").Text(), f.storedReferences("policyDefinitionReferenceId")[0]
	updates := all("update", definitionAddress, setAddress, assignmentAddress)
	updates["terraform_data.late"] = "replace"

	f.tenant.ResetLog()
	f.Apply("-replace=terraform_data.late").ExpectChanges(updates).ExpectWarning("parameters of policy definition", "not known yet")
	acctest.ExpectNoWrites(t, f.tenant)

	f.edit(`"First"`, `"Second"`, "= false", "= true", `"1.0.*"`, `"1.*.*"`)
	f.Apply("-replace=terraform_data.late").AllowWarning("not known yet").ExpectChanges(updates)
	f.expectStored(id, principal, `"Default"`, `"1.*.*"`, `"message":"Second"`)
	f.expectStored(subscription+sets+"s", reference, `"1.*.*"`, `"value":"Second"`)
	f.Plan().ExpectEmpty()

	// A replacement that the plan could not show is not made.
	f.edit(`"old"`, `"new"`)
	f.tenant.ResetLog()
	if result := f.TryApply("-replace=terraform_data.late").AllowWarning("Replacing policy definition").AllowWarning("not known yet"); result.Process.Success() || !strings.Contains(result.Output, "DeleteThenCreate") {
		t.Errorf("the apply did not stop at the replacement:\n%s", result.Output)
	}
	acctest.ExpectNoWrites(t, f.tenant)
	f.Plan().AllowWarning("Replacing policy definition").ExpectChanges(all("replace", definitionAddress))
}

func TestUnknownValuesThatTurnOutToBeNoChange(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.Write(`
resource "terraform_data" "late" {
  input            = { tag = "a", tags = ["a", "b"], scope = %[2]q, empty = "" }
  triggers_replace = 1
}
locals { late = terraform_data.late.output }

resource "azscope_policy_set_definition" "blocks" {
  name         = "blocks"
  display_name = "Blocks"
  metadata     = jsonencode({ a = local.late.tag })
  policy_definition_group { name = local.late.tag }
  policy_definition_reference {
    policy_definition_id = %[1]q
    parameter_values     = jsonencode({ tag = { value = local.late.tag } })
    policy_group_names   = [local.late.tag]
  }
  policy_definition_reference {
    policy_definition_id = %[1]q
    parameter_values     = "{\"tag\":{\"value\":\"z\"}}"
  }
}

resource "azscope_policy_set_definition" "dynamic" {
  name         = "dynamic"
  display_name = "Dynamic"
  dynamic "policy_definition_reference" {
    for_each = local.late.tags
    content {
      policy_definition_id = %[1]q
      parameter_values     = jsonencode({ tag = { value = policy_definition_reference.value } })
    }
  }
}

resource "azscope_policy_set_definition" "json" {
  name               = "json"
  display_name       = "JSON"
  policy_definitions = jsonencode([for tag in local.late.tags : { policyDefinitionId = %[1]q, parameters = { tag = { value = tag } } }])
}

resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = "Platform"
  policy_definition_id = %[1]q
  parameters           = jsonencode({ tag = { value = local.late.tag } })
  not_scopes           = [local.late.scope, "%[2]s2"]
  non_compliance_message { content = local.late.tag }
  overrides {
    value = "Audit"
    selectors {
      kind = "resourceLocation"
      in   = local.late.tags
    }
  }
}`, platform+definitions+"tag", subscription+"/resourceGroups/rg")
	f.Apply()
	f.edit(`triggers_replace = 1`, `triggers_replace = 2`, `{\"tag\":`, `{ \"tag\" : `, `/rg2"`, `/RG2"`)
	f.tenant.ResetLog()
	if changes := f.Apply().Changes; len(changes) != 5 {
		t.Errorf("want every resource planned as a change, got %v", changes)
	}
	acctest.ExpectNoWrites(t, f.tenant)
}
