# /subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/connectivity/providers/Microsoft.Network/virtualNetworks/hub/subnets/gateway
output "subnet_id" {
  value = provider::azscope::resource_id(
    "00000000-5ab5-4c00-8000-00000000abcd",
    "connectivity",
    "Microsoft.Network/virtualNetworks/subnets",
    "hub",
    "gateway",
  )
}
