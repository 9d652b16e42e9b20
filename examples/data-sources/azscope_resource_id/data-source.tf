# Parse an ID, and fail the plan unless it is a subnet's.
data "azscope_resource_id" "subnet" {
  resource_id   = "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/connectivity/providers/Microsoft.Network/virtualNetworks/hub/subnets/gateway"
  expected_type = "Microsoft.Network/virtualNetworks/subnets"
}

# Build one from its parent.
data "azscope_resource_id" "sibling" {
  parent_id          = data.azscope_resource_id.subnet.parent_id
  full_resource_type = "Microsoft.Network/virtualNetworks/subnets"
  name               = "firewall"
}

# Build one in a resource group of the provider block's subscription.
data "azscope_resource_id" "vault" {
  resource_group_name = "security"
  full_resource_type  = "Microsoft.KeyVault/vaults"
  name                = "platform-secrets"
}

output "network_name" {
  value = data.azscope_resource_id.subnet.parent_resources["virtualNetworks"] # "hub"
}
