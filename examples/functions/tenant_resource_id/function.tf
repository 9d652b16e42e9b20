# /providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7
output "reader_role_id" {
  value = provider::azscope::tenant_resource_id(
    "Microsoft.Authorization/roleDefinitions",
    "acdd72a7-3385-48ef-bd42-f606fba81ae7",
  )
}
