package bench

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// Each group but the top one has es_landing_zones, the CAF library's largest archetype, and an override.
const thousandGroups = `
locals {
  teams = [for n in range(999) : "team-${n}"]
}

data "azscope_archetypes" "this" {
  libraries          = [%q]
  default_location   = "westeurope"
  template_variables = jsondecode(file(%q)).inputs.template_variables
  hierarchy = merge(
    { contoso = { parent = null, archetypes = ["es_root"] } },
    { for team in local.teams : team => { parent = "contoso", archetypes = ["es_landing_zones"] } },
  )
  overrides = { for team in local.teams : team => { enforcement_mode = { Deny-Subnet-Without-Nsg = false } } }

  lifecycle {
    postcondition {
      condition     = length(self.policy_assignments) == 15 + 999 * 52
      error_message = "Some assignments are missing."
    }
  }
}
`

func archetypesStage(b *testing.B, who contender) stage {
	b.Helper()
	s := stageOn(b, acctest.Simulated(b, armsim.Azure()), who)
	s.Write(thousandGroups, acctest.Corpus(b, "caf-library"), acctest.Corpus(b, "caf-expected/default.json"))
	s.Init()
	return s
}

func BenchmarkArchetypesThroughTerraform(b *testing.B) {
	compare(b, "Read `azscope_archetypes` for 1,000 groups", []contender{azscope}, func(b *testing.B, who contender) func() measurement {
		return archetypesStage(b, who).unchangedPlan
	})
}
