# Deploys archetype libraries in one apply: management groups, policies, roles and the role assignments that policies' identities need.

terraform {
  required_version = ">= 1.3"

  required_providers {
    azscope = {
      source = "terraform.local/azscope/azscope"
    }
  }

  # Has the provider refuse a plan in which Terraform would not keep to the order that order.tf describes.
  provider_meta "azscope" {
    assigns_before_removing = true
  }
}

data "azscope_archetypes" "this" {
  libraries             = var.libraries
  hierarchy             = var.hierarchy
  architecture          = var.architecture
  parent_id             = var.parent_id
  default_location      = var.default_location
  template_variables    = var.template_variables
  policy_default_values = var.policy_default_values
  role_naming           = var.role_naming
  overrides             = var.overrides
  fail_on_placeholders  = var.fail_on_placeholders
}

data "azscope_policy_roles" "this" {
  policy_assignments     = jsonencode(local.assignments)
  policy_definitions     = jsonencode(local.definitions)
  policy_set_definitions = jsonencode(local.sets)
}

# Terraform decodes a data source's whole state for each instance that refers to it, so resources use these instead.
locals {
  resolved    = data.azscope_archetypes.this
  groups      = local.resolved.management_groups
  definitions = local.resolved.policy_definitions
  sets        = local.resolved.policy_set_definitions
  assignments = local.resolved.policy_assignments
  exemptions  = local.resolved.policy_exemptions
  roles       = local.resolved.role_definitions
  access      = local.resolved.role_assignments
  unresolved  = local.resolved.unresolved_placeholders
}
