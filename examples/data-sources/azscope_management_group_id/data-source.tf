data "azscope_management_group_id" "built" {
  name = "platform"
}

data "azscope_management_group_id" "parsed" {
  resource_id = "/providers/Microsoft.Management/managementGroups/landing-zones"
}

output "platform_scope" {
  value = data.azscope_management_group_id.built.id # "/providers/Microsoft.Management/managementGroups/platform"
}
