# No credentials are needed. The function is still the real one.
mock_provider "azscope" {}

variables {
  account = {
    type       = "Microsoft.Storage/storageAccounts"
    name       = "logs"
    location   = "westeurope"
    properties = { minimumTlsVersion = "TLS1_0" }
  }
}

run "an_old_version_is_denied" {
  command = plan
  assert {
    condition     = provider::azscope::evaluate_policy(azscope_policy_definition.tls, var.account).result == "non_compliant"
    error_message = "TLS 1.0 should be denied."
  }
}

run "an_assignment_can_allow_it" {
  command = plan
  assert {
    condition = provider::azscope::evaluate_policy(azscope_policy_definition.tls, var.account, {
      parameters = { versions = ["TLS1_0"] }
    }).result == "compliant"
    error_message = "A listed version should be allowed."
  }
}

run "leaving_the_version_out_is_denied" {
  command = plan
  assert {
    condition = provider::azscope::evaluate_policy(azscope_policy_definition.tls, merge(var.account, { properties = {} }), {
      aliases = file("aliases.json")
    }).denied
    error_message = "An account with no minimum version should be denied."
  }
}
