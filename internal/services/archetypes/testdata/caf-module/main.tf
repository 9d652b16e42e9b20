# Holds the fixture library's objects at the addresses that the CAF module gives them.

terraform {
  required_providers {
    azscope = { source = "terraform.local/azscope/azscope" }
  }
}

variable "resolved" {}
variable "needs" {}
variable "subscription_id" {}

locals {
  by_id = { for kind in ["management_groups", "policy_definitions", "policy_set_definitions", "policy_assignments"] :
    kind => { for key, object in var.resolved[kind] : object.id => merge(object, { key = key }) }
  }
  zones = var.resolved.management_groups["contoso-zones"].id
}

resource "azurerm_management_group" "level_1" {
  provider = azscope
  for_each = { for id, group in local.by_id.management_groups : id => group if group.depth == 1 }
  name     = each.value.name
}

resource "azurerm_management_group" "level_2" {
  provider                   = azscope
  for_each                   = { for id, group in local.by_id.management_groups : id => group if group.depth == 2 }
  name                       = each.value.name
  parent_management_group_id = azurerm_management_group.level_1[each.value.parent_management_group_id].id
}

resource "azurerm_management_group_subscription_association" "enterprise_scale" {
  provider            = azscope
  for_each            = toset(["${local.zones}${var.subscription_id}"])
  management_group_id = azurerm_management_group.level_2[local.zones].id
  subscription_id     = var.subscription_id
}

resource "azurerm_policy_definition" "enterprise_scale" {
  provider            = azscope
  for_each            = local.by_id.policy_definitions
  name                = each.value.name
  management_group_id = each.value.management_group_id
  policy_type         = "Custom"
  mode                = each.value.mode
  display_name        = each.value.display_name
  metadata            = each.value.metadata
  parameters          = each.value.parameters
  policy_rule         = each.value.policy_rule
  depends_on          = [azurerm_management_group.level_2]
}

resource "azurerm_policy_set_definition" "enterprise_scale" {
  provider            = azscope
  for_each            = local.by_id.policy_set_definitions
  name                = each.value.name
  management_group_id = each.value.management_group_id
  policy_type         = "Custom"
  display_name        = each.value.display_name
  parameters          = each.value.parameters

  dynamic "policy_definition_reference" {
    for_each = jsondecode(each.value.policy_definitions)
    iterator = member
    content {
      policy_definition_id = member.value.policyDefinitionId
      parameter_values     = try(jsonencode(member.value.parameters), null)
      reference_id         = try(member.value.policyDefinitionReferenceId, null)
      policy_group_names   = try(member.value.groupNames, null)
    }
  }
  policy_definition_group {
    name         = "network"
    display_name = "Network"
  }
  depends_on = [azurerm_policy_definition.enterprise_scale]
}

resource "azurerm_management_group_policy_assignment" "enterprise_scale" {
  provider             = azscope
  for_each             = local.by_id.policy_assignments
  name                 = each.value.name
  management_group_id  = each.value.scope
  policy_definition_id = each.value.policy_definition_id
  display_name         = each.value.display_name
  location             = each.value.location
  parameters           = each.value.parameters
  enforce              = each.value.enforce
  identity {
    type = "SystemAssigned"
  }
  depends_on = [azurerm_policy_set_definition.enterprise_scale]
}

resource "azurerm_role_definition" "enterprise_scale" {
  provider           = azscope
  for_each           = { for role in var.resolved.role_definitions : "/providers/Microsoft.Authorization/roleDefinitions/${role.role_definition_id}" => role }
  role_definition_id = basename(each.key)
  name               = each.value.name
  scope              = each.value.scope
  permissions {
    actions = each.value.permissions[0].actions
  }
  depends_on = [azurerm_management_group.level_2]
}

resource "azurerm_role_assignment" "enterprise_scale" {
  provider             = azscope
  for_each             = { for grant in var.resolved.role_assignments : "${grant.scope}/providers/Microsoft.Authorization/roleAssignments/${grant.name}" => grant }
  name                 = basename(each.key)
  scope                = each.value.scope
  principal_id         = each.value.principal_id
  role_definition_name = each.value.role_definition_name
  depends_on           = [azurerm_management_group.level_2]
}

module "role_assignments_for_policy" {
  source       = "./for-policy"
  for_each     = local.by_id.policy_assignments
  scope        = each.value.scope
  principal_id = azurerm_management_group_policy_assignment.enterprise_scale[each.key].identity[0].principal_id
  roles        = [for need in var.needs : need.role if need.assignment == each.value.key && need.scope == each.value.scope]
}

# One of the fixed grants, which have no place in the landing-zone module.
resource "azurerm_role_assignment" "ama_reader" {
  provider             = azscope
  for_each             = { for id, assignment in azurerm_management_group_policy_assignment.enterprise_scale : id => assignment if endswith(id, "Send-Logs") }
  role_definition_name = "Reader"
  scope                = local.zones
  principal_id         = each.value.identity[0].principal_id
}
