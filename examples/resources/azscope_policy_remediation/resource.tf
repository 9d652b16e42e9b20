resource "azscope_policy_assignment" "cost_centre" {
  name                 = "inherit-cost-centre"
  scope                = "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd"
  policy_definition_id = "/providers/Microsoft.Authorization/policyDefinitions/ea3f2387-9b95-492a-a190-fcdc54f7b070"
  parameters           = jsonencode({ tagName = { value = "cost-centre" } })
  location             = "westeurope"

  identity {
    type = "SystemAssigned"
  }
}

resource "azscope_role_assignment" "cost_centre" {
  scope                = azscope_policy_assignment.cost_centre.scope
  role_definition_name = "Contributor"
  principal_id         = azscope_policy_assignment.cost_centre.identity[0].principal_id
  principal_type       = "ServicePrincipal"
}

resource "azscope_policy_remediation" "cost_centre" {
  name                    = "inherit-cost-centre"
  scope                   = azscope_policy_assignment.cost_centre.scope
  policy_assignment_id    = azscope_policy_assignment.cost_centre.id
  resource_discovery_mode = "ReEvaluateCompliance"
  wait                    = true

  # Run again when the assignment asks for another tag.
  triggers = { parameters = azscope_policy_assignment.cost_centre.parameters }

  # Its deployments run as the assignment's identity.
  depends_on = [azscope_role_assignment.cost_centre]
}
