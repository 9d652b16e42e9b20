# This run needs no tenant. The source is the folder of azscope.tfmock.hcl, from the module's own folder.
mock_provider "azscope" {
  source = "../../mocks"
}

variables {
  name          = "corp"
  subscriptions = ["11111111-1111-4111-8111-111111111111"]
  readers       = ["22222222-2222-4222-8222-222222222222", "33333333-3333-4333-8333-333333333333"]
}

run "assigns_each_reader_at_the_group" {
  assert {
    condition     = [for assignment in azscope_role_assignment.reader : assignment.scope] == [output.id, output.id]
    error_message = "Each reader needs one role assignment, at the group."
  }
}
