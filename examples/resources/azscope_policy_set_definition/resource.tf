locals {
  allowed_locations = "/providers/Microsoft.Authorization/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"
}

resource "azscope_management_group" "platform" {
  name = "platform"
}

resource "azscope_policy_set_definition" "residency" {
  name                = "residency"
  management_group_id = azscope_management_group.platform.id
  display_name        = "Data residency"

  parameters = jsonencode({
    regions = { type = "Array", defaultValue = ["westeurope"] }
  })

  policy_definition_group {
    name = "sovereignty"
  }

  # Keyed by reference ID, a plan shows only the references that change.
  policy_definitions = jsonencode({
    regions = {
      policyDefinitionId = local.allowed_locations
      groupNames         = ["sovereignty"]
      parameters         = { listOfAllowedLocations = { value = "[parameters('regions')]" } }
    }
  })
}

# The references can also be blocks, as in azurerm, or a JSON array, as Azure exports them.
# With no management_group_id or subscription_id, the provider's subscription holds the set.
resource "azscope_policy_set_definition" "sandbox" {
  name         = "sandbox"
  display_name = "Sandbox limits"

  policy_definition_reference {
    policy_definition_id = local.allowed_locations
    parameter_values     = jsonencode({ listOfAllowedLocations = { value = ["northeurope"] } })
  }
}
