# /subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/connectivity/providers/Microsoft.Network/virtualNetworks/hub
output "network_id" {
  value = provider::azscope::normalize_resource_id(
    "subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourcegroups/connectivity/providers/microsoft.network/virtualnetworks/hub/",
  )
}
