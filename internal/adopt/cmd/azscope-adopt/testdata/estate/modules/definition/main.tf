terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

variable "name" {}

resource "azurerm_policy_definition" "this" {
  name         = var.name
  display_name = var.name
  policy_type  = "Custom"
  mode         = "All"
  policy_rule  = jsonencode({ if = { field = "location", equals = "none" }, then = { effect = "audit" } })
}
