output "management_group_ids" {
  description = "Each group's ID by name. Whatever uses one waits until the groups exist."
  value       = { for name, group in local.groups : name => group.id }
  depends_on  = [local.all_groups]
}

output "policy_assignment_ids" {
  description = "Each assignment's ID by <group>/<name>."
  value       = { for key, assignment in azscope_policy_assignment.this : key => assignment.id }

  precondition {
    condition     = length(local.markers_without_value) == 0
    error_message = "late_values has no value for: ${join(", ", local.markers_without_value)}. A marker is written {{late:<key>}}, and the keys are: ${join(", ", keys(var.late_values))}."
  }

  precondition {
    condition     = length(local.misplaced_markers) == 0
    error_message = "A marker can stand only in an assignment's parameters, excluded scopes or identity, or for a principal. Found elsewhere: ${join(", ", local.misplaced_markers)}."
  }
}

output "principal_ids" {
  description = "The principal ID of each assignment that has an identity, by <group>/<name>."
  value       = { for key, assignment in local.assignments : key => local.principals[key] if length(assignment.identity) > 0 }

  precondition {
    condition     = length(local.identities_without_principal) == 0
    error_message = "These identities need roles: ${join(", ", local.identities_without_principal)}. Give each one's principal ID in user_assigned_principal_ids, or null to grant them yourself."
  }
}

output "provenance" {
  description = "For each assignment, the file or input that placed it and set its enforcement and each parameter."
  value       = local.resolved.provenance
}

output "unresolved_placeholders" {
  description = "The assignments that still hold a placeholder. None of them is enforced."
  value       = local.unresolved
}
