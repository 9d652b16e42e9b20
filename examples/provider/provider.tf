terraform {
  required_providers {
    azscope = {
      source = "terraform.local/azscope/azscope"
    }
  }
}

# Signs in as azurerm does: with the ARM_* variables, or else the Azure CLI.
provider "azscope" {}
