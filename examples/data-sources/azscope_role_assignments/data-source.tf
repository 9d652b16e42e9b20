data "azscope_client_config" "current" {}

resource "azscope_role_assignment" "pipeline" {
  for_each = toset(["Reader", "Resource Policy Contributor"])

  scope                = data.azscope_client_config.current.subscription_id
  role_definition_name = each.key
  principal_id         = data.azscope_client_config.current.object_id
}

locals {
  managed_role_assignments = [for assignment in azscope_role_assignment.pipeline : assignment.name]
}

# Every plan warns of the other role assignments in the subscription. Leave scope out to check the whole tenant.
check "role_assignments_are_managed" {
  data "azscope_role_assignments" "actual" {
    scope = data.azscope_client_config.current.subscription_id
  }

  assert {
    condition = length(setsubtract(data.azscope_role_assignments.actual.role_assignments[*].name, local.managed_role_assignments)) == 0
    error_message = join("\n", concat(["These role assignments were made outside Terraform:"], [
      for found in data.azscope_role_assignments.actual.role_assignments :
      "${coalesce(found.role_definition_name, found.role_definition_id)} for ${found.principal_id}: ${found.id}"
      if !contains(local.managed_role_assignments, found.name)
    ]))
  }

  assert {
    condition     = length(data.azscope_role_assignments.actual.unreadable_scopes) == 0
    error_message = "These scopes could not be checked: ${join(", ", data.azscope_role_assignments.actual.unreadable_scopes)}"
  }
}
