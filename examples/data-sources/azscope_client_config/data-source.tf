data "azscope_client_config" "current" {}

output "signed_in_as" {
  value = data.azscope_client_config.current.object_id
}
