data "azscope_resource_group_id" "parsed" {
  resource_id = "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/connectivity"
}

# Another group in the same subscription.
data "azscope_resource_group_id" "security" {
  subscription_id = data.azscope_resource_group_id.parsed.subscription_id
  name            = "security"
}

output "security_scope" {
  value = data.azscope_resource_group_id.security.id
}
