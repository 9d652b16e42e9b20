resource "azscope_policy_assignment" "regions" {
  name                 = "allowed-regions"
  scope                = "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd"
  policy_definition_id = "/providers/Microsoft.Authorization/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"
  parameters           = jsonencode({ listOfAllowedLocations = { value = ["westeurope"] } })
}

resource "azscope_policy_exemption" "legacy" {
  name                 = "legacy-in-us"
  scope                = "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/legacy"
  policy_assignment_id = azscope_policy_assignment.regions.id
  exemption_category   = "Waiver"
  expires_on           = "2035-03-31T00:00:00Z"
  metadata             = jsonencode({ ticket = "CHG-1042" })

  resource_selectors {
    name = "east-us-only"
    selectors {
      kind = "resourceLocation"
      in   = ["eastus"]
    }
  }
}
