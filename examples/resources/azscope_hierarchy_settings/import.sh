# The tenant ID, or the settings' own ID.
terraform import azscope_hierarchy_settings.this 00000000-0000-0000-0000-000000000000
