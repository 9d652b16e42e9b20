locals {
  assignments = {
    inherit-cost-centre = {
      scope                = "/providers/Microsoft.Management/managementGroups/contoso"
      policy_definition_id = "/providers/Microsoft.Authorization/policyDefinitions/ea3f2387-9b95-492a-a190-fcdc54f7b070"
      parameters           = jsonencode({ tagName = { value = "cost-centre" } })
    }
  }
}

data "azscope_policy_roles" "needed" {
  policy_assignments = jsonencode(local.assignments)
}

resource "azscope_management_group" "contoso" {
  name = "contoso"
}

resource "azscope_policy_assignment" "this" {
  for_each = local.assignments

  name                 = each.key
  scope                = each.value.scope
  policy_definition_id = each.value.policy_definition_id
  parameters           = each.value.parameters
  location             = "westeurope"

  identity {
    type = "SystemAssigned"
  }

  depends_on = [azscope_management_group.contoso]
}

resource "azscope_role_assignment" "identity" {
  for_each = { for needed in data.azscope_policy_roles.needed.grants : needed.key => needed }

  scope              = each.value.scope
  role_definition_id = each.value.role
  principal_id       = azscope_policy_assignment.this[each.value.assignment].identity[0].principal_id
  principal_type     = "ServicePrincipal"
}
