# Up to late_values, these are the arguments of azscope_archetypes, and must be known at plan time. The free-form ones
# have no type, because Terraform would silently drop a misspelt attribute from a typed object.

variable "libraries" {
  description = "Local folders in the CAF or ALZ format. A later one wins."
  type        = list(string)
}

variable "hierarchy" {
  description = "A map from group name to { parent, archetypes, display_name, exists }. Give this or architecture."
  type        = any
  default     = null
}

variable "architecture" {
  description = "The name of an ALZ architecture in one of the libraries. Give this or hierarchy."
  type        = string
  default     = null
}

variable "parent_id" {
  description = "The management group above the top groups. Default: the tenant root group."
  type        = string
  default     = null
}

variable "default_location" {
  description = "The region for assignments' identities, such as westeurope."
  type        = string
  default     = null
}

variable "template_variables" {
  description = "Variables for CAF files."
  type        = any
  default     = null
}

variable "policy_default_values" {
  description = "Values for the names in ALZ default values files."
  type        = any
  default     = null
}

variable "role_naming" {
  description = "caf or alz: whose names and GUIDs custom roles get. Default: the format of each role's file."
  type        = string
  default     = null
}

variable "overrides" {
  description = "A map from a group, or archetype:<name>, to { archetype_id, parameters, enforcement_mode, not_scopes, exclude, identity, effects, non_compliance_message, exemptions, access_control }."
  type        = any
  default     = null
}

variable "fail_on_placeholders" {
  description = "Whether to stop before planning anything, with one list of the values that are missing. If false, each assignment that would be enforced with a placeholder fails by itself."
  type        = bool
  default     = true
  nullable    = false
}

variable "late_values" {
  description = "Text that may be unknown until apply. Each value replaces the marker {{late:<key>}} in assignments' parameters, excluded scopes, identities and messages, in exemptions' scopes, expiries and descriptions, and in principals."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name in keys(var.late_values) : can(regex("^[a-z0-9_]+$", name))])
    error_message = "A key of late_values may hold only lower-case letters, digits and underscores."
  }

  validation {
    condition     = alltrue([for value in values(var.late_values) : value != null])
    error_message = "A value in late_values cannot be null. Leave its key out, and the markers that use it."
  }
}

variable "deployed_names" {
  description = "A new name for a library's definition or set, by its name there. It lets an upgrade replace one whose parameters Azure cannot change in place."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "user_assigned_principal_ids" {
  description = "For each user-assigned identity, as the assignments spell its ID: its principal ID or a late marker, or null if its roles are granted elsewhere."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "skip_role_assignments" {
  description = "Identities' role assignments to leave out. Each entry has an assignment (<name> or <group>/<name>), a scope (at and below it), or both. With no scope, the roles on the assignment's own group stay."
  type        = list(map(string))
  default     = []
  nullable    = false

  validation {
    condition = alltrue([for entry in var.skip_role_assignments : try(
      length(entry) > 0 && alltrue([for key, value in entry : contains(["assignment", "scope"], key) && trim(value, "/ \t\r\n") != ""]),
      false,
    )])
    error_message = "Each entry of skip_role_assignments needs assignment, scope or both, neither of them empty, and takes no other key."
  }
}
