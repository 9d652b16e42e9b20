package archetypes_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// These workspaces have no credentials and no tenant.

func TestResolverKeepsTypesAndTakesBothKeys(t *testing.T) {
	t.Parallel()
	for _, cli := range acctest.CLIs {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			w := withLibrary(t, nil, acctest.Options{CLI: cli})
			w.WriteFile("custom/archetype_extension_zone.json", `{"extend_zone": {"policy_assignments": ["Send-Logs"]}}`)
			w.Write(`
data "azscope_archetypes" "by" {
  for_each         = toset(["zones", "contoso-zones"])
  libraries        = [abspath("library"), abspath("custom")]
  default_location = "West Europe"
  parent_id        = "above"
  role_naming      = "alz"
  hierarchy = {
    contoso       = { parent = null, archetypes = toset(["top"]) }
    contoso-zones = { parent = "contoso", archetypes = tolist(["zone"]), display_name = "Zones" }
  }
  overrides = {
    (each.key) = {
      enforcement_mode = tomap({ Guardrails = false })
      parameters       = { Guardrails = { PORTS = [22, 0.1, 12345678901234567890123, "80", true, { a = null }] } }
    }
  }
}

locals {
  short = data.azscope_archetypes.by["zones"]
  key   = "contoso-zones/Guardrails"
}

output "same" { value = local.short.policy_assignments == data.azscope_archetypes.by["contoso-zones"].policy_assignments }
output "enforced" { value = { for key, a in local.short.policy_assignments : key => a.enforce } }
output "parameters" { value = local.short.policy_assignments[local.key].parameters }
output "groups" { value = [for g in local.short.management_groups : [g.depth, g.display_name, basename(g.parent_management_group_id)]] }
output "provenance" { value = join("", split("${abspath(".")}/", jsonencode(local.short.provenance[local.key]))) }
output "role" { value = local.short.role_definitions["contoso/Operator"].name }
output "unresolved" { value = local.short.unresolved_placeholders }
`)
			w.Apply().ExpectNoWarning()
			for name, want := range map[string]string{
				"same":       "true",
				"enforced":   `{"contoso-zones/Guardrails":false,"contoso-zones/Send-Logs":true,"contoso/Send-Logs":true}`,
				"parameters": `{"ports":{"value":[22,0.1,12345678901234567890123,"80",true,{"a":null}]}}`,
				"groups":     `[[1,"contoso","above"],[2,"Zones","contoso"]]`,
				"role":       "Operator (contoso)",
				"unresolved": `{"contoso-zones/Send-Logs":["logAnalytics"],"contoso/Send-Logs":["logAnalytics"]}`,
				"provenance": `{"effects":null,"enforcement":"overrides: zones.enforcement_mode.Guardrails","exclude":null,"exemptions":null,` +
					`"file":"library/policy_assignment_guardrails.yaml","identity":null,"non_compliance_message":null,` +
					`"not_scopes":"library/policy_assignment_guardrails.yaml","parameters":{"ports":"overrides: zones.parameters.Guardrails.PORTS"},` +
					`"placed_by":"library/archetype_definition_all.yaml"}`,
			} {
				equal(t, name, w.Output(name), want)
			}
		})
	}
}

func TestResolverReportsEveryProblemTogether(t *testing.T) {
	t.Parallel()
	w := withLibrary(t, nil, acctest.Options{})
	w.WriteFile("library/policy_asignment_new.json", "{}")
	w.WriteFile("library/role_definition_broken.json", "{\n\"name\": }")
	w.Write(`
data "azscope_archetypes" "this" {
  libraries             = [abspath("library"), null]
  default_location      = "westeurope"
  template_variables    = { unused = 1 }
  policy_default_values = ["a"]
  hierarchy             = { contoso = { archetypes = ["top"], display_nam = "Contoso" } }
  overrides = {
    contso = {}
    root   = { enforcment_mode = { Send-Logs = false }, access_control = { Reader = [%q] } }
  }
}`, armsim.PrincipalID)
	w.TryPlan().
		ExpectError("libraries: [1]", "cannot be opened").
		ExpectError("hierarchy: contoso.display_nam", `Did you mean "display_name"?`).
		ExpectError("overrides: contso", `Did you mean "contoso"?`).
		ExpectError("overrides: root.enforcment_mode", `Did you mean "enforcement_mode"?`).
		ExpectError("policy_default_values", "Expected an object, found a list").
		ExpectError("library/role_definition_broken.json", "line 2").
		ExpectWarning("library/policy_asignment_new.json", "not loaded").
		ExpectWarning("template_variables: unused")
}
