# Every policy assignment in the tenant.
data "azscope_policy_assignments" "all" {}

output "not_enforced" {
  value = [for found in data.azscope_policy_assignments.all.policy_assignments : found.id if !found.enforce]
}
