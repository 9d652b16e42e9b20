# Finds everything in the tenant that azscope manages. Without a limit, Terraform stops a list at 100 results.
locals {
  limit = 100000
}

list "azscope_hierarchy_settings" "settings" {
  provider = azscope
}

list "azscope_management_group" "group" {
  provider = azscope
  limit    = local.limit
}

list "azscope_management_group_subscription_association" "subscription" {
  provider = azscope
  limit    = local.limit
}

list "azscope_role_definition" "role" {
  provider = azscope
  limit    = local.limit
}

list "azscope_role_assignment" "assignment" {
  provider = azscope
  limit    = local.limit
}

list "azscope_policy_definition" "definition" {
  provider = azscope
  limit    = local.limit
}

list "azscope_policy_set_definition" "set" {
  provider = azscope
  limit    = local.limit
}

list "azscope_policy_assignment" "assignment" {
  provider = azscope
  limit    = local.limit
}

list "azscope_policy_exemption" "exemption" {
  provider = azscope
  limit    = local.limit
}

list "azscope_management_lock" "lock" {
  provider = azscope
  limit    = local.limit
}
