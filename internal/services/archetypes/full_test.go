package archetypes_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// census counts what Terraform has put in a tenant.
type census struct{ Groups, Definitions, Sets, Assignments, Roles, RoleAssignments int }

func count(tenant *armsim.Tenant) census {
	policies := strings.Join(tenant.Policies(), "\n")
	return census{
		Groups:          len(tenant.Groups()),
		Definitions:     strings.Count(policies, "/policyDefinitions/"),
		Sets:            strings.Count(policies, "/policySetDefinitions/"),
		Assignments:     strings.Count(policies, "/policyAssignments/"),
		Roles:           len(tenant.CustomRoles()),
		RoleAssignments: len(managedRoleAssignments(tenant)),
	}
}

// managedRoleAssignments leaves out the caller's own.
func managedRoleAssignments(tenant *armsim.Tenant) (grants []armsim.RoleAssignment) {
	for _, grant := range tenant.RoleAssignments() {
		if grant.PrincipalID != armsim.CallerID {
			grants = append(grants, grant)
		}
	}
	return grants
}

// olderVersion is a warning that the corpus causes: the libraries pin versions of two built-ins that took this value, and
// it has only their latest content.
const olderVersion = `"effect" does not allow the value given`

func TestFullLibraries(t *testing.T) {
	t.Parallel()
	for zone, want := range map[acctest.LandingZone]census{
		acctest.CAFLandingZone: {Groups: 8, Definitions: 160, Sets: 47, Assignments: 114, Roles: 5, RoleAssignments: 196},
		acctest.ALZLandingZone: {Groups: 12, Definitions: 149, Sets: 42, Assignments: 123, Roles: 5, RoleAssignments: 235},
	} {
		t.Run(zone.Name, func(t *testing.T) {
			t.Parallel()
			tenant := acctest.Simulated(t, armsim.Instant())
			w := zone.Prepare(t, tenant, acctest.Options{Installed: true, RemoteState: true})
			w.Apply().AllowWarning(olderVersion)
			equal(t, "unresolved placeholders", w.Output("unresolved_placeholders"), "{}")
			equal(t, "after the apply", count(tenant), want)
			w.Plan().ExpectEmpty()
			w.Apply("-destroy", "-refresh=false")
			equal(t, "after the destroy", count(tenant), census{})
		})
	}
}

// BenchmarkLandingZoneApply is the first `terraform apply`, plan included, on the instant profile.
func BenchmarkLandingZoneApply(b *testing.B) {
	for _, state := range []string{"remote", "local"} {
		zones := acctest.LandingZones
		if state == "local" {
			zones = zones[:1] // It takes minutes, and one shows the cost.
		}
		for _, zone := range zones {
			b.Run(zone.Name+" with "+state+" state", func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					tenant := acctest.Simulated(b, armsim.Instant())
					w := zone.Prepare(b, tenant, acctest.Options{Installed: true, RemoteState: state == "remote"})
					b.StartTimer()
					result := w.Apply().AllowWarning(olderVersion)
					b.ReportMetric(float64(len(result.Changes)), "resources")
					b.ReportMetric(float64(len(tenant.Requests())), "requests")
					b.ReportMetric((result.Process.UserTime() + result.Process.SystemTime()).Seconds(), "cpu-s")
				}
			})
		}
	}
}
