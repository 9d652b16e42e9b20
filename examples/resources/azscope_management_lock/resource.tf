data "azscope_client_config" "current" {}

resource "azscope_management_lock" "production" {
  name       = "do-not-delete"
  scope      = "/subscriptions/${data.azscope_client_config.current.subscription_id}/resourceGroups/rg-production"
  lock_level = "CanNotDelete"
  notes      = "Holds the payments database. Ask the platform team before you remove this."
}
