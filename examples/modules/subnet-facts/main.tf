# A module that takes only a subnet's ID, where it would otherwise ask for four names or read the subnet from Azure.

terraform {
  required_providers {
    azscope = {
      source = "terraform.local/azscope/azscope"
    }
  }
}

variable "subnet_id" {
  description = "The ID of a subnet, in any subscription. The caller needs no right to read it."
  type        = string
}

data "azscope_resource_id" "subnet" {
  resource_id   = var.subnet_id
  expected_type = "Microsoft.Network/virtualNetworks/subnets"
}

data "azscope_resource_id" "security_group" {
  parent_id          = data.azscope_resource_id.subnet.resource_group_scope
  full_resource_type = "Microsoft.Network/networkSecurityGroups"
  name               = "${data.azscope_resource_id.subnet.name}-nsg"
}

output "names" {
  description = "The names that azurerm's network resources take as arguments."
  value = {
    subscription_id      = data.azscope_resource_id.subnet.subscription_id
    resource_group_name  = data.azscope_resource_id.subnet.resource_group_name
    virtual_network_name = data.azscope_resource_id.subnet.parent_resources["virtualNetworks"]
    subnet_name          = data.azscope_resource_id.subnet.name
  }
}

output "virtual_network_id" {
  description = "The ID of the subnet's virtual network."
  value       = data.azscope_resource_id.subnet.parent_id
}

output "security_group_id" {
  description = "The ID that the subnet's network security group has by convention."
  value       = data.azscope_resource_id.security_group.id
}
