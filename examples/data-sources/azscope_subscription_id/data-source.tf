# The provider block's subscription, without signing in.
data "azscope_subscription_id" "current" {}

data "azscope_subscription_id" "parsed" {
  resource_id = "/subscriptions/00000001-5ab5-4c00-8000-00000000abcd"
}

output "subscription_guid" {
  value = data.azscope_subscription_id.parsed.subscription_id
}
