data "azscope_client_config" "current" {}

locals {
  subscription = "/subscriptions/${data.azscope_client_config.current.subscription_id}"
  auditors     = "9a1d0000-0000-4000-8000-000000000003" # The object ID of a group.
}

resource "azscope_role_assignment" "auditors" {
  scope                = local.subscription
  role_definition_name = "Reader"
  principal_id         = local.auditors
  description          = "Quarterly audit"
}

# This is assigned at .../fileshares/reports, where it gives SMB access. effective_scope shows that.
resource "azscope_role_assignment" "reports" {
  scope                = "${local.subscription}/resourceGroups/rg-files/providers/Microsoft.Storage/storageAccounts/files/fileServices/default/shares/reports"
  role_definition_name = "Storage File Data SMB Share Reader"
  principal_id         = local.auditors
}
