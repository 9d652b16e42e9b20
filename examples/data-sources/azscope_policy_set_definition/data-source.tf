resource "azscope_policy_set_definition" "residency" {
  name         = "residency"
  display_name = "Data residency"

  policy_definitions = jsonencode({
    locations = {
      policyDefinitionId = "/providers/Microsoft.Authorization/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"
      parameters         = { listOfAllowedLocations = { value = ["westeurope"] } }
    }
  })
}

# A built-in set, or one that another configuration manages, is found in the same way.
data "azscope_policy_set_definition" "residency" {
  display_name = azscope_policy_set_definition.residency.display_name
}

output "reference_ids" {
  value = data.azscope_policy_set_definition.residency.policy_definition_reference[*].reference_id
}
