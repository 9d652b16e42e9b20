# A value that is unknown until apply travels through the data sources as a marker, so that every for_each key is known.

locals {
  marker = "\\{\\{late:(${coalesce(join("|", keys(var.late_values)), "$^")})\\}\\}" # With no keys, it matches nothing.

  plain_texts = toset(flatten([
    [for assignment in local.assignments : [assignment.not_scopes, [for identity in assignment.identity : identity.identity_ids if identity.identity_ids != null]]],
    [for assignment in local.assignments : assignment.non_compliance_message[*].content],
    [for exemption in local.exemptions : compact([exemption.scope, exemption.expires_on, exemption.description])],
    [for grant in local.access : grant.principal_id],
    [for grant in local.needs : grant.scope],
    [for principal in var.user_assigned_principal_ids : principal if principal != null],
  ]))
  json_texts = toset([for assignment in local.assignments : assignment.parameters])

  # Each text with its markers replaced. A text that has none stays known.
  filled = { for text in local.plain_texts : text => format(
    replace(replace(text, "%", "%%"), "/${local.marker}/", "%s"),
    [for match in regexall(local.marker, text) : var.late_values[match[0]]]...
  ) }
  filled_json = { for text in local.json_texts : text => format(
    replace(replace(text, "%", "%%"), "/${local.marker}/", "%s"),
    [for match in regexall(local.marker, text) : local.escaped[match[0]]]...
  ) }
  escaped = { for name, value in var.late_values : name => trimsuffix(trimprefix(jsonencode(value), "\""), "\"") }

  # These would reach Azure as they are. The pattern is loose, to catch a marker that is mistyped.
  any_marker = "(?i)\\{\\{ *late *:[^{}\"]*\\}*"
  markers_without_value = distinct(regexall(local.any_marker, replace(
    join("\"", setunion(local.plain_texts, local.json_texts)), "/${local.marker}/", ""
  )))
  misplaced_markers = distinct(regexall(local.any_marker, jsonencode([
    local.groups, local.definitions, local.sets, local.roles,
    [for grant in local.access : grant.role_definition_name],
    [for assignment in local.assignments : merge(assignment, {
      parameters = null, not_scopes = null, identity = null, non_compliance_message = assignment.non_compliance_message[*].policy_definition_reference_id
    })],
    [for exemption in local.exemptions : merge(exemption, { scope = null, expires_on = null, description = null })],
  ])))
}
