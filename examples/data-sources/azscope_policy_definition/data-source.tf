data "azscope_policy_definition" "allowed_locations" {
  display_name = "Allowed locations"
}

output "parameter_names" {
  value = keys(jsondecode(data.azscope_policy_definition.allowed_locations.parameters))
}
