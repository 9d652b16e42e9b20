terraform import azscope_policy_assignment.regions \
  /providers/Microsoft.Management/managementGroups/corp/providers/Microsoft.Authorization/policyAssignments/regions
