terraform import azscope_policy_definition.require_tag \
  /providers/Microsoft.Management/managementGroups/platform/providers/Microsoft.Authorization/policyDefinitions/require-tag
