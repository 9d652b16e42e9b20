terraform {
  required_providers {
    arm = { source = "hashicorp/azurerm" }
  }
}

variable "second" {}

provider "arm" {
  subscription_id                 = var.second.subscription
  client_id                       = var.second.client_id
  client_secret                   = var.second.secret
  resource_provider_registrations = "none"
  features {}
}

module "inherits" {
  source = "../definition"
  name   = "second-legacy"
}
