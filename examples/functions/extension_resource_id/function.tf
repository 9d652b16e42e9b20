# /subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/connectivity/providers/Microsoft.Network/virtualNetworks/hub/providers/Microsoft.Authorization/locks/do-not-delete
output "lock_id" {
  value = provider::azscope::extension_resource_id(
    "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/connectivity/providers/Microsoft.Network/virtualNetworks/hub",
    "Microsoft.Authorization/locks",
    "do-not-delete",
  )
}
