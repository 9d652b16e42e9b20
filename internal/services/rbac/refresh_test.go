package rbac_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// refreshBudget is the most requests that refreshing the role assignments of one scope may take.
const refreshBudget = 25

// seedRoleAssignments puts role assignments of several roles in the tenant, and in the workspace's configuration and state.
func seedRoleAssignments(t testing.TB, tenant *armsim.Tenant, w *acctest.Workspace, count int) []armsim.RoleAssignment {
	t.Helper()
	addUsers(tenant, count)
	roleIDs := []string{
		armsim.ReaderRole, armsim.ContributorRole, armsim.OwnerRole, armsim.BlobDataReaderRole,
		armsim.BlobDataContributorRole, armsim.SMBShareReaderRole, armsim.ResourcePolicyContributorRole,
	}
	var config strings.Builder
	assigned, adoptees := make([]armsim.RoleAssignment, count), make([]adoptee, count)
	for n := range count {
		role, _ := tenant.Role(roleIDs[n%len(roleIDs)])
		assigned[n] = tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: group, RoleID: role.ID, PrincipalID: principal(n)})
		adoptees[n] = adoptedRoleAssignment(fmt.Sprint("g", n), assigned[n], role.Name)
		config.WriteString(adoptees[n].block)
	}
	w.Write(asAlias(config.String()))
	w.WriteFile("terraform.tfstate", stateOf(t, adoptees...))
	return assigned
}

func expectWithinBudget(t testing.TB, tenant *armsim.Tenant) int {
	t.Helper()
	requests := len(tenant.Requests())
	if requests > refreshBudget {
		t.Errorf("the refresh took %d requests: %v", requests, tenant.Requests())
	}
	tenant.ResetLog()
	return requests
}

func BenchmarkRefresh500RoleAssignmentsAtOneScope(b *testing.B) {
	tenant := acctest.Simulated(b, armsim.Azure())
	w := acctest.NewWorkspace(b, tenant.Env(), acctest.Options{Installed: true})
	seedRoleAssignments(b, tenant, w, 500)
	w.Init()
	requests := 0
	for b.Loop() {
		w.Plan().ExpectEmpty()
		requests += expectWithinBudget(b, tenant)
	}
	b.ReportMetric(float64(requests)/float64(b.N), "requests/op")
}

func TestManyRoleAssignmentsShareAListingThatOnlyConfirms(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	assigned := seedRoleAssignments(t, tenant, w, 40)
	w.Plan().ExpectEmpty()
	expectWithinBudget(t, tenant)

	// A caller with rights on the resource group alone gets the narrower listing.
	tenant.Inject(armsim.Fault{Path: subscription + strings.TrimSuffix(assignments, "/"), Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	w.Plan().ExpectEmpty()
	expectWithinBudget(t, tenant)

	// The listing is stale: it misdescribes some role assignments and lacks the others. Only a real change shows.
	tenant.ClearFaults()
	var listed []string
	for _, g := range assigned {
		listed = append(listed, fmt.Sprintf(`{"name":%q,"properties":{"scope":%q,"roleDefinitionId":%q,"principalId":%q,"description":"Stale"}}`, g.Name, g.Scope, g.RoleID, g.PrincipalID))
	}
	tenant.Inject(armsim.Fault{
		Match:  func(r armsim.Request) bool { return strings.HasSuffix(r.Path, "/roleAssignments") },
		Status: http.StatusOK, Body: `{"value":[` + strings.Join(listed[:30], ",") + `]}`,
	})
	assigned[35].Description = "Edited"
	tenant.AddRoleAssignment(assigned[35])
	w.Plan().ExpectChanges(map[string]string{"azurerm_role_assignment.g35": "update"})
}

func TestManyRolesShareAListing(t *testing.T) {
	tenant, w := start(t, armsim.Instant())
	w.Write(role("r", "Role ${count.index}", subscription, readAll, "count = 30"))
	w.Apply()
	edited, _ := tenant.Role("Role 29")
	edited.Description = "Edited"
	tenant.AddRole(edited)
	tenant.ResetLog()
	w.Plan().ExpectChanges(map[string]string{"azscope_role_definition.r[29]": "update"})
	expectWithinBudget(t, tenant)
}
