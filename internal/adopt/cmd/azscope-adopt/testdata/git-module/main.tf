terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", configuration_aliases = [azurerm.locks] }
  }
}

resource "azurerm_management_lock" "this" {
  provider   = azurerm.locks
  name       = "second-git"
  scope      = "/subscriptions/00000001-5ab5-4c00-8000-00000000abcd/resourceGroups/kept"
  lock_level = "CanNotDelete"
}

# The caller's map leaves the default configuration out, and it is inherited all the same.
module "inner" {
  source = "./inner"
  name   = "first-git"
}
