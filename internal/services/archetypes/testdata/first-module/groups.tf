# Instances of one resource cannot depend on each other, so each level has its own. Before a group changes level, give
# it a moved block, or Terraform plans to destroy it.

locals {
  levels = { for depth in range(1, 7) : depth => { for name, group in local.groups : name => group if group.depth == depth && !group.exists } }

  # What other resources wait for. It names every level, since Terraform 1.3 loses a dependency that passes through an empty one.
  all_groups = [
    azscope_management_group.level_1,
    azscope_management_group.level_2,
    azscope_management_group.level_3,
    azscope_management_group.level_4,
    azscope_management_group.level_5,
    azscope_management_group.level_6,
  ]
}

resource "azscope_management_group" "level_1" {
  for_each = local.levels[1]

  name                       = each.value.name
  display_name               = each.value.display_name
  parent_management_group_id = each.value.parent_management_group_id
}

resource "azscope_management_group" "level_2" {
  for_each = local.levels[2]

  name                       = each.value.name
  display_name               = each.value.display_name
  parent_management_group_id = each.value.parent_management_group_id

  depends_on = [azscope_management_group.level_1]
}

resource "azscope_management_group" "level_3" {
  for_each = local.levels[3]

  name                       = each.value.name
  display_name               = each.value.display_name
  parent_management_group_id = each.value.parent_management_group_id

  depends_on = [azscope_management_group.level_2]
}

resource "azscope_management_group" "level_4" {
  for_each = local.levels[4]

  name                       = each.value.name
  display_name               = each.value.display_name
  parent_management_group_id = each.value.parent_management_group_id

  depends_on = [azscope_management_group.level_3]
}

resource "azscope_management_group" "level_5" {
  for_each = local.levels[5]

  name                       = each.value.name
  display_name               = each.value.display_name
  parent_management_group_id = each.value.parent_management_group_id

  depends_on = [azscope_management_group.level_4]
}

resource "azscope_management_group" "level_6" {
  for_each = local.levels[6]

  name                       = each.value.name
  display_name               = each.value.display_name
  parent_management_group_id = each.value.parent_management_group_id

  depends_on = [azscope_management_group.level_5]
}
