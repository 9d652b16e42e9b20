package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	listedGroups, listedSubscriptions, listedAssignments = 100, 500, 5000

	assignmentList = "list \"azscope_role_assignment\" \"all\" {\n  provider = azscope\n  limit    = 100000\n}\n"
)

// largeTenant has groups three deep, and role assignments at every group and subscription and in resource groups.
func largeTenant(b *testing.B) *armsim.Tenant {
	b.Helper()
	tenant := acctest.Simulated(b, armsim.Azure())
	var scopes []string
	for n := range listedGroups {
		parent := armsim.TenantID
		if n >= 5 {
			parent = fmt.Sprintf("g%d", n/5-1)
		}
		tenant.AddGroup(fmt.Sprintf("g%d", n), parent)
		scopes = append(scopes, armsim.GroupID(fmt.Sprintf("g%d", n)))
	}
	for n := range listedSubscriptions {
		tenant.Place(armsim.SubscriptionGUID(n), fmt.Sprintf("g%d", n%listedGroups))
		subscription := armsim.SubscriptionID(armsim.SubscriptionGUID(n))
		scopes = append(scopes, subscription, subscription+"/resourceGroups/app")
	}
	for n := range listedAssignments {
		tenant.AddRoleAssignment(armsim.RoleAssignment{
			Scope: scopes[n%len(scopes)], RoleID: armsim.ReaderRole, PrincipalID: fmt.Sprintf("%08d-0000-4000-8000-000000000000", n), PrincipalType: armsim.GroupPrincipal,
		})
	}
	tenant.Settle()
	return tenant
}

func BenchmarkListRoleAssignments(b *testing.B) {
	const work = " 5,000 role assignments of 100 groups and 500 subscriptions"
	query := func(flags ...string) func(*testing.B, contender) func() measurement {
		return func(b *testing.B, who contender) func() measurement {
			s := stageOn(b, largeTenant(b), who)
			s.WriteFile("main.tfquery.hcl", assignmentList)
			s.Init()
			return func() measurement {
				m, result := s.run(append([]string{"query", "-json"}, flags...)...)
				expectEveryAssignment(b, s, len(result.ExpectNoWarning().Found["list.azscope_role_assignment.all"]))
				_ = os.Remove(filepath.Join(s.Dir, "generated.tf")) // Terraform refuses to overwrite it.
				return m
			}
		}
	}
	b.Run("query", func(b *testing.B) { compare(b, "List the"+work, []contender{azscope}, query()) })
	b.Run("generate", func(b *testing.B) {
		compare(b, "Generate configuration for the"+work, []contender{azscope}, query("-generate-config-out=generated.tf"))
	})
	b.Run("data source", func(b *testing.B) {
		compare(b, "Read by data source the"+work, []contender{azscope}, func(b *testing.B, who contender) func() measurement {
			s := stageOn(b, largeTenant(b), who)
			s.Write(`
data "azscope_role_assignments" "all" {}
output "count" { value = length(data.azscope_role_assignments.all.role_assignments) }`)
			s.Init()
			return func() measurement {
				m, _ := s.run("apply", "-json", "-auto-approve")
				expectEveryAssignment(b, s, number(s.Output("count")))
				return m
			}
		})
	})
}

// expectEveryAssignment allows for those of the callers, of whom each run adds one.
func expectEveryAssignment(b *testing.B, s stage, found int) {
	b.Helper()
	if want := len(s.tenant.RoleAssignments()) + 1; found != want {
		b.Errorf("found %d role assignments, want %d", found, want)
	}
}
