locals {
  definition = {
    mode       = "Indexed"
    parameters = { regions = { type = "Array" } }
    policyRule = {
      if   = { field = "location", notIn = "[parameters('regions')]" }
      then = { effect = "deny" }
    }
  }
  account = { type = "Microsoft.Storage/storageAccounts", name = "logs", location = "eastus" }
}

# result = "non_compliant", effect = "deny", denied = true, and one reason, which found "eastus".
output "verdict" {
  value = provider::azscope::evaluate_policy(local.definition, local.account, { parameters = { regions = ["westeurope"] } })
}
