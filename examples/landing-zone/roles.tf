resource "azscope_role_definition" "this" {
  for_each = local.roles

  role_definition_id = each.value.role_definition_id
  name               = each.value.name
  scope              = each.value.scope
  description        = each.value.description
  assignable_scopes  = each.value.assignable_scopes

  dynamic "permissions" {
    for_each = each.value.permissions
    content {
      actions          = permissions.value.actions
      not_actions      = permissions.value.not_actions
      data_actions     = permissions.value.data_actions
      not_data_actions = permissions.value.not_data_actions
    }
  }

  depends_on = [local.all_groups]

  # Azure refuses to delete a role that is still assigned.
  lifecycle {
    create_before_destroy = true
  }
}

# The name is left to the provider, which can then change a late principal without a gap in access.
resource "azscope_role_assignment" "access" {
  for_each = local.access

  scope                = each.value.scope
  role_definition_id   = each.value.role_definition_id
  role_definition_name = each.value.role_definition_name
  principal_id         = local.filled[each.value.principal_id]

  depends_on = [local.all_groups, azscope_role_definition.this]

  lifecycle {
    create_before_destroy = true
  }
}

locals {
  user_assigned = {
    for key, assignment in local.assignments : key => assignment.identity[0].identity_ids[0]
    if[for identity in assignment.identity : identity.type] == ["UserAssigned"]
  }
  identities_without_principal = distinct([
    for need in local.needs : local.user_assigned[need.assignment]
    if !contains(concat([""], keys(var.user_assigned_principal_ids)), lookup(local.user_assigned, need.assignment, ""))
  ])
  user_principals = { for key, id in local.user_assigned : key => lookup(var.user_assigned_principal_ids, id, null) }

  # Assignments can share a user-assigned identity, and Azure holds each role assignment once, so its keys start with the principal.
  identity_grants = merge(
    { for need in local.needs : need.key => need if !contains(keys(local.user_assigned), need.assignment) },
    { for key, needs in {
      for need in local.needs : "${lower(local.user_principals[need.assignment])}${trimprefix(need.key, need.assignment)}" => need...
      if lookup(local.user_principals, need.assignment, null) != null
    } : key => needs[0] },
  )
  principals = merge(
    { for key, assignment in azscope_policy_assignment.this : key => one(assignment.identity[*].principal_id) },
    { for key, principal in local.user_principals : key => local.filled[principal] if principal != null },
  )
}

resource "azscope_role_assignment" "identity" {
  for_each = local.identity_grants

  scope              = local.filled[each.value.scope]
  role_definition_id = each.value.role
  principal_id       = local.principals[each.value.assignment]
  principal_type     = "ServicePrincipal"

  depends_on = [local.all_groups, azscope_role_definition.this]

  lifecycle {
    create_before_destroy = true
  }
}
