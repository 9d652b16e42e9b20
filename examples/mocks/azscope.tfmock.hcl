# Defaults for mock_provider "azscope". A mock makes up a random string for each computed attribute, which the next
# resource refuses where it wants an ID, and jsondecode where it wants JSON. Copy this file beside your tests.

mock_resource "azscope_hierarchy_settings" {
  defaults = {
    id                          = "/providers/Microsoft.Management/managementGroups/00000000-0000-0000-0000-000000000001/settings/default"
    default_management_group_id = "/providers/Microsoft.Management/managementGroups/00000000-0000-0000-0000-000000000001"
  }
}

mock_resource "azscope_management_group" {
  defaults = {
    id                         = "/providers/Microsoft.Management/managementGroups/mock"
    parent_management_group_id = "/providers/Microsoft.Management/managementGroups/00000000-0000-0000-0000-000000000001"
    tenant_scoped_id           = "/tenants/00000000-0000-0000-0000-000000000001/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_resource "azscope_management_group_subscription_association" {
  defaults = {
    id               = "/subscriptions/00000000-0000-0000-0000-000000000002"
    managed_group_id = "/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_resource "azscope_management_lock" {
  defaults = {
    id = "/subscriptions/00000000-0000-0000-0000-000000000002/providers/Microsoft.Authorization/locks/mock"
  }
}

mock_resource "azscope_policy_assignment" {
  defaults = {
    id                 = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policyAssignments/mock"
    definition_version = "1.*.*"
    enforcement_mode   = "Default"
    identity           = { principal_id = "00000000-0000-0000-0000-000000000007", tenant_id = "00000000-0000-0000-0000-000000000001" }
  }
}

mock_resource "azscope_policy_definition" {
  defaults = {
    id              = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policyDefinitions/mock"
    policy_type     = "Custom"
    subscription_id = "00000000-0000-0000-0000-000000000002"
    version         = "1.0.0"
  }
}

mock_resource "azscope_policy_exemption" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policyExemptions/mock"
  }
}

mock_resource "azscope_policy_remediation" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.PolicyInsights/remediations/mock"
  }
}

mock_resource "azscope_policy_set_definition" {
  defaults = {
    id                          = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policySetDefinitions/mock"
    policy_type                 = "Custom"
    subscription_id             = "00000000-0000-0000-0000-000000000002"
    version                     = "1.0.0"
    policy_definition_reference = { version = "1.*.*" }
  }
}

mock_resource "azscope_role_assignment" {
  defaults = {
    id                 = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/roleAssignments/00000000-0000-0000-0000-000000000006"
    condition_version  = "2.0"
    effective_scope    = "/providers/Microsoft.Management/managementGroups/mock"
    principal_type     = "ServicePrincipal"
    role_definition_id = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005"
  }
}

mock_resource "azscope_role_binding" {
  defaults = {
    id                 = "/providers/Microsoft.Management/managementGroups/mock"
    condition_version  = "2.0"
    effective_scope    = "/providers/Microsoft.Management/managementGroups/mock"
    principal_type     = "ServicePrincipal"
    role_definition_id = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005"
  }
}

mock_resource "azscope_role_definition" {
  defaults = {
    id                          = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005"
    role_definition_id          = "00000000-0000-0000-0000-000000000005"
    role_definition_resource_id = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005"
  }
}

mock_data "azscope_client_config" {
  defaults = {
    id              = "00000000-0000-0000-0000-000000000004"
    client_id       = "00000000-0000-0000-0000-000000000003"
    object_id       = "00000000-0000-0000-0000-000000000004"
    subscription_id = "00000000-0000-0000-0000-000000000002"
    tenant_id       = "00000000-0000-0000-0000-000000000001"
  }
}

