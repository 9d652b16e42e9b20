data "azscope_client_config" "current" {}

# The root group is named after the tenant.
data "azscope_management_group" "root" {
  name = data.azscope_client_config.current.tenant_id
}

output "every_subscription" {
  value = data.azscope_management_group.root.all_subscription_ids
}
