# A built-in role needs no scope. For a custom role, give a scope where it is assignable.
data "azscope_role_definition" "contributor" {
  name = "Contributor"
}

output "withheld_from_contributors" {
  value = data.azscope_role_definition.contributor.permissions[0].not_actions
}
