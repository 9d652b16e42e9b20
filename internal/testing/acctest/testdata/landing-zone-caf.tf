locals {
  management = "/subscriptions/${local.subscription}/resourceGroups/contoso-mgmt/providers"
  workspace  = "${local.management}/Microsoft.OperationalInsights/workspaces/contoso-la"
  ddos_plan  = "${local.management}/Microsoft.Network/ddosProtectionPlans/contoso-ddos"
}

module "landing_zone" {
  source = "./landing-zone"

  libraries        = [local.library, abspath("fixes")]
  default_location = "westeurope"

  hierarchy = {
    contoso                = { parent = null, archetypes = ["es_root"], display_name = "Contoso" }
    contoso-decommissioned = { parent = "contoso", archetypes = ["es_decommissioned"], display_name = "Decommissioned" }
    contoso-sandboxes      = { parent = "contoso", archetypes = ["es_sandboxes"], display_name = "Sandboxes" }
    contoso-landing-zones  = { parent = "contoso", archetypes = ["es_landing_zones"], display_name = "Landing Zones" }
    contoso-platform       = { parent = "contoso", archetypes = ["es_platform"], display_name = "Platform" }
    contoso-connectivity   = { parent = "contoso-platform", archetypes = ["es_connectivity"], display_name = "Connectivity" }
    contoso-management     = { parent = "contoso-platform", archetypes = ["es_management"], display_name = "Management" }
    contoso-identity       = { parent = "contoso-platform", archetypes = ["es_identity"], display_name = "Identity" }
  }

  template_variables = {
    azure_monitor_data_collection_rule_change_tracking_resource_id = "${local.management}/Microsoft.Insights/dataCollectionRules/change-tracking"
    azure_monitor_data_collection_rule_sql_resource_id             = "${local.management}/Microsoft.Insights/dataCollectionRules/sql"
    azure_monitor_data_collection_rule_vm_insights_resource_id     = "${local.management}/Microsoft.Insights/dataCollectionRules/vm-insights"
    user_assigned_managed_identity_resource_id                     = "${local.management}/Microsoft.ManagedIdentity/userAssignedIdentities/ama"
    private_dns_zone_prefix                                        = "${local.management}/Microsoft.Network/privateDnsZones/"
    connectivity_location_short                                    = "we"
  }

  overrides = {
    root = {
      parameters = {
        Deploy-AzActivity-Log   = { logAnalytics = local.workspace }
        Deploy-Diag-LogsCat     = { logAnalytics = local.workspace }
        Deploy-MDFC-Config-H224 = { logAnalytics = local.workspace, emailSecurityContact = "security@contoso.example" }
      }
    }
    landing-zones = {
      parameters = {
        Deploy-AzSqlDb-Auditing = { logAnalyticsWorkspaceId = local.workspace }
        Deploy-MDFC-DefSQL-AMA  = { userWorkspaceResourceId = local.workspace }
        Enable-DDoS-VNET        = { ddosPlan = local.ddos_plan }
        Enforce-GR-Network0     = { ddosPlanResourceId = local.ddos_plan }
      }
    }
    platform = {
      parameters = {
        DenyAction-DeleteUAMIAMA = { resourceName = "ama", resourceType = "Microsoft.ManagedIdentity/userAssignedIdentities" }
        Deploy-MDFC-DefSQL-AMA   = { userWorkspaceResourceId = local.workspace }
        Enforce-GR-Network0      = { ddosPlanResourceId = local.ddos_plan }
      }
    }
    connectivity = {
      parameters = { Enable-DDoS-VNET = { ddosPlan = local.ddos_plan } }
    }
  }
}

output "unresolved_placeholders" {
  value = module.landing_zone.unresolved_placeholders
}
