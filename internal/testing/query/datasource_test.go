package query

import (
	"encoding/json"
	"net/http"
	"regexp"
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

func TestRoleNamesAreNotLeftEmptyByAFailure(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	tenant.Inject(armsim.Fault{Path: "roleDefinitions", Status: http.StatusBadRequest, Code: "Surprise"})
	w := newWorkspace(t, tenant.Env())
	w.Write(`data "azscope_role_assignments" "all" {}`)
	w.TryPlan().ExpectError("listing the roles", "Surprise")
}

func TestTheExampleCheckReportsARoleAssignmentMadeOutsideTerraform(t *testing.T) {
	for _, cli := range []acctest.CLI{acctest.Terraform, acctest.OpenTofu} {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			tenant := acctest.Simulated(t, armsim.Instant())
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: cli})
			w.Write(example(t, "data-sources/azscope_role_assignments/data-source.tf"))
			w.Apply()
			w.Plan().ExpectNoWarning()

			outside := tenant.AddRoleAssignment(armsim.RoleAssignment{
				Scope: armsim.SubscriptionID(armsim.DefaultSubscription) + "/resourceGroups/rg", RoleID: armsim.OwnerRole, PrincipalID: armsim.PrincipalID,
			})
			w.Plan().ExpectEmpty().ExpectWarning("made outside Terraform", "Owner for "+armsim.PrincipalID, outside.Name).ExpectNoWarning("Reader for")

			tenant.Inject(armsim.Fault{Path: "roleAssignmentScheduleInstances", Status: http.StatusForbidden, Code: "AuthorizationFailed"})
			w.Plan().ExpectWarning("could not be checked", armsim.DefaultSubscription).AllowWarning("Cannot list")
		})
	}
}

func TestOpenTofuImportsWhatTheDataSourcesFindWithNoChange(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	finder := acctest.NewWorkspace(t, e.Env(), acctest.Options{CLI: acctest.OpenTofu})
	finder.Write(example(t, "existing-tenant/without-query/main.tf"))
	finder.Apply()

	w := acctest.NewWorkspace(t, e.Env(), acctest.Options{CLI: acctest.OpenTofu})
	w.Write(finder.Output("import_blocks"))
	w.Plan("-generate-config-out=generated.tf").ExpectEmpty()
	w.Apply().ExpectEmpty()
	acctest.ExpectNoWrites(t, e.Tenant)
	if imported, want := len(w.State()), len(e.ids(roleAssignmentType, anywhere))+len(e.ids(policyAssignmentType, anywhere)); imported != want {
		t.Errorf("imported %d of the %d assignments", imported, want)
	}

	// The empty condition_version that OpenTofu writes counts as left out.
	conditioned := regexp.MustCompile(`condition\s+= null`).ReplaceAllString(w.ReadFile("generated.tf"), `condition = "@Resource[name] StringEquals 'logs'"`)
	w.WriteFile("generated.tf", conditioned)
	w.Apply("-target=" + roleAssignmentType + ".assignment_1")
	w.ExpectAttributes(roleAssignmentType+".assignment_1", map[string]string{"condition_version": "2.0"})
	w.Plan("-target=" + roleAssignmentType + ".assignment_1").ExpectEmpty()
}
