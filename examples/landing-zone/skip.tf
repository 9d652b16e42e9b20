# Leaves out the identities' role assignments that skip_role_assignments names.

locals {
  # Scopes in lower case with a slash at each end, so that one holds another if it is its prefix.
  skips = [for entry in var.skip_role_assignments : {
    assignment = lower(trimspace(lookup(entry, "assignment", "")))
    scope      = lower(trim(trimspace(lookup(entry, "scope", "")), "/"))
  }]
  skipped_scopes = [for skip in local.skips : (
    skip.scope == "" ? "/" :
    can(regex("/|\\{\\{", skip.scope)) ? "/${skip.scope}/" :
    contains([for name in keys(local.groups) : lower(name)], skip.scope) ? "/providers/microsoft.management/managementgroups/${skip.scope}/" :
    "/subscriptions/${skip.scope}/"
  )]

  all_needs = data.azscope_policy_roles.this.grants

  # The keys that each entry matches. With no scope it spares the assignment's own group, without which nothing is remediated.
  skipped_by_entry = [for i, skip in local.skips : [
    for need in local.all_needs : need.key
    if contains(["", lower(need.assignment), lower(basename(need.assignment))], skip.assignment)
    && startswith("/${lower(trim(need.scope, "/"))}/", local.skipped_scopes[i])
    && (skip.scope != "" || lower(need.scope) != lower(local.assignments[need.assignment].scope))
  ]]
  skipped      = toset(flatten(local.skipped_by_entry))
  unused_skips = [for i, keys in local.skipped_by_entry : jsonencode(var.skip_role_assignments[i]) if length(keys) == 0]

  needs = [for need in local.all_needs : need if !contains(local.skipped, need.key)]
}
