resource "azscope_policy_exemption" "this" {
  for_each = local.exemptions

  name                            = each.value.name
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
