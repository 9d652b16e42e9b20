# With create_before_destroy, Terraform takes a definition or set out of its users before it deletes it, as Azure demands.
# Nothing can then be replaced under its own name, which is what update_in_place and allow_recreate are for.

resource "azscope_policy_definition" "this" {
  for_each = local.definitions

  name                = lookup(var.deployed_names, each.value.name, each.value.name)
  management_group_id = each.value.management_group_id
  policy_type         = each.value.policy_type
  mode                = each.value.mode
  display_name        = each.value.display_name
  description         = each.value.description
  metadata            = each.value.metadata
  parameters          = each.value.parameters
  policy_rule         = each.value.policy_rule
  update_in_place     = true

  depends_on = [local.all_groups]

  lifecycle {
    create_before_destroy = true
  }
}

resource "azscope_policy_set_definition" "this" {
  for_each = local.sets

  name                = lookup(var.deployed_names, each.value.name, each.value.name)
  management_group_id = each.value.management_group_id
  policy_type         = each.value.policy_type
  display_name        = each.value.display_name
  description         = each.value.description
  metadata            = each.value.metadata
  parameters          = each.value.parameters
  update_in_place     = true

  # Keyed by reference ID, a plan shows only the references that change. A set that leaves an ID to Azure stays an array.
  policy_definitions = try(
    jsonencode({ for reference in local.references[each.key] : coalesce(reference.policyDefinitionReferenceId) => reference }),
    jsonencode(local.references[each.key]),
  )

  dynamic "policy_definition_group" {
    for_each = each.value.policy_definition_group
    iterator = group
    content {
      name                            = group.value.name
      display_name                    = group.value.display_name
      category                        = group.value.category
      description                     = group.value.description
      additional_metadata_resource_id = group.value.additional_metadata_resource_id
    }
  }

  depends_on = [local.all_groups, azscope_policy_definition.this]

  lifecycle {
    create_before_destroy = true
  }
}

resource "azscope_policy_assignment" "this" {
  for_each = local.assignments

  name                 = each.value.name
  scope                = each.value.scope
  policy_definition_id = lookup(local.deployed_ids, lower(each.value.policy_definition_id), each.value.policy_definition_id)
  definition_version   = each.value.definition_version
  display_name         = each.value.display_name
  description          = each.value.description
  metadata             = each.value.metadata
  location             = each.value.location
  enforce              = each.value.enforce
  parameters           = each.value.parameters == "{}" ? null : local.filled_json[each.value.parameters]
  not_scopes           = [for scope in each.value.not_scopes : local.filled[scope]]
  allow_recreate       = true

  dynamic "identity" {
    for_each = each.value.identity
    content {
      type         = identity.value.type
      identity_ids = identity.value.identity_ids == null ? null : [for id in identity.value.identity_ids : local.filled[id]]
    }
  }

  dynamic "non_compliance_message" {
    for_each = each.value.non_compliance_message
    iterator = message
    content {
      content                        = local.filled[message.value.content]
      policy_definition_reference_id = message.value.policy_definition_reference_id
    }
  }

  dynamic "overrides" {
    for_each = each.value.overrides
    content {
      value = overrides.value.value

      dynamic "selectors" {
        for_each = overrides.value.selectors
        content {
          kind   = selectors.value.kind
          in     = selectors.value.in
          not_in = selectors.value.not_in
        }
      }
    }
  }

  dynamic "resource_selectors" {
    for_each = each.value.resource_selectors
    content {
      name = resource_selectors.value.name

      dynamic "selectors" {
        for_each = resource_selectors.value.selectors
        content {
          kind   = selectors.value.kind
          in     = selectors.value.in
          not_in = selectors.value.not_in
        }
      }
    }
  }

  depends_on = [local.all_groups, azscope_policy_definition.this, azscope_policy_set_definition.this]

  lifecycle {
    create_before_destroy = true

    precondition {
      condition = !(each.value.enforce && contains(keys(local.unresolved), each.key))
      error_message = format(
        "%s would be enforced with a placeholder in: %s. Give a real value in overrides, policy_default_values or template_variables, or set its enforcement_mode to false in overrides.",
        each.key, join(", ", lookup(local.unresolved, each.key, [])),
      )
    }
  }
}
