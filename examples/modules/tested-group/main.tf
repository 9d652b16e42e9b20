# A management group with its subscriptions, its readers and the regions that it allows.
terraform {
  required_providers {
    azscope = { source = "terraform.local/azscope/azscope" }
  }
}

variable "name" {
  description = "The management group's name."
  type        = string
}

variable "subscriptions" {
  description = "The GUIDs of the subscriptions that belong in the group."
  type        = set(string)
}

variable "readers" {
  description = "The object IDs of those who may read everything in the group."
  type        = set(string)
}

variable "regions" {
  description = "Where resources may be deployed."
  type        = list(string)
  default     = ["westeurope"]
}

resource "azscope_management_group" "this" {
  name = var.name
}

resource "azscope_management_group_subscription_association" "this" {
  for_each            = var.subscriptions
  management_group_id = azscope_management_group.this.id
  subscription_id     = each.value
}

resource "azscope_role_assignment" "reader" {
  for_each             = var.readers
  scope                = azscope_management_group.this.id
  role_definition_name = "Reader"
  principal_id         = each.value
}

data "azscope_policy_definition" "allowed_locations" {
  name = "e56962a6-4747-49cd-b67b-bf8b01975c4c"
}

resource "azscope_policy_assignment" "regions" {
  name                 = "regions"
  scope                = azscope_management_group.this.id
  policy_definition_id = data.azscope_policy_definition.allowed_locations.id
  parameters           = jsonencode({ listOfAllowedLocations = { value = var.regions } })
}

output "id" {
  description = "The management group's ID."
  value       = azscope_management_group.this.id
}
