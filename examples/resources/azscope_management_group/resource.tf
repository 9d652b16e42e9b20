resource "azscope_management_group" "platform" {
  name         = "platform"
  display_name = "Platform"
}

resource "azscope_management_group" "identity" {
  name                       = "identity"
  display_name               = "Identity"
  parent_management_group_id = azscope_management_group.platform.id

  # A subscription taken off this list goes to an existing group for leavers, not to the tenant's default group.
  subscription_ids = ["00000001-5ab5-4c00-8000-00000000abcd"]
  on_remove        = "/providers/Microsoft.Management/managementGroups/decommissioned"
}
