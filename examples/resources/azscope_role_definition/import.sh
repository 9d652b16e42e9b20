# By the role's GUID under its scope. azurerm's "{role ID}|{scope}" works too.
terraform import azscope_role_definition.operator \
  /providers/Microsoft.Management/managementGroups/workloads/providers/Microsoft.Authorization/roleDefinitions/6f1c2d3e-0000-4000-8000-000000000002
