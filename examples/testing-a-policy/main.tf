resource "azscope_policy_definition" "tls" {
  name                = "deny-old-tls"
  display_name        = "Storage accounts must use a recent TLS version"
  management_group_id = "Platform"
  mode                = "Indexed"

  parameters = jsonencode({
    versions = { type = "Array", defaultValue = ["TLS1_2", "TLS1_3"] }
  })
  policy_rule = jsonencode({
    if = {
      allOf = [
        { field = "type", equals = "Microsoft.Storage/storageAccounts" },
        { field = "Microsoft.Storage/storageAccounts/minimumTlsVersion", notIn = "[parameters('versions')]" },
      ]
    }
    then = { effect = "deny" }
  })
}
