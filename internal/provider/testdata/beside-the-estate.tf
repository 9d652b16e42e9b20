# With the estate, this has every alias, and each kind of resource and block with its optional arguments left out and given.
locals {
  locations  = "/providers/Microsoft.Authorization/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"
  westeurope = jsonencode({ listOfAllowedLocations = { value = ["westeurope"] } })
  rule       = jsonencode({ if = { field = "name", equals = "x" }, then = { effect = "audit" } })
}

resource "azurerm_management_group" "least" {
}

resource "azurerm_policy_definition" "least" {
  name         = "least"
  display_name = "Least"
  policy_type  = "Custom"
  mode         = "All"
  policy_rule  = local.rule
}

resource "azurerm_policy_definition" "most" {
  name                = "most"
  display_name        = "Most"
  description         = "Described"
  policy_type         = "Custom"
  mode                = "All"
  management_group_id = azurerm_management_group.platform.id
  policy_rule = jsonencode({
    if = { field = "name", equals = "x" }
    then = { effect = "modify", details = {
      roleDefinitionIds = ["/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c"]
      operations        = [{ operation = "add", field = "tags['a']", value = "b" }]
    } }
  })
}

resource "azurerm_management_group_policy_set_definition" "least" {
  name                = "least"
  display_name        = "Least"
  policy_type         = "Custom"
  management_group_id = azurerm_management_group.platform.id

  policy_definition_reference {
    policy_definition_id = azurerm_policy_definition.most.id
  }
}

resource "azurerm_management_group_policy_set_definition" "most" {
  name                = "most"
  display_name        = "Most"
  description         = "Described"
  policy_type         = "Custom"
  management_group_id = azurerm_management_group.platform.id
  metadata            = jsonencode({ category = "General" })

  policy_definition_group {
    name         = "regions"
    display_name = "Regions"
    category     = "Residency"
    description  = "Described"
  }
  policy_definition_reference {
    policy_definition_id = local.locations
    parameter_values     = local.westeurope
    policy_group_names   = ["regions"]
    reference_id         = "locations"
    version              = "1.0.*"
  }
}

resource "azurerm_policy_set_definition" "least" {
  name         = "least"
  display_name = "Least"
  policy_type  = "Custom"

  policy_definition_reference {
    policy_definition_id = azurerm_policy_definition.least.id
  }
}

resource "azurerm_subscription_policy_assignment" "most" {
  name                 = "most"
  display_name         = "Most"
  description          = "Described"
  subscription_id      = local.subscription
  policy_definition_id = azurerm_management_group_policy_set_definition.most.id
  metadata             = jsonencode({ team = "platform" })
  location             = "westeurope"
  depends_on           = [azurerm_management_group_subscription_association.files]

  identity {
    type         = "UserAssigned"
    identity_ids = ["${local.group}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/policy"]
  }
  non_compliance_message {
    content                        = "No."
    policy_definition_reference_id = "locations"
  }
  overrides {
    value = "Disabled"
    selectors {
      in = ["locations"]
    }
  }
  overrides {
    value = "Audit"
  }
  resource_selectors {
    selectors {
      kind   = "resourceLocation"
      not_in = ["eastus"]
    }
  }
}

resource "azurerm_management_group_policy_exemption" "least" {
  name                 = "least"
  management_group_id  = azurerm_management_group.corp.id
  policy_assignment_id = azurerm_management_group_policy_assignment.tags.id
  exemption_category   = "Waiver"
}

resource "azurerm_subscription_policy_exemption" "least" {
  name                 = "least"
  subscription_id      = local.subscription
  policy_assignment_id = azurerm_subscription_policy_assignment.regions.id
  exemption_category   = "Waiver"
}

resource "azurerm_resource_group_policy_exemption" "least" {
  name                 = "least"
  resource_group_id    = local.group
  policy_assignment_id = azurerm_subscription_policy_assignment.regions.id
  exemption_category   = "Waiver"
}

resource "azurerm_resource_policy_exemption" "most" {
  name                            = "most"
  display_name                    = "Most"
  description                     = "Described"
  resource_id                     = local.account
  policy_assignment_id            = azurerm_subscription_policy_assignment.regions.id
  policy_definition_reference_ids = ["locations"]
  exemption_category              = "Mitigated"
  expires_on                      = "2099-03-31T00:00:00Z"
  metadata                        = jsonencode({ ticket = "1" })
}

resource "azurerm_management_group_policy_assignment" "fixing" {
  name                 = "fixing"
  management_group_id  = azurerm_management_group_subscription_association.files.management_group_id
  policy_definition_id = azurerm_policy_definition.most.id
  location             = "westeurope"

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_management_group_policy_remediation" "least" {
  name                 = "least"
  management_group_id  = azurerm_management_group.platform.id
  policy_assignment_id = azurerm_management_group_policy_assignment.fixing.id
}

resource "azurerm_subscription_policy_remediation" "least" {
  name                 = "least"
  subscription_id      = local.subscription
  policy_assignment_id = azurerm_management_group_policy_assignment.fixing.id
}

resource "azurerm_resource_group_policy_remediation" "least" {
  name                 = "least"
  resource_group_id    = local.group
  policy_assignment_id = azurerm_management_group_policy_assignment.fixing.id
}

resource "azurerm_resource_policy_remediation" "most" {
  name                    = "most"
  resource_id             = local.account
  policy_assignment_id    = azurerm_management_group_policy_assignment.fixing.id
  location_filters        = ["westeurope"]
  resource_discovery_mode = "ReEvaluateCompliance"
  resource_count          = 10
  parallel_deployments    = 2
  failure_percentage      = 0.5
}

resource "azurerm_role_definition" "least" {
  name  = "Least"
  scope = local.subscription

  permissions {
    actions = ["*/read"]
  }
}

resource "azurerm_role_definition" "most" {
  name               = "Most"
  description        = "Described"
  role_definition_id = "ada5f452-0000-4000-8000-000000000001"
  scope              = local.subscription
  assignable_scopes  = [local.subscription]

  permissions {
    data_actions     = ["Microsoft.Storage/storageAccounts/blobServices/containers/blobs/*"]
    not_data_actions = ["Microsoft.Storage/storageAccounts/blobServices/containers/blobs/delete"]
  }
}

resource "azurerm_role_assignment" "most" {
  name               = "febcbca8-0000-4000-8000-000000000001"
  description        = "Described"
  scope              = local.group
  role_definition_id = azurerm_role_definition.most.role_definition_resource_id
  principal_id       = local.principal
  principal_type     = "Group"
  condition          = "@Resource[Microsoft.Storage/storageAccounts/blobServices/containers:name] StringEquals 'logs'"
  condition_version  = "2.0"
}

resource "azurerm_management_lock" "least" {
  name       = "least"
  scope      = "${local.subscription}/resourceGroups/rg-locked"
  lock_level = "CanNotDelete"
}

resource "azurerm_management_lock" "most" {
  name       = "most"
  scope      = "${local.subscription}/resourceGroups/rg-locked"
  lock_level = "CanNotDelete"
  notes      = "Noted"
}

# Each of these fails on a null, in the plan of a create too.
output "omitted" {
  value = [
    lookup(jsondecode(azurerm_policy_definition.least.metadata), "category", "none"),
    length(azurerm_role_assignment.share.condition),
    length(azurerm_policy_set_definition.least.policy_definition_reference[0].policy_group_names),
  ]
}
