# Start armsim with seed.json first, as ci.yml does. Without it, these settings fail rather than reach a real tenant.
provider "azscope" {
  tenant_id = "7e4a4700-0000-4000-8000-000000000001"
  use_cli   = false
  use_msi   = false
}

variables {
  name          = "corp"
  subscriptions = ["11111111-1111-4111-8111-111111111111"]
  readers       = ["22222222-2222-4222-8222-222222222222"]
}

run "builds_the_group" {
  assert {
    condition     = output.id == "/providers/Microsoft.Management/managementGroups/corp"
    error_message = "The group has another ID."
  }

  assert {
    condition     = azscope_role_assignment.reader["22222222-2222-4222-8222-222222222222"].principal_type == "Group"
    error_message = "The tenant does not know the readers as a directory group."
  }
}

run "allows_another_region" {
  variables {
    regions = ["westeurope", "swedencentral"]
  }

  assert {
    condition     = contains(jsondecode(azscope_policy_assignment.regions.parameters).listOfAllowedLocations.value, "swedencentral")
    error_message = "The policy assignment lacks the new region."
  }
}
