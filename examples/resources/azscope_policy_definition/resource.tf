resource "azscope_management_group" "platform" {
  name = "platform"
}

resource "azscope_policy_definition" "require_tag" {
  name                = "require-tag"
  management_group_id = azscope_management_group.platform.id
  display_name        = "Require a tag"
  mode                = "Indexed"
  metadata            = jsonencode({ category = "Tags" })

  parameters = jsonencode({
    tag = { type = "String", metadata = { displayName = "Tag name" } }
  })

  policy_rule = jsonencode({
    if   = { field = "[concat('tags[', parameters('tag'), ']')]", exists = "false" }
    then = { effect = "deny" }
  })
}
