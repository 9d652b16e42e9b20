# /subscriptions/00000000-5ab5-4c00-8000-00000000abcd/providers/Microsoft.Consumption/budgets/monthly
output "budget_id" {
  value = provider::azscope::subscription_resource_id(
    "00000000-5ab5-4c00-8000-00000000abcd",
    "Microsoft.Consumption/budgets",
    "monthly",
  )
}
