# Each policy definition lands in its provider's subscription, and is read by its provider's identity.
variable "second" {
  type = object({ client_id = string, secret = string, subscription = string })
}

provider "azurerm" {
  resource_provider_registrations = "none"
  features {}
}

provider "azurerm" {
  alias                           = "second"
  subscription_id                 = var.second.subscription
  client_id                       = var.second.client_id
  client_secret                   = var.second.secret
  resource_provider_registrations = "none"
  features {}
}

data "azurerm_client_config" "stays" {}

module "inherits" {
  source = "./modules/definition"
  name   = "first-inherited"
}

module "passed" {
  source    = "./modules/definition"
  for_each  = toset(["second-each"])
  name      = each.key
  providers = { azurerm = azurerm.second }
}

module "pair" {
  source    = "./modules/pair"
  providers = { azurerm = azurerm.second, azurerm.other = azurerm }
}

module "legacy" {
  source = "./modules/legacy"
  second = var.second
}
