data "azscope_role_assignments" "all" {}

data "azscope_policy_assignments" "all" {}

locals {
  ids = {
    azscope_role_assignment   = data.azscope_role_assignments.all.role_assignments[*].id
    azscope_policy_assignment = data.azscope_policy_assignments.all.policy_assignments[*].id
  }
}

output "import_blocks" {
  value = join("", flatten([
    for type, ids in local.ids : [for n, id in ids : "import {\n  to = ${type}.assignment_${n}\n  id = ${jsonencode(id)}\n}\n"]
  ]))
}
