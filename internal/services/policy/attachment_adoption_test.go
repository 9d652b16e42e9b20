package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// attachments has two of each of azurerm's eight types: one with every argument, and one with none that is optional.
// With own, they are azscope's types, each with a moved block.
func attachments(own bool, count int) string {
	var config strings.Builder
	for level, scope := range levels {
		mode := `resource_discovery_mode = "ReEvaluateCompliance"`
		if scope == platform {
			mode = ""
		}
		for _, block := range []struct{ kind, name, assignment, arguments string }{
			{"exemption", "least", ofTLS, waiver},
			{"exemption", "most", ofBaseline, fmt.Sprintf(`exemption_category = "Mitigated"
				display_name = "Up to %d"
				description = "Until the move"
				expires_on = "2099-01-01T00:00:00Z"
				policy_definition_reference_ids = ["tls", "locations"]
				metadata = jsonencode({ ticket = 1 })`, count)},
			{"remediation", "least", ofTLS, ""},
			{"remediation", "most", ofBaseline, fmt.Sprintf(`policy_definition_reference_id = "tls"
				location_filters = ["westeurope", "northeurope"]
				resource_count = %d
				parallel_deployments = 3
				failure_percentage = 0.1
				%s`, count, mode)},
		} {
			name, alias := block.name+"_"+level, "azurerm_"+level+"_policy_"+block.kind
			typeName := alias
			if own {
				typeName = "azscope_policy_" + block.kind
				fmt.Fprintf(&config, "moved {\n from = %s.%s\n to = %s.%[2]s\n}\n", alias, name, typeName)
			}
			config.WriteString(attached(typeName, name, scope, block.assignment, block.arguments))
		}
	}
	return config.String()
}

// expectValuesOf compares every attribute that azurerm's state has, and tells null from empty.
func (f fixture) expectValuesOf(azurerm map[string]acctest.Instance) {
	f.t.Helper()
	state := f.State()
	for address, want := range azurerm {
		for name, value := range want.Attributes {
			if got := state[address]; (string(got.Attributes[name]) == "null") != (string(value) == "null") || !strings.EqualFold(got.Text(name), want.Text(name)) {
				f.t.Errorf("%s.%s is %s, and with azurerm %s", address, name, got.Attributes[name], value)
			}
		}
	}
}

func TestRealAzurermsExemptionsAndTasksAreAdoptedBothWaysAndTakenBack(t *testing.T) {
	f := startAssigned(t, armsim.Instant())
	env, err := f.tenant.TLSEnv(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f.Workspace = acctest.NewWorkspace(t, env, acctest.Options{CLI: acctest.Terraform, Installed: true, Azurerm: true})
	azurerm := func(count int) string { return acctest.AzurermBlock + attachments(false, count) }
	f.Write(azurerm(5))
	f.Apply()
	created := f.ReadFile("terraform.tfstate")
	f.Apply("-refresh-only")
	refreshed := f.State()

	f.tenant.ResetLog()
	f.WriteFile("terraform.tfstate", created)
	f.Write(acctest.AzurermBlock + attachments(true, 5))
	f.Plan("-refresh=false").ExpectEmpty()
	f.Apply().ExpectEmpty().ExpectNoWarning()
	f.ExpectAttributes("azscope_policy_remediation.most_resource_group", map[string]string{"scope": appsGroup, "provisioning_state": "Succeeded"})

	f.WriteFile("terraform.tfstate", created)
	f.Write(acctest.WithProviderLine(azurerm(5)))
	f.Plan("-refresh=false").ExpectEmpty()
	f.Apply().ExpectEmpty().ExpectNoWarning()
	f.expectValuesOf(refreshed)
	acctest.ExpectNoWrites(t, f.tenant)

	f.Write(acctest.WithProviderLine(azurerm(6)))
	f.Apply().ExpectWarning("This plan runs")
	f.Write(azurerm(6))
	f.Apply().ExpectEmpty()

	t.Run("a new object reads as with azurerm", func(t *testing.T) {
		f := startAssigned(t, armsim.Instant())
		f.Write(acctest.WithProviderLine(attachments(false, 5)))
		f.Apply().ExpectNoWarning()
		f.expectValuesOf(refreshed)
	})
	t.Run("the simulator is seeded from the state", func(t *testing.T) {
		f := startAssigned(t, awkward())
		if err := f.tenant.SeedEstate([]byte(created)); err != nil {
			t.Fatal(err)
		}
		f.Workspace = acctest.NewWorkspace(t, f.Env, acctest.Options{Azurerm: true})
		f.WriteFile("terraform.tfstate", created)
		f.Write(acctest.WithProviderLine(attachments(false, 5)))
		f.Apply().ExpectEmpty().ExpectNoWarning()
		f.ExpectAttributes("azurerm_subscription_policy_remediation.least_subscription", map[string]string{"purged": "false"})
	})
}
