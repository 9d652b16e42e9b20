# Azure may not honour the exemptions of an assignment that has been deleted and created again. So their names follow what
# recreates it, its definition and location, and the same apply replaces them.
locals {
  fixed_arguments = { for assignment in local.assignments : assignment.id => lower(jsonencode([
    lookup(local.deployed_ids, lower(assignment.policy_definition_id), assignment.policy_definition_id), assignment.location,
  ])) }
}

resource "azscope_policy_exemption" "this" {
  for_each = local.exemptions

  name                            = format("%s-%.8s", basename(each.key), sha256("${each.value.name}${local.fixed_arguments[each.value.policy_assignment_id]}"))
  scope                           = local.filled[each.value.scope]
  policy_assignment_id            = each.value.policy_assignment_id
  exemption_category              = each.value.exemption_category
  expires_on                      = each.value.expires_on == null ? null : local.filled[each.value.expires_on]
  policy_definition_reference_ids = each.value.policy_definition_reference_ids
  display_name                    = each.value.display_name
  description                     = each.value.description == null ? null : local.filled[each.value.description]
  assignment_scope_validation     = each.value.assignment_scope_validation

  depends_on = [local.all_groups, azscope_policy_assignment.this]

  # When a group is replaced, its exemptions stay until its subscriptions have moved.
  lifecycle {
    create_before_destroy = true
  }
}
