output "management_group_ids" {
  description = "Each group's ID by name. Whatever uses one waits until the groups have their policy and access, and goes before anything old is removed."
  value       = { for name, group in local.groups : name => group.id }

  depends_on = [
    local.all_groups,
    azscope_policy_assignment.this,
    azscope_policy_exemption.this,
    azscope_role_definition.this,
    azscope_role_assignment.access,
    azscope_role_assignment.identity,
  ]

  precondition {
    condition     = length(local.unused_deployed_names) == 0
    error_message = "deployed_names has keys that name no deployed definition or set: ${join(", ", local.unused_deployed_names)}. Write each as its library does."
  }
}

output "bare_management_group_ids" {
  description = "The same IDs, ready as soon as the groups exist. Use these only for what feeds late_values, where the others would be a cycle."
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
    error_message = "A marker can stand only in an assignment's parameters, excluded scopes, identity or messages, in an exemption's scope, expiry or description, or for a principal. Found elsewhere: ${join(", ", local.misplaced_markers)}."
  }
}

output "policy_exemption_ids" {
  description = "Each exemption's ID by <group>/<assignment>/<name>."
  value       = { for key, exemption in azscope_policy_exemption.this : key => exemption.id }
}

output "principal_ids" {
  description = "The principal ID of each assignment that has an identity, by <group>/<name>."
  value       = { for key, assignment in local.assignments : key => local.principals[key] if length(assignment.identity) > 0 }

  precondition {
    condition     = length(local.identities_without_principal) == 0
    error_message = "These identities need roles: ${join(", ", local.identities_without_principal)}. Give each one's principal ID in user_assigned_principal_ids, or null to grant them yourself."
  }
}

# Until one of these is set anywhere, provenance leaves them out, so that a root module that passes it on sees no change.
locals {
  optional_provenance = ["exclude", "identity", "effects", "non_compliance_message", "exemptions"]
  provenance          = local.resolved.provenance
  short_provenance = tomap({
    for key, sources in local.provenance : key => { for name, source in sources : name => source if !contains(local.optional_provenance, name) }
  })
  provenance_is_short = alltrue([for sources in local.provenance : alltrue([for name in local.optional_provenance : sources[name] == null])])
}

output "provenance" {
  description = "For each assignment, the file or input that placed it and that set each of its settings."
  value       = [local.provenance, local.short_provenance][local.provenance_is_short ? 1 : 0] # A conditional would need one type.
}

output "unresolved_placeholders" {
  description = "The assignments that still hold a placeholder. None of them is enforced."
  value       = local.unresolved
}

output "skipped_role_assignments" {
  description = "The role assignments that skip_role_assignments leaves out, as <group>/<assignment>/<role GUID>/<scope>."
  value       = local.skipped

  precondition {
    condition = length(local.unused_skips) == 0
    error_message = format(
      "These entries of skip_role_assignments match no role assignment: %s. Correct or remove them. The assignments that need roles beyond their own group are: %s.",
      join(", ", local.unused_skips),
      coalesce(join(", ", distinct([for need in local.all_needs : need.assignment if lower(need.scope) != lower(local.assignments[need.assignment].scope)])), "none"),
    )
  }
}
