resource "azscope_management_group" "workloads" {
  name = "workloads"
}

resource "azscope_role_definition" "operator" {
  name        = "Virtual Machine Operator"
  description = "Reads everything but key vaults, and restarts virtual machines."
  scope       = azscope_management_group.workloads.id

  permissions {
    actions     = ["*/read", "Microsoft.Compute/virtualMachines/restart/action"]
    not_actions = ["Microsoft.KeyVault/vaults/read"]
  }
}

resource "azscope_role_assignment" "operators" {
  scope              = azscope_management_group.workloads.id
  role_definition_id = azscope_role_definition.operator.role_definition_resource_id
  principal_id       = "9a1d0000-0000-4000-8000-000000000003"
}
