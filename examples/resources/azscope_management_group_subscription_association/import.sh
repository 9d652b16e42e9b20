# By the subscription's GUID or ID. Both of azurerm's ID forms work too.
terraform import azscope_management_group_subscription_association.payments 00000001-5ab5-4c00-8000-00000000abcd
