terraform import azscope_policy_set_definition.residency \
  /providers/Microsoft.Management/managementGroups/platform/providers/Microsoft.Authorization/policySetDefinitions/residency