mock_data "azscope_management_group" {
  defaults = {
    id                         = "/providers/Microsoft.Management/managementGroups/mock"
    parent_management_group_id = "/providers/Microsoft.Management/managementGroups/00000000-0000-0000-0000-000000000001"
    tenant_scoped_id           = "/tenants/00000000-0000-0000-0000-000000000001/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_data "azscope_management_group_id" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_data "azscope_policy_aliases" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_data "azscope_policy_assignments" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_data "azscope_policy_definition" {
  defaults = {
    id          = "/providers/Microsoft.Authorization/policyDefinitions/mock"
    metadata    = "{}"
    mode        = "All"
    parameters  = "{}"
    policy_rule = "{\"if\":{\"field\":\"location\",\"equals\":\"mock\"},\"then\":{\"effect\":\"audit\"}}"
    policy_type = "BuiltIn"
    version     = "1.0.0"
  }
}

mock_data "azscope_policy_roles" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_data "azscope_policy_set_definition" {
  defaults = {
    id                 = "/providers/Microsoft.Authorization/policySetDefinitions/mock"
    metadata           = "{}"
    parameters         = "{}"
    policy_definitions = "[]"
    policy_type        = "BuiltIn"
    version            = "1.0.0"
  }
}

mock_data "azscope_resource_group_id" {
  defaults = {
    id                 = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock"
    subscription_id    = "00000000-0000-0000-0000-000000000002"
    subscription_scope = "/subscriptions/00000000-0000-0000-0000-000000000002"
  }
}

mock_data "azscope_resource_id" {
  defaults = {
    id                   = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock/providers/Microsoft.Storage/storageAccounts/mock"
    parent_id            = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock"
    resource_group_scope = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock"
    scope_id             = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock"
    subscription_id      = "00000000-0000-0000-0000-000000000002"
    subscription_scope   = "/subscriptions/00000000-0000-0000-0000-000000000002"
  }
}

mock_data "azscope_role_assignments" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_data "azscope_role_definition" {
  defaults = {
    id                          = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005"
    role_definition_id          = "00000000-0000-0000-0000-000000000005"
    role_definition_resource_id = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005"
  }
}

mock_data "azscope_subscription_id" {
  defaults = {
    id              = "/subscriptions/00000000-0000-0000-0000-000000000002"
    subscription_id = "00000000-0000-0000-0000-000000000002"
  }
}

mock_data "azscope_subscription_move" {
  defaults = {
    id                          = "/subscriptions/00000000-0000-0000-0000-000000000002"
    current_management_group_id = "/providers/Microsoft.Management/managementGroups/00000000-0000-0000-0000-000000000001"
  }
}

mock_resource "azurerm_management_group" {
  defaults = {
    id                         = "/providers/Microsoft.Management/managementGroups/mock"
    parent_management_group_id = "/providers/Microsoft.Management/managementGroups/00000000-0000-0000-0000-000000000001"
    tenant_scoped_id           = "/tenants/00000000-0000-0000-0000-000000000001/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_resource "azurerm_management_group_policy_assignment" {
  defaults = {
    id                 = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policyAssignments/mock"
    definition_version = "1.*.*"
    enforcement_mode   = "Default"
    identity           = { principal_id = "00000000-0000-0000-0000-000000000007", tenant_id = "00000000-0000-0000-0000-000000000001" }
  }
}

mock_resource "azurerm_management_group_policy_exemption" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policyExemptions/mock"
  }
}

mock_resource "azurerm_management_group_policy_remediation" {
  defaults = {
    id = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.PolicyInsights/remediations/mock"
  }
}

mock_resource "azurerm_management_group_policy_set_definition" {
  defaults = {
    id                          = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policySetDefinitions/mock"
    policy_type                 = "Custom"
    version                     = "1.0.0"
    policy_definition_reference = { version = "1.*.*" }
  }
}

mock_resource "azurerm_management_group_subscription_association" {
  defaults = {
    id               = "/providers/Microsoft.Management/managementGroups/mock/subscriptions/00000000-0000-0000-0000-000000000002"
    managed_group_id = "/providers/Microsoft.Management/managementGroups/mock"
  }
}

mock_resource "azurerm_management_lock" {
  defaults = {
    id = "/subscriptions/00000000-0000-0000-0000-000000000002/providers/Microsoft.Authorization/locks/mock"
  }
}

