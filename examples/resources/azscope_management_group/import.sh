# By name or ID.
terraform import azscope_management_group.platform platform
