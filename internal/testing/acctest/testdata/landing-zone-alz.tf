locals {
  management = "/subscriptions/${local.subscription}/resourceGroups/management/providers"
  ddos_plan  = "${local.management}/Microsoft.Network/ddosProtectionPlans/ddos"
  guardrails = { parameters = { Enforce-GR-Network0 = { ddosPlanResourceId = local.ddos_plan } } }
}

module "landing_zone" {
  source = "./landing-zone"

  libraries        = [local.library]
  architecture     = "alz"
  default_location = "swedencentral"

  policy_default_values = {
    ama_change_tracking_data_collection_rule_id = "${local.management}/Microsoft.Insights/dataCollectionRules/change-tracking"
    ama_mdfc_sql_data_collection_rule_id        = "${local.management}/Microsoft.Insights/dataCollectionRules/sql"
    ama_vm_insights_data_collection_rule_id     = "${local.management}/Microsoft.Insights/dataCollectionRules/vm-insights"
    ama_user_assigned_managed_identity_id       = "${local.management}/Microsoft.ManagedIdentity/userAssignedIdentities/ama"
    ama_user_assigned_managed_identity_name     = "ama"
    ddos_protection_plan_id                     = local.ddos_plan
    email_security_contact                      = "security@contoso.example"
    log_analytics_workspace_id                  = "${local.management}/Microsoft.OperationalInsights/workspaces/logs"
    private_dns_zone_subscription_id            = local.subscription
    private_dns_zone_resource_group_name        = "dns"
    private_dns_zone_region                     = "swedencentral"
  }

  overrides = {
    landingzones = local.guardrails
    platform     = local.guardrails
  }
}

output "unresolved_placeholders" {
  value = module.landing_zone.unresolved_placeholders
}
