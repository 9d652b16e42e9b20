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

  policy_definition_reference {
    policy_definition_id = local.allowed_locations
    policy_group_names   = ["sovereignty"]
    parameter_values     = jsonencode({ listOfAllowedLocations = { value = "[parameters('regions')]" } })
  }
}

# The references can also be given as JSON, as Azure exports them. With no group, the provider's subscription holds the set.
resource "azscope_policy_set_definition" "sandbox" {
  name         = "sandbox"
  display_name = "Sandbox limits"

  policy_definitions = <<-JSON
    [
      {
        "comment": "Sandboxes stay in one region",
        "policyDefinitionId": "${local.allowed_locations}",
        "parameters": { "listOfAllowedLocations": { "value": ["northeurope"] } }
      }
    ]
  JSON
}
