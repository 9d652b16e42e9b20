# Every resource type and alias, once with the fewest arguments and once with all of them.
locals {
  subscription   = "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd"
  resource_group = "${local.subscription}/resourceGroups/rg-files"
  account        = "${local.resource_group}/providers/Microsoft.Storage/storageAccounts/files"
  identity       = "${local.resource_group}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/policy"
  platform       = "/providers/Microsoft.Management/managementGroups/Platform"
  leavers        = "/providers/Microsoft.Management/managementGroups/Leavers"
  principal      = "9a1d0000-0000-4000-8000-000000000003"

  zones   = "/providers/Microsoft.Authorization/policyDefinitions/b111d000-0000-4000-8000-000000000002"
  regions = "/providers/Microsoft.Authorization/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"
}

resource "azscope_management_group" "minimal" {}

resource "azscope_management_group" "complete" {
  name                       = "azscope-complete"
  display_name               = "Complete"
  parent_management_group_id = local.platform
  subscription_ids           = ["00000001-5ab5-4c00-8000-00000000abcd"]
  on_remove                  = local.leavers

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azscope_management_group_subscription_association" "minimal" {
  management_group_id = azscope_management_group.minimal.id
  subscription_id     = "/subscriptions/00000002-5ab5-4c00-8000-00000000abcd"
}

resource "azscope_management_group_subscription_association" "complete" {
  management_group_id = "Platform"
  subscription_id     = "00000003-5ab5-4c00-8000-00000000abcd"
  on_destroy          = local.leavers

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azscope_policy_definition" "minimal" {
  name         = "azscope-minimal"
  display_name = "Minimal"
  mode         = "All"
  policy_rule  = jsonencode({ if = { field = "name", equals = "x" }, then = { effect = "audit" } })
}

resource "azscope_policy_definition" "complete" {
  name                = "azscope-complete"
  display_name        = "Complete"
  description         = "Every argument."
  mode                = "Indexed"
  policy_type         = "Custom"
  management_group_id = local.platform
  metadata            = jsonencode({ category = "Tags" })
  parameters          = jsonencode({ effect = { type = "String", allowedValues = ["Modify", "Disabled"], defaultValue = "Modify" } })
  policy_rule = jsonencode({
    if = { field = "tags['team']", exists = "false" }
    then = {
      effect = "[parameters('effect')]"
      details = {
        roleDefinitionIds = ["/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c"]
        operations        = [{ operation = "add", field = "tags['team']", value = "platform" }]
      }
    }
  })

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azscope_policy_set_definition" "minimal" {
  name         = "azscope-minimal"
  display_name = "Minimal"

  policy_definition_reference {
    policy_definition_id = local.zones
  }
}

resource "azscope_policy_set_definition" "json" {
  name               = "azscope-json"
  display_name       = "References as JSON"
  policy_definitions = jsonencode([{ policyDefinitionId = local.regions, parameters = { listOfAllowedLocations = { value = ["northeurope"] } } }])
}

