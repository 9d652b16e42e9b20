# Assign at the new place, move, and only then remove the old. create_before_destroy holds a delete back until all that
# depends on its resource has been written, which through management_group_ids includes the moves.
#
# It does not order the instances of one resource, such as an assignment and its successor under another name. This data
# source does: Terraform reads it after they have been written, and before any is deleted. It calls nothing in Azure, and
# unlike a resource it is no change by itself.
#
# The identities' role assignments are left out, so that one can still pass to another key, as when a scope becomes a marker.
data "azscope_management_group_id" "after_writes" {
  name = "unused"

  depends_on = [azscope_policy_assignment.this, azscope_policy_exemption.this, azscope_role_assignment.access]
}
