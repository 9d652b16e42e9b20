resource "azscope_management_group" "sandbox" {
  name         = "sandbox"
  display_name = "Sandbox"
}

# New subscriptions land in the sandbox, and only those with rights at the root create groups.
resource "azscope_hierarchy_settings" "this" {
  default_management_group_id              = azscope_management_group.sandbox.id
  require_authorization_for_group_creation = true
}
