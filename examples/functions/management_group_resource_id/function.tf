# /providers/Microsoft.Management/managementGroups/platform/providers/Microsoft.Authorization/policyDefinitions/require-owner-tag
output "definition_id" {
  value = provider::azscope::management_group_resource_id(
    "platform",
    "Microsoft.Authorization/policyDefinitions",
    "require-owner-tag",
  )
}
