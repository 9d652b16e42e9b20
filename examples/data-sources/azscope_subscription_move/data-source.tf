resource "azscope_management_group" "online" {
  name = "online"
}

data "azscope_subscription_move" "shop" {
  subscription_id     = "00000001-5ab5-4c00-8000-00000000abcd"
  management_group_id = azscope_management_group.online.id
}

resource "azscope_management_group_subscription_association" "shop" {
  subscription_id     = data.azscope_subscription_move.shop.subscription_id
  management_group_id = azscope_management_group.online.id

  lifecycle {
    precondition {
      condition     = data.azscope_subscription_move.shop.allowed
      error_message = "Blocked by ${jsonencode(data.azscope_subscription_move.shop.blockers)}; not seen: ${jsonencode(data.azscope_subscription_move.shop.unseen)}."
    }
    precondition {
      condition     = length(data.azscope_subscription_move.shop.policy_assignments_lost) == 0
      error_message = "The move would lift ${join(", ", data.azscope_subscription_move.shop.policy_assignments_lost[*].name)}."
    }
  }
}
