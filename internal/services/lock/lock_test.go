package lock_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	resourceGroup = "/subscriptions/" + armsim.DefaultSubscription + "/resourceGroups/rg-production"
	address       = "azscope_management_lock.this"
)

func lock(label, name, scope, level string, more ...string) string {
	return fmt.Sprintf("resource \"azscope_management_lock\" %q {\n name = %q\n scope = %q\n lock_level = %q\n %s\n}\n", label, name, scope, level, strings.Join(more, "\n"))
}

func TestNeitherAnEditNorAReplacementLeavesTheScopeUnlocked(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Hostile())
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(lock("this", "keep", resourceGroup, "CanNotDelete", `notes = "Payments"`))
	w.Apply()
	w.Write(lock("this", "KEEP", strings.ToUpper(resourceGroup)+"/", "cannotdelete", `notes = "Payments"`))
	w.Plan().ExpectEmpty()

	w.Write(lock("this", "keep", resourceGroup, "ReadOnly"))
	w.Apply().ExpectChanges(map[string]string{address: "update"})
	w.Apply("-replace=" + address).AllowWarning("Kept ").ExpectChanges(map[string]string{address: "replace"})
	if locks := tenant.Locks(); len(locks) != 1 || locks[0].Level != "ReadOnly" || locks[0].Notes != "" {
		t.Errorf("the locks are %+v", locks)
	}
	for _, write := range tenant.Writes() {
		if write.Method == http.MethodDelete {
			t.Errorf("it sent %s", write)
		}
	}
}

func TestALockIsDestroyedBeforeWhatItDependsOnThoughItLingers(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Behaviour{ReadLag: armsim.Hostile().ReadLag})
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(lock("this", "keep", resourceGroup, "ReadOnly", "depends_on = [azscope_role_assignment.this]") + fmt.Sprintf(`
resource "azscope_role_assignment" "this" {
  scope                = %q
  role_definition_name = "Reader"
  principal_id         = %q
}`, resourceGroup, armsim.PrincipalID))
	w.Apply()
	w.Apply("-destroy")
	if left := len(tenant.Locks()) + len(tenant.RoleAssignments()); left > 0 {
		t.Errorf("%d objects are left", left)
	}
}

func TestBadLocksAreRefusedAtPlanTime(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, acctest.Simulated(t, armsim.Instant()).Env(), acctest.Options{})
	w.Write(lock("group", "a", armsim.GroupID("Corp"), "ReadOnly") + lock("level", "a", resourceGroup, "Delete") + lock("name", "a/b", resourceGroup, "ReadOnly") +
		lock("notes", "a", resourceGroup, "ReadOnly", fmt.Sprintf("notes = %q", strings.Repeat("é", 513))))
	w.TryPlan().ExpectError("no management group").ExpectError("which the portal calls Delete").ExpectError("Invalid name").ExpectError("513 characters")
}

func TestRealAzurermsLockIsAdoptedBothWaysAndTakenBack(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	tenant.AddLock(armsim.ManagementLock{Scope: resourceGroup, Name: "keep", Level: "CanNotDelete"})
	env, err := tenant.TLSEnv(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := acctest.NewWorkspace(t, env, acctest.Options{CLI: acctest.Terraform, Installed: true, Azurerm: true})
	own := func(level string) string { return lock("this", "keep", resourceGroup, level) }
	azurerm := func(level string) string {
		return acctest.AzurermBlock + strings.Replace(own(level), "azscope_", "azurerm_", 1)
	}

	// An import has azurerm write the state without the two minutes that its create waits.
	w.Write(azurerm("CanNotDelete"))
	w.Run("import", "azurerm_management_lock.this", resourceGroup+"/providers/Microsoft.Authorization/locks/keep").ExpectSuccess()
	w.Write(acctest.WithProviderLine(azurerm("CanNotDelete")))
	w.Plan("-refresh=false").ExpectEmpty()
	w.Write(acctest.WithProviderLine(azurerm("ReadOnly")))
	w.Apply().ExpectChanges(map[string]string{"azurerm_management_lock.this": "update"})
	w.Write(azurerm("ReadOnly"))
	w.Apply().ExpectEmpty()
	w.Write(acctest.AzurermBlock + own("ReadOnly") + "moved {\n from = azurerm_management_lock.this\n to = " + address + "\n}")
	w.Apply().ExpectEmpty()
	w.ExpectAttributes(address, map[string]string{"lock_level": "ReadOnly"})
}
