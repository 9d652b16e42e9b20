package query

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestTheDataSourcesFindWhatTheListsDo(t *testing.T) {
	for _, cli := range []acctest.CLI{acctest.OldestTerraform, acctest.OpenTofu} {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			e := newEstate(t)
			e.Inject(armsim.Fault{Path: corp + authorization, Status: http.StatusForbidden, Code: "AuthorizationFailed"})
			w := acctest.NewWorkspace(t, e.Env(), acctest.Options{CLI: cli})
			w.Write(`
data "azscope_role_assignments" "all" {}
data "azscope_policy_assignments" "all" {}
data "azscope_role_assignments" "alone" {
  scope     = "Platform"
  recursive = false
}
data "azscope_policy_assignments" "alone" {
  scope     = "Platform"
  recursive = false
}
output "role" {
  value = [for a in data.azscope_role_assignments.alone.role_assignments : [a.scope, a.role_definition_name, a.principal_id]]
}
output "policy" {
  value = [for a in data.azscope_policy_assignments.alone.policy_assignments : [a.scope, a.name, a.enforce, a.not_scopes, jsondecode(a.metadata).assignedBy]]
}`)
			result, state := w.Apply(), w.State()
			for typeName, attribute := range map[string]string{roleAssignmentType: "role_assignments", policyAssignmentType: "policy_assignments"} {
				result.ExpectWarning(typeName + " at " + corp)
				all := state["data."+typeName+"s.all"]
				var objects []acctest.Identity
				if err := json.Unmarshal(all.Attributes[attribute], &objects); err != nil {
					t.Fatal(err)
				}
				var got []string
				for _, found := range objects {
					got = append(got, strings.ToLower(found.ID))
				}
				if want := e.ids(typeName, within(root, platform, "/subscriptions")); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
					t.Errorf("%s are %q, want %q", attribute, got, want)
				}
				w.ExpectAttributes("data."+typeName+"s.all", map[string]string{"unreadable_scopes": `["` + corp + `"]`})
				w.ExpectAttributes("data."+typeName+"s.alone", map[string]string{"unreadable_scopes": `[]`})
			}
			for name, want := range map[string]string{
				"role":   `[["` + platform + `","Reader","` + armsim.PrincipalID + `"]]`,
				"policy": `[["` + platform + `","tags",true,["` + appGroup + `"],"The portal"]]`,
			} {
				if got := w.Output(name); got != want {
					t.Errorf("%s is %s, want %s", name, got, want)
				}
			}
		})
	}
}

func TestTheExampleCheckReportsARoleAssignmentMadeOutsideTerraform(t *testing.T) {
	example, err := os.ReadFile(acctest.Repository("examples", "data-sources", "azscope_role_assignments", "data-source.tf"))
	if err != nil {
		t.Fatal(err)
	}
	for _, cli := range []acctest.CLI{acctest.Terraform, acctest.OpenTofu} {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			tenant := acctest.Simulated(t, armsim.Instant())
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: cli})
			w.Write(string(example))
			w.Apply()
			w.Plan().ExpectNoWarning()

			outside := tenant.AddRoleAssignment(armsim.RoleAssignment{
				Scope: armsim.SubscriptionID(armsim.DefaultSubscription) + "/resourceGroups/rg", RoleID: armsim.OwnerRole, PrincipalID: armsim.PrincipalID,
			})
			w.Plan().ExpectEmpty().ExpectWarning("made outside Terraform", "Owner for "+armsim.PrincipalID, outside.Name).ExpectNoWarning("Reader for")
		})
	}
}
