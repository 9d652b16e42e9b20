data "azscope_policy_aliases" "storage" {
  namespaces = ["Microsoft.Storage"]
}

# To test offline, save them: terraform output -raw aliases > aliases.json
output "aliases" {
  value = data.azscope_policy_aliases.storage.aliases
}
