locals {
  subnet = provider::azscope::parse_resource_id(
    "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/connectivity/providers/Microsoft.Network/virtualNetworks/hub/subnets/gateway",
    "Microsoft.Network/virtualNetworks/subnets",
  )
}

output "resource_group_name" {
  value = local.subnet.resource_group_name # "connectivity"
}

output "network_name" {
  value = local.subnet.parent_resources["virtualNetworks"] # "hub"
}
