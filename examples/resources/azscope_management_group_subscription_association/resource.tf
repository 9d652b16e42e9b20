resource "azscope_management_group" "corp" {
  name = "corp"
}

# Change management_group_id, and the subscription moves there with one request.
resource "azscope_management_group_subscription_association" "payments" {
  management_group_id = azscope_management_group.corp.id
  subscription_id     = "00000001-5ab5-4c00-8000-00000000abcd"
}
