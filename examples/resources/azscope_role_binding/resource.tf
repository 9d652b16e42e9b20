data "azscope_client_config" "current" {}

resource "azscope_role_binding" "readers" {
  scope                = "/subscriptions/${data.azscope_client_config.current.subscription_id}"
  role_definition_name = "Reader"
  description          = "Quarterly audit"

  principal_ids = [
    "9a1d0000-0000-4000-8000-000000000003", # The auditors' group.
    "07e40000-0000-4000-8000-000000000005",
  ]

  # Anyone else who is made Reader of the subscription shows in the plan, and is removed.
  exclusive = true
}
