# true
output "same_group" {
  value = provider::azscope::resource_ids_equal(
    "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/connectivity",
    "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourcegroups/CONNECTIVITY/",
  )
}
