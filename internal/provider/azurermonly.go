package provider

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

const noEffect = "Accepted so that a block copied from azurerm works. It concerns nothing that azscope manages."

// azurermOnlySchema is the part of azurerm's provider block that has no meaning here.
func azurermOnlySchema() map[string]*schema.Schema {
	features := switches("persist_id_on_create_before_polling_for_completion", "skip_import_check_on_create_and_allow_overwriting_existing_resources")
	for name, names := range azurermFeatures {
		features[name] = optionalBlock(switches(names...))
	}
	validation := switches("locations", "resource_providers", "preflight_enabled")
	validation["preflight_location_fallback"] = &schema.Schema{Type: schema.TypeString, Optional: true}
	features["enhanced_validation"] = optionalBlock(validation)
	block := map[string]*schema.Schema{
		"features":                        optionalBlock(features),
		"enhanced_validation":             optionalBlock(switches("locations", "resource_providers")),
		"disable_terraform_partner_id":    {Type: schema.TypeBool, Optional: true},
		"resource_provider_registrations": {Type: schema.TypeString, Optional: true},
		"resource_providers_to_register":  {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"skip_provider_registration":      {Type: schema.TypeBool, Optional: true},
		"storage_use_azuread":             {Type: schema.TypeBool, Optional: true},
	}
	for _, s := range block {
		s.Description = noEffect
	}
	return block
}

func switches(names ...string) map[string]*schema.Schema {
	all := map[string]*schema.Schema{}
	for _, name := range names {
		all[name] = &schema.Schema{Type: schema.TypeBool, Optional: true}
	}
	return all
}

func optionalBlock(content map[string]*schema.Schema) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: content}}
}

// azurermFeatures lists the blocks inside azurerm's features block, and their switches.
var azurermFeatures = map[string][]string{
	"api_management":       {"purge_soft_delete_on_destroy", "recover_soft_deleted"},
	"app_configuration":    {"purge_soft_delete_on_destroy", "recover_soft_deleted"},
	"application_insights": {"disable_generated_rule"},
	"cognitive_account":    {"purge_soft_delete_on_destroy"},
	"databricks_workspace": {"force_delete"},
	"key_vault": {
		"purge_soft_delete_on_destroy",
		"purge_soft_deleted_certificates_on_destroy",
		"purge_soft_deleted_hardware_security_module_keys_on_destroy",
		"purge_soft_deleted_hardware_security_modules_on_destroy",
		"purge_soft_deleted_keys_on_destroy",
		"purge_soft_deleted_secrets_on_destroy",
		"recover_soft_deleted_certificates",
		"recover_soft_deleted_hardware_security_module_keys",
		"recover_soft_deleted_key_vaults",
		"recover_soft_deleted_keys",
		"recover_soft_deleted_secrets",
	},
	"log_analytics_workspace":    {"permanently_delete_on_destroy"},
	"machine_learning":           {"purge_soft_deleted_workspace_on_destroy"},
	"managed_disk":               {"expand_without_downtime"},
	"netapp":                     {"delete_backups_on_backup_vault_destroy", "prevent_volume_destruction"},
	"postgresql_flexible_server": {"restart_server_on_configuration_value_change"},
	"recovery_service":           {"purge_protected_items_from_vault_on_destroy", "vm_backup_stop_protection_and_retain_data_on_destroy", "vm_backup_suspend_protection_and_retain_data_on_destroy"},
	"recovery_services_vaults":   {"recover_soft_deleted_backup_protected_vm"},
	"resource_group":             {"prevent_deletion_if_contains_resources"},
	"servicebus":                 {"auto_delete_subscription_default_rule"},
	"storage":                    {"data_plane_available"},
	"subscription":               {"prevent_cancellation_on_destroy"},
	"template_deployment":        {"delete_nested_items_during_deletion"},
	"virtual_machine": {
		"delete_os_disk_on_deletion",
		"detach_implicit_data_disk_on_deletion",
		"graceful_shutdown",
		"skip_shutdown_and_force_delete",
	},
	"virtual_machine_scale_set": {
		"force_delete",
		"reimage_on_manual_upgrade",
		"roll_instances_when_required",
		"scale_to_zero_before_deletion",
	},
}