mock_resource "azurerm_policy_definition" {
  defaults = {
    id              = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policyDefinitions/mock"
    policy_type     = "Custom"
    subscription_id = "00000000-0000-0000-0000-000000000002"
    version         = "1.0.0"
  }
}

mock_resource "azurerm_policy_set_definition" {
  defaults = {
    id                          = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/policySetDefinitions/mock"
    policy_type                 = "Custom"
    subscription_id             = "00000000-0000-0000-0000-000000000002"
    version                     = "1.0.0"
    policy_definition_reference = { version = "1.*.*" }
  }
}

mock_resource "azurerm_resource_group_policy_assignment" {
  defaults = {
    id                 = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock/providers/Microsoft.Authorization/policyAssignments/mock"
    definition_version = "1.*.*"
    enforcement_mode   = "Default"
    identity           = { principal_id = "00000000-0000-0000-0000-000000000007", tenant_id = "00000000-0000-0000-0000-000000000001" }
  }
}

mock_resource "azurerm_resource_group_policy_exemption" {
  defaults = {
    id = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock/providers/Microsoft.Authorization/policyExemptions/mock"
  }
}

mock_resource "azurerm_resource_group_policy_remediation" {
  defaults = {
    id = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock/providers/Microsoft.PolicyInsights/remediations/mock"
  }
}

mock_resource "azurerm_resource_policy_assignment" {
  defaults = {
    id                 = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock/providers/Microsoft.Storage/storageAccounts/mock/providers/Microsoft.Authorization/policyAssignments/mock"
    definition_version = "1.*.*"
    enforcement_mode   = "Default"
    identity           = { principal_id = "00000000-0000-0000-0000-000000000007", tenant_id = "00000000-0000-0000-0000-000000000001" }
  }
}

mock_resource "azurerm_resource_policy_exemption" {
  defaults = {
    id = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock/providers/Microsoft.Storage/storageAccounts/mock/providers/Microsoft.Authorization/policyExemptions/mock"
  }
}

mock_resource "azurerm_resource_policy_remediation" {
  defaults = {
    id = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/mock/providers/Microsoft.Storage/storageAccounts/mock/providers/Microsoft.PolicyInsights/remediations/mock"
  }
}

mock_resource "azurerm_role_assignment" {
  defaults = {
    id                 = "/providers/Microsoft.Management/managementGroups/mock/providers/Microsoft.Authorization/roleAssignments/00000000-0000-0000-0000-000000000006"
    condition_version  = "2.0"
    effective_scope    = "/providers/Microsoft.Management/managementGroups/mock"
    principal_type     = "ServicePrincipal"
    role_definition_id = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005"
  }
}

mock_resource "azurerm_role_definition" {
  defaults = {
    id                          = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005|/providers/Microsoft.Management/managementGroups/mock"
    role_definition_id          = "00000000-0000-0000-0000-000000000005"
    role_definition_resource_id = "/providers/Microsoft.Authorization/roleDefinitions/00000000-0000-0000-0000-000000000005"
  }
}

mock_resource "azurerm_subscription_policy_assignment" {
  defaults = {
    id                 = "/subscriptions/00000000-0000-0000-0000-000000000002/providers/Microsoft.Authorization/policyAssignments/mock"
    definition_version = "1.*.*"
    enforcement_mode   = "Default"
    identity           = { principal_id = "00000000-0000-0000-0000-000000000007", tenant_id = "00000000-0000-0000-0000-000000000001" }
  }
}

mock_resource "azurerm_subscription_policy_exemption" {
  defaults = {
    id = "/subscriptions/00000000-0000-0000-0000-000000000002/providers/Microsoft.Authorization/policyExemptions/mock"
  }
}

mock_resource "azurerm_subscription_policy_remediation" {
  defaults = {
    id = "/subscriptions/00000000-0000-0000-0000-000000000002/providers/Microsoft.PolicyInsights/remediations/mock"
  }
}
