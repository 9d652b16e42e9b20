package bench

import (
	"fmt"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// Each subscription's share fits in its write bucket. azurerm is left out: it waits at least 20 s after each create.
func BenchmarkCreateRoleAssignments(b *testing.B) {
	const subscriptions, principals = 20, 100
	compare(b, "Create 2,000 role assignments in 20 subscriptions, whole apply", []contender{azscope}, func(b *testing.B, who contender) func() measurement {
		return func() measurement {
			tenant := acctest.Simulated(b, armsim.Azure())
			for n := range subscriptions {
				tenant.Place(armsim.SubscriptionGUID(n), "")
			}
			for n := range principals {
				tenant.AddPrincipal(armsim.Principal{ID: fmt.Sprintf("%08d-9a1d-4000-8000-000000000000", n)})
			}
			env, err := tenant.TLSEnv(b.TempDir())
			if err != nil {
				b.Fatal(err)
			}
			s := stage{acctest.NewWorkspace(b, env, acctest.Options{CLI: acctest.Terraform, Installed: true, RemoteState: true}), tenant, who}
			s.Write(`
resource "azscope_role_assignment" "this" {
  count                = %d
  scope                = format("/subscriptions/%%08d-5ab5-4c00-8000-00000000abcd", count.index %% %d)
  principal_id         = format("%%08d-9a1d-4000-8000-000000000000", floor(count.index / %[2]d))
  role_definition_name = "Reader"
}`, subscriptions*principals, subscriptions)
			s.Init()
			m, _ := s.run("apply", "-json", "-auto-approve")
			for n := range subscriptions {
				if made := len(tenant.RoleAssignmentsAt(armsim.SubscriptionID(armsim.SubscriptionGUID(n)))); made != principals {
					b.Fatalf("subscription %d has %d role assignments, want %d", n, made, principals)
				}
			}
			return m
		}
	})
}
