package rehearsal

import (
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// With a provider block in the test file, one provider process serves every plan and apply, and is configured once.
func TestTerraformTestDeletesWhatItMade(t *testing.T) {
	t.Parallel()
	const (
		first  = "run \"first\" {}\n"
		change = "run \"change\" {\n variables { role = \"Contributor\" }\n}\n"
		remove = "run \"remove\" {\n variables { locks = 0 }\n}\n"
		plan   = "run \"plan\" { command = plan }\n"
	)
	for name, test := range map[string]struct {
		runs    string
		deletes int
	}{"a plan first": {plan + first, 2}, "a plan last": {first + plan, 2}, "a change": {first + change, 3}, "a delete": {first + remove, 2}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tenant := acctest.Simulated(t, armsim.Instant())
			w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: acctest.Terraform, Installed: true})
			w.Write(`
variable "role" { default = "Reader" }
variable "locks" { default = 1 }
resource "azscope_role_assignment" "this" {
  scope                = %[1]q
  role_definition_name = var.role
  principal_id         = %[2]q
}
resource "azscope_management_lock" "this" {
  count      = var.locks
  name       = "kept"
  scope      = "%[1]s/resourceGroups/kept"
  lock_level = "CanNotDelete"
}`, armsim.SubscriptionID(armsim.DefaultSubscription), armsim.PrincipalID)
			w.WriteFile("main.tftest.hcl", "provider \"azscope\" {}\n"+test.runs)
			output := w.Run("test").ExpectSuccess().Output

			counts := map[string]int{}
			for _, write := range tenant.Writes() {
				counts[write.Method]++
			}
			if counts["PUT"] != test.deletes || counts["DELETE"] != test.deletes {
				t.Errorf("want %d creates and deletes, got %v:\n%s", test.deletes, tenant.Writes(), output)
			}
		})
	}
}

// One process plans the teardown and applies it, as it does the delete of a deposed group, which a failure holds back.
func TestATeardownDeletesAGroupThoughAnotherDeleteFails(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: acctest.Terraform, Installed: true})
	w.Write(`
resource "azscope_management_group" "this" { name = "Rehearsed" }
resource "azscope_management_lock" "this" {
  name       = "kept"
  scope      = "%s/resourceGroups/kept"
  lock_level = "CanNotDelete"
}`, armsim.SubscriptionID(armsim.DefaultSubscription))
	w.WriteFile("main.tftest.hcl", "provider \"azscope\" {}\nrun \"first\" {}\n")
	tenant.Inject(armsim.Fault{Method: http.MethodDelete, Path: "/locks/kept", Status: http.StatusBadRequest, Code: "RequestDisallowedByTest"})

	output := w.Run("test").Output
	if _, left := tenant.Group("Rehearsed"); left || !strings.Contains(output, "RequestDisallowedByTest") {
		t.Errorf("want the group deleted and the lock's delete refused:\n%s", output)
	}
}
