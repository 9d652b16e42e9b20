# Every argument that can be updated in place comes from a value that is not known until apply.
resource "terraform_data" "late" {
  input = {
    text       = "First"
    enforce    = false
    version    = "1.0.*"
    parameter  = "old"
    mode       = "All"
    type       = "Custom"
    identities = ["SystemAssigned"]
    scopes     = ["/subscriptions/00000000-5ab5-4c00-8000-00000000abcd"]
    tag        = "/providers/Microsoft.Management/managementGroups/Platform/providers/Microsoft.Authorization/policyDefinitions/tag"
  }
}

locals {
  late = terraform_data.late.output
}

resource "azscope_policy_definition" "d" {
  name         = "d"
  display_name = local.late.text
  description  = local.late.text
  mode         = local.late.mode
  policy_type  = local.late.type
  metadata     = jsonencode({ note = local.late.text })
  parameters   = jsonencode({ (local.late.parameter) = { type = "String" } })
  policy_rule  = jsonencode({ if = { field = "[parameters('${local.late.parameter}')]", exists = true }, then = { effect = "audit" } })
}

resource "azscope_policy_set_definition" "s" {
  name         = "s"
  display_name = local.late.text

  dynamic "policy_definition_group" {
    for_each = local.late.identities
    content {
      name = local.late.text
    }
  }
  policy_definition_reference {
    policy_definition_id = local.late.tag
    version              = local.late.version
    parameter_values     = jsonencode({ tag = { value = local.late.text } })
    policy_group_names   = [local.late.text]
  }
  policy_definition_reference {
    policy_definition_id = local.late.tag
    reference_id         = local.late.text
    parameter_values     = jsonencode({ tag = { value = "fixed" } })
  }
}

resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = "Platform"
  policy_definition_id = "/providers/Microsoft.Management/managementGroups/Platform/providers/Microsoft.Authorization/policyDefinitions/tag"
  location             = "westeurope"
  display_name         = local.late.text
  definition_version   = local.late.version
  enforce              = local.late.enforce
  not_scopes           = local.late.scopes
  parameters           = jsonencode({ tag = { value = local.late.text } })

  dynamic "identity" {
    for_each = local.late.identities
    content {
      type = identity.value
    }
  }
  dynamic "non_compliance_message" {
    for_each = local.late.identities
    content {
      content = local.late.text
    }
  }
  overrides {
    value = "Audit"
    dynamic "selectors" {
      for_each = local.late.identities
      content {
        kind = "resourceLocation"
        in   = ["uksouth"]
      }
    }
  }
  dynamic "resource_selectors" {
    for_each = local.late.identities
    content {
      name = local.late.text
      selectors {
        kind = "resourceLocation"
        in   = ["uksouth"]
      }
    }
  }
}
