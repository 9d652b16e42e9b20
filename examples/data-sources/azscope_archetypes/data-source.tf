data "azscope_archetypes" "contoso" {
  libraries        = [abspath("${path.module}/lib")]
  default_location = "westeurope"

  hierarchy = {
    contoso           = { parent = null, archetypes = ["baseline"] }
    contoso-sandboxes = { parent = "contoso", archetypes = ["baseline"], display_name = "Sandboxes" }
  }

  overrides = {
    root      = { parameters = { Allowed-Regions = { listOfAllowedLocations = ["westeurope", "northeurope"] } } }
    sandboxes = { enforcement_mode = { Allowed-Regions = false } }
  }
}

# { "contoso/Allowed-Regions" = true, "contoso-sandboxes/Allowed-Regions" = false }
output "enforced" {
  value = { for key, assignment in data.azscope_archetypes.contoso.policy_assignments : key => assignment.enforce }
}

# "overrides: sandboxes.enforcement_mode.Allowed-Regions"
output "why" {
  value = data.azscope_archetypes.contoso.provenance["contoso-sandboxes/Allowed-Regions"].enforcement
}
