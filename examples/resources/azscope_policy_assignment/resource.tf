resource "azscope_management_group" "corp" {
  name = "corp"
}

data "azscope_policy_definition" "allowed_locations" {
  name = "e56962a6-4747-49cd-b67b-bf8b01975c4c"
}

resource "azscope_policy_assignment" "regions" {
  name                 = "regions"
  scope                = azscope_management_group.corp.id
  policy_definition_id = data.azscope_policy_definition.allowed_locations.id
  display_name         = "Stay in Europe"

  parameters = jsonencode({
    listOfAllowedLocations = { value = ["westeurope", "northeurope"] }
  })

  non_compliance_message {
    content = "Deploy to West Europe or North Europe."
  }
}