resource "azscope_policy_set_definition" "complete" {
  name                = "azscope-complete"
  display_name        = "Complete"
  description         = "Every argument."
  policy_type         = "Custom"
  management_group_id = local.platform
  metadata            = jsonencode({ category = "General" })
  parameters          = jsonencode({ regions = { type = "Array", defaultValue = ["westeurope"] } })

  policy_definition_group {
    name                            = "residency"
    display_name                    = "Residency"
    description                     = "Where data stays."
    category                        = "Data"
    additional_metadata_resource_id = "/providers/Microsoft.PolicyInsights/policyMetadata/NIST_SP_800-53_R5_AC-1"
  }
  policy_definition_reference {
    policy_definition_id = local.regions
    reference_id         = "regions"
    version              = "1.*.*"
    policy_group_names   = ["residency"]
    parameter_values     = jsonencode({ listOfAllowedLocations = { value = "[parameters('regions')]" } })
  }
  policy_definition_reference {
    policy_definition_id = azscope_policy_definition.complete.id
    reference_id         = "tag"
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azscope_policy_assignment" "minimal" {
  name                 = "azscope-minimal"
  scope                = local.platform
  policy_definition_id = local.zones
}

resource "azscope_policy_assignment" "complete" {
  name                 = "azscope-complete"
  scope                = local.platform
  policy_definition_id = azscope_policy_set_definition.complete.id
  definition_version   = "1.*.*"
  display_name         = "Complete"
  description          = "Every argument."
  enforce              = false
  location             = "westeurope"
  metadata             = jsonencode({ owner = "platform" })
  not_scopes           = [local.resource_group]
  parameters           = jsonencode({ regions = { value = ["northeurope"] } })

  identity {
    type = "SystemAssigned"
  }
  non_compliance_message {
    content                        = "Stay in Europe."
    policy_definition_reference_id = "regions"
  }
  overrides {
    value = "Disabled"
    selectors {
      kind = "policyDefinitionReferenceId"
      in   = ["tag"]
    }
    selectors {
      kind   = "resourceLocation"
      not_in = ["westeurope"]
    }
  }
  resource_selectors {
    name = "rollout"
    selectors {
      kind = "resourceLocation"
      in   = ["westeurope"]
    }
    selectors {
      kind   = "resourceType"
      not_in = ["Microsoft.Compute/disks"]
    }
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azscope_role_definition" "minimal" {
  name  = "azscope minimal"
  scope = local.subscription
}

resource "azscope_role_definition" "complete" {
  name               = "azscope complete"
  role_definition_id = "d0000000-0000-4000-8000-000000000001"
  description        = "Every argument."
  scope              = local.platform
  assignable_scopes  = [local.platform]

  permissions {
    actions     = ["*/read"]
    not_actions = ["Microsoft.KeyVault/vaults/read"]
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azscope_role_definition" "data" {
  name              = "azscope data"
  scope             = local.subscription
  assignable_scopes = [local.subscription, "/subscriptions/00000001-5ab5-4c00-8000-00000000abcd"]

  permissions {
    data_actions     = ["Microsoft.Storage/storageAccounts/blobServices/containers/blobs/*"]
    not_data_actions = ["Microsoft.Storage/storageAccounts/blobServices/containers/blobs/delete"]
  }
}

resource "azscope_role_assignment" "minimal" {
  scope                = local.platform
  role_definition_name = "Reader"
  principal_id         = local.principal
}

resource "azscope_role_assignment" "share" {
  scope                = "${local.account}/fileServices/default/shares/azscope"
  role_definition_name = "Storage File Data SMB Share Reader"
  principal_id         = local.principal
}

resource "azscope_role_assignment" "complete" {
  name                                   = "a0000000-0000-4000-8000-000000000001"
  scope                                  = local.resource_group
  role_definition_id                     = azscope_role_definition.complete.role_definition_resource_id
  principal_id                           = "ca11e400-0000-4000-8000-000000000002"
  principal_type                         = "ServicePrincipal"
  description                            = "Every argument."
  condition                              = "@Resource[Microsoft.Storage/storageAccounts/blobServices/containers:name] StringEquals 'logs'"
  condition_version                      = "2.0"
  delegated_managed_identity_resource_id = local.identity
  skip_service_principal_aad_check       = true

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_management_group" "minimal" {
  provider = azscope
}

resource "azurerm_management_group" "complete" {
  provider = azscope

  name                       = "azurerm-complete"
  display_name               = "Complete"
  parent_management_group_id = local.platform
  subscription_ids           = ["00000004-5ab5-4c00-8000-00000000abcd"]
  on_remove                  = local.leavers

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_management_group_subscription_association" "minimal" {
  provider = azscope

  management_group_id = azurerm_management_group.minimal.id
  subscription_id     = "/subscriptions/00000005-5ab5-4c00-8000-00000000abcd"
}

resource "azurerm_management_group_subscription_association" "complete" {
  provider = azscope

  management_group_id = "Platform"
  subscription_id     = "00000006-5ab5-4c00-8000-00000000abcd"
  on_destroy          = local.leavers

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_policy_definition" "minimal" {
  provider = azscope

  name         = "azurerm-minimal"
  display_name = "Minimal"
  mode         = "All"
  policy_rule  = jsonencode({ if = { field = "name", equals = "x" }, then = { effect = "audit" } })
}

resource "azurerm_policy_definition" "complete" {
  provider = azscope

  name                = "azurerm-complete"
  display_name        = "Complete"
  description         = "Every argument."
  mode                = "Indexed"
  policy_type         = "Custom"
  management_group_id = local.platform
  metadata            = jsonencode({ category = "Tags" })
  parameters          = jsonencode({ effect = { type = "String", allowedValues = ["Modify", "Disabled"], defaultValue = "Modify" } })
  policy_rule = jsonencode({
    if = { field = "tags['team']", exists = "false" }
    then = {
      effect = "[parameters('effect')]"
      details = {
        roleDefinitionIds = ["/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c"]
        operations        = [{ operation = "add", field = "tags['team']", value = "platform" }]
      }
    }
  })

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_policy_set_definition" "minimal" {
  provider = azscope

  name         = "azurerm-minimal"
  display_name = "Minimal"

  policy_definition_reference {
    policy_definition_id = local.zones
  }
}

resource "azurerm_policy_set_definition" "json" {
  provider = azscope

  name               = "azurerm-json"
  display_name       = "References as JSON"
  policy_definitions = jsonencode([{ policyDefinitionId = local.regions, parameters = { listOfAllowedLocations = { value = ["northeurope"] } } }])
}

resource "azurerm_policy_set_definition" "complete" {
  provider = azscope

  name                = "azurerm-complete"
  display_name        = "Complete"
  description         = "Every argument."
  policy_type         = "Custom"
  management_group_id = local.platform
  metadata            = jsonencode({ category = "General" })
  parameters          = jsonencode({ regions = { type = "Array", defaultValue = ["westeurope"] } })

  policy_definition_group {
    name                            = "residency"
    display_name                    = "Residency"
    description                     = "Where data stays."
    category                        = "Data"
    additional_metadata_resource_id = "/providers/Microsoft.PolicyInsights/policyMetadata/NIST_SP_800-53_R5_AC-1"
  }
  policy_definition_reference {
    policy_definition_id = local.regions
    reference_id         = "regions"
    version              = "1.*.*"
    policy_group_names   = ["residency"]
    parameter_values     = jsonencode({ listOfAllowedLocations = { value = "[parameters('regions')]" } })
  }
  policy_definition_reference {
    policy_definition_id = azscope_policy_definition.complete.id
    reference_id         = "tag"
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_management_group_policy_set_definition" "minimal" {
  provider = azscope

  name                = "group-minimal"
  display_name        = "Minimal"
  management_group_id = local.platform

  policy_definition_reference {
    policy_definition_id = local.zones
  }
}

resource "azurerm_management_group_policy_set_definition" "json" {
  provider = azscope

  name                = "group-json"
  display_name        = "References as JSON"
  management_group_id = local.platform
  policy_definitions  = jsonencode([{ policyDefinitionId = local.regions, parameters = { listOfAllowedLocations = { value = ["northeurope"] } } }])
}

resource "azurerm_management_group_policy_set_definition" "complete" {
  provider = azscope

  name                = "group-complete"
  display_name        = "Complete"
  description         = "Every argument."
  policy_type         = "Custom"
  management_group_id = local.platform
  metadata            = jsonencode({ category = "General" })
  parameters          = jsonencode({ regions = { type = "Array", defaultValue = ["westeurope"] } })

  policy_definition_group {
    name                            = "residency"
    display_name                    = "Residency"
    description                     = "Where data stays."
    category                        = "Data"
    additional_metadata_resource_id = "/providers/Microsoft.PolicyInsights/policyMetadata/NIST_SP_800-53_R5_AC-1"
  }
  policy_definition_reference {
    policy_definition_id = local.regions
    reference_id         = "regions"
    version              = "1.*.*"
    policy_group_names   = ["residency"]
    parameter_values     = jsonencode({ listOfAllowedLocations = { value = "[parameters('regions')]" } })
  }
  policy_definition_reference {
    policy_definition_id = azscope_policy_definition.complete.id
    reference_id         = "tag"
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_management_group_policy_assignment" "minimal" {
  provider = azscope

  name                 = "azurerm-minimal"
  management_group_id  = local.platform
  policy_definition_id = local.zones
}

resource "azurerm_management_group_policy_assignment" "complete" {
  provider = azscope

  name                 = "azurerm-complete"
  management_group_id  = local.platform
  policy_definition_id = azscope_policy_set_definition.complete.id
  definition_version   = "1.*.*"
  display_name         = "Complete"
  description          = "Every argument."
  enforce              = false
  location             = "westeurope"
  metadata             = jsonencode({ owner = "platform" })
  not_scopes           = [local.resource_group]
  parameters           = jsonencode({ regions = { value = ["northeurope"] } })

  identity {
    type         = "UserAssigned"
    identity_ids = [local.identity]
  }
  non_compliance_message {
    content                        = "Stay in Europe."
    policy_definition_reference_id = "regions"
  }
  overrides {
    value = "Disabled"
    selectors {
      kind = "policyDefinitionReferenceId"
      in   = ["tag"]
    }
    selectors {
      kind   = "resourceLocation"
      not_in = ["westeurope"]
    }
  }
  resource_selectors {
    name = "rollout"
    selectors {
      kind = "resourceLocation"
      in   = ["westeurope"]
    }
    selectors {
      kind   = "resourceType"
      not_in = ["Microsoft.Compute/disks"]
    }
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_subscription_policy_assignment" "minimal" {
  provider = azscope

  name                 = "azurerm-minimal"
  subscription_id      = local.subscription
  policy_definition_id = local.zones
}

resource "azurerm_subscription_policy_assignment" "complete" {
  provider = azscope

  name                 = "azurerm-complete"
  subscription_id      = local.subscription
  policy_definition_id = azscope_policy_set_definition.complete.id
  definition_version   = "1.*.*"
  display_name         = "Complete"
  description          = "Every argument."
  enforce              = false
  location             = "westeurope"
  metadata             = jsonencode({ owner = "platform" })
  not_scopes           = [local.resource_group]
  parameters           = jsonencode({ regions = { value = ["northeurope"] } })

  identity {
    type = "SystemAssigned"
  }
  non_compliance_message {
    content                        = "Stay in Europe."
    policy_definition_reference_id = "regions"
  }
  overrides {
    value = "Disabled"
    selectors {
      kind = "policyDefinitionReferenceId"
      in   = ["tag"]
    }
    selectors {
      kind   = "resourceLocation"
      not_in = ["westeurope"]
    }
  }
  resource_selectors {
    name = "rollout"
    selectors {
      kind = "resourceLocation"
      in   = ["westeurope"]
    }
    selectors {
      kind   = "resourceType"
      not_in = ["Microsoft.Compute/disks"]
    }
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_resource_group_policy_assignment" "minimal" {
  provider = azscope

  name                 = "azurerm-minimal"
  resource_group_id    = local.resource_group
  policy_definition_id = local.zones
}

resource "azurerm_resource_group_policy_assignment" "complete" {
  provider = azscope

  name                 = "azurerm-complete"
  resource_group_id    = local.resource_group
  policy_definition_id = azscope_policy_set_definition.complete.id
  definition_version   = "1.*.*"
  display_name         = "Complete"
  description          = "Every argument."
  enforce              = false
  location             = "westeurope"
  metadata             = jsonencode({ owner = "platform" })
  not_scopes           = [local.account]
  parameters           = jsonencode({ regions = { value = ["northeurope"] } })

  identity {
    type         = "UserAssigned"
    identity_ids = [local.identity]
  }
  non_compliance_message {
    content                        = "Stay in Europe."
    policy_definition_reference_id = "regions"
  }
  overrides {
    value = "Disabled"
    selectors {
      kind = "policyDefinitionReferenceId"
      in   = ["tag"]
    }
    selectors {
      kind   = "resourceLocation"
      not_in = ["westeurope"]
    }
  }
  resource_selectors {
    name = "rollout"
    selectors {
      kind = "resourceLocation"
      in   = ["westeurope"]
    }
    selectors {
      kind   = "resourceType"
      not_in = ["Microsoft.Compute/disks"]
    }
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_resource_policy_assignment" "minimal" {
  provider = azscope

  name                 = "azurerm-minimal"
  resource_id          = local.account
  policy_definition_id = local.zones
}

resource "azurerm_resource_policy_assignment" "complete" {
  provider = azscope

  name                 = "azurerm-complete"
  resource_id          = local.account
  policy_definition_id = azscope_policy_set_definition.complete.id
  definition_version   = "1.*.*"
  display_name         = "Complete"
  description          = "Every argument."
  enforce              = false
  location             = "westeurope"
  metadata             = jsonencode({ owner = "platform" })
  not_scopes           = ["${local.account}/fileServices/default"]
  parameters           = jsonencode({ regions = { value = ["northeurope"] } })

  identity {
    type = "SystemAssigned"
  }
  non_compliance_message {
    content                        = "Stay in Europe."
    policy_definition_reference_id = "regions"
  }
  overrides {
    value = "Disabled"
    selectors {
      kind = "policyDefinitionReferenceId"
      in   = ["tag"]
    }
    selectors {
      kind   = "resourceLocation"
      not_in = ["westeurope"]
    }
  }
  resource_selectors {
    name = "rollout"
    selectors {
      kind = "resourceLocation"
      in   = ["westeurope"]
    }
    selectors {
      kind   = "resourceType"
      not_in = ["Microsoft.Compute/disks"]
    }
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_role_definition" "minimal" {
  provider = azscope

  name  = "azurerm minimal"
  scope = local.subscription
}

resource "azurerm_role_definition" "complete" {
  provider = azscope

  name               = "azurerm complete"
  role_definition_id = "d0000000-0000-4000-8000-000000000002"
  description        = "Every argument."
  scope              = local.platform
  assignable_scopes  = [local.platform]

  permissions {
    actions     = ["*/read"]
    not_actions = ["Microsoft.KeyVault/vaults/read"]
  }

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}

resource "azurerm_role_definition" "data" {
  provider = azscope

  name              = "azurerm data"
  scope             = local.subscription
  assignable_scopes = [local.subscription, "/subscriptions/00000001-5ab5-4c00-8000-00000000abcd"]

  permissions {
    data_actions     = ["Microsoft.Storage/storageAccounts/blobServices/containers/blobs/*"]
    not_data_actions = ["Microsoft.Storage/storageAccounts/blobServices/containers/blobs/delete"]
  }
}

resource "azurerm_role_assignment" "minimal" {
  provider = azscope

  scope                = local.subscription
  role_definition_name = "Reader"
  principal_id         = local.principal
}

resource "azurerm_role_assignment" "share" {
  provider = azscope

  scope                = "${local.account}/fileServices/default/shares/azurerm"
  role_definition_name = "Storage File Data SMB Share Reader"
  principal_id         = local.principal
}

resource "azurerm_role_assignment" "complete" {
  provider = azscope

  name                                   = "a0000000-0000-4000-8000-000000000002"
  scope                                  = local.resource_group
  role_definition_id                     = azurerm_role_definition.complete.role_definition_resource_id
  principal_id                           = "ca11e400-0000-4000-8000-000000000002"
  principal_type                         = "ServicePrincipal"
  description                            = "Every argument."
  condition                              = "@Resource[Microsoft.Storage/storageAccounts/blobServices/containers:name] StringEquals 'logs'"
  condition_version                      = "2.0"
  delegated_managed_identity_resource_id = local.identity
  skip_service_principal_aad_check       = true

  timeouts {
    create = "11m"
    read   = "12m"
    update = "13m"
    delete = "14m"
  }
}
