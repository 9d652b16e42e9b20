terraform {
  required_providers {
    azscope = {
      source = "terraform.local/azscope/azscope"
    }
  }
}

variable "group" {
  description = "The management group that holds the subscription."
  type        = string
}

resource "azscope_management_group_subscription_association" "workload" {
  management_group_id = "/providers/Microsoft.Management/managementGroups/${var.group}"
  subscription_id     = "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd"
}
