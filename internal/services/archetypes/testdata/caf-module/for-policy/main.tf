terraform {
  required_providers {
    azscope = { source = "terraform.local/azscope/azscope" }
  }
}

variable "scope" {}
variable "principal_id" {}
variable "roles" {}

resource "azurerm_role_assignment" "for_policy" {
  provider           = azscope
  for_each           = { for role in var.roles : "${var.scope}/providers/Microsoft.Authorization/roleAssignments/${uuidv5("url", "${role}${var.scope}")}" => role }
  name               = basename(each.key)
  scope              = var.scope
  principal_id       = var.principal_id
  role_definition_id = "/providers/microsoft.authorization/roleDefinitions/${upper(each.value)}"
}
