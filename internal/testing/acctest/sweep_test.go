package acctest_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// addPolicy adds a definition and a set of it at home, and at the scope an assignment of that, an exemption and a task.
func addPolicy(t *testing.T, tenant *armsim.Tenant, name, home, scope string) {
	t.Helper()
	definition, set := home+acctest.Authorization+"policyDefinitions/"+name, home+acctest.Authorization+"policySetDefinitions/"+name
	assignment := scope + acctest.Authorization + "policyAssignments/" + name
	for _, object := range []struct{ id, properties string }{
		{definition, `"mode":"All","policyRule":{"if":{"field":"type","equals":"x"},"then":{"effect":"audit"}}`},
		{set, fmt.Sprintf(`"policyDefinitions":[{"policyDefinitionId":%q,"policyDefinitionReferenceId":"r"}]`, definition)},
		{assignment, fmt.Sprintf(`"policyDefinitionId":%q`, set)},
		{scope + acctest.Authorization + "policyExemptions/" + name, fmt.Sprintf(`"exemptionCategory":"Waiver","policyAssignmentId":%q`, assignment)},
		{scope + "/providers/Microsoft.PolicyInsights/remediations/" + name, fmt.Sprintf(`"policyAssignmentId":%q,"policyDefinitionReferenceId":"r"`, assignment)},
	} {
		if err := tenant.PutPolicy(object.id, `{"properties":{"displayName":"Audit",`+object.properties+`}}`); err != nil {
			t.Fatal(err)
		}
	}
}

func addAssignedRole(tenant *armsim.Tenant, name, home, scope string) {
	role := tenant.AddRole(armsim.Role{Name: name, AssignableScopes: []string{home}})
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: scope, RoleID: role.ID, PrincipalID: armsim.PrincipalID})
}

func inventory(tenant *armsim.Tenant) []string {
	objects := tenant.Policies()
	for _, group := range tenant.Groups() {
		objects = append(objects, group.Name)
	}
	for _, task := range tenant.RemediationTasks() {
		objects = append(objects, task.ID)
	}
	for _, lock := range tenant.Locks() {
		objects = append(objects, lock.ID())
	}
	for _, role := range tenant.CustomRoles() {
		objects = append(objects, role.Name)
	}
	for _, assignment := range tenant.RoleAssignments() {
		objects = append(objects, assignment.ID())
	}
	return objects
}

func TestSweepRemovesWhatTestsLeftAndNothingElse(t *testing.T) {
	const marked, outer, inner = acctest.NamePrefix + "x", acctest.NamePrefix + "outer", acctest.NamePrefix + "inner"
	tenant := acctest.Simulated(t, armsim.Behaviour{PageSize: 2, RemediationTime: time.Hour, OperationTime: 50 * time.Millisecond})
	parent, spare := armsim.GroupID("Sandbox"), armsim.SubscriptionID(armsim.DefaultSubscription)
	resourceGroup, other := spare+"/resourceGroups/rg", armsim.SubscriptionID(armsim.SubscriptionGUID(1))
	tenant.AddGroup("Sandbox", "")
	tenant.AddGroup("Team", "Sandbox")
	tenant.Place(armsim.DefaultSubscription, "Sandbox")

	addPolicy(t, tenant, "theirs", parent, spare)
	addPolicy(t, tenant, marked+"-above", armsim.GroupID(armsim.TenantID), armsim.GroupID(armsim.TenantID))
	addAssignedRole(tenant, "Theirs", parent, spare)
	addAssignedRole(tenant, marked+"-elsewhere", other, other)
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID(armsim.TenantID), RoleID: armsim.ReaderRole, PrincipalID: armsim.PrincipalID, Description: marked})
	tenant.Lock(spare + "/resourceGroups/theirs")
	want := inventory(tenant)

	tenant.AddGroup(outer, "Sandbox")
	tenant.AddGroup(inner, outer)
	tenant.Place(armsim.DefaultSubscription, inner)
	addPolicy(t, tenant, "unmarked", armsim.GroupID(outer), armsim.GroupID(inner))
	addPolicy(t, tenant, marked, parent, resourceGroup)
	addPolicy(t, tenant, marked, spare, spare)
	addAssignedRole(tenant, "Blocks the move", armsim.GroupID(outer), spare)
	addAssignedRole(tenant, marked, spare, resourceGroup)
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: spare, RoleID: armsim.ReaderRole, PrincipalID: armsim.PrincipalID, Description: marked})
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID(inner), RoleID: armsim.ReaderRole, PrincipalID: armsim.PrincipalID})
	// A task that is made out of band ends at once, and this one must be cancelled.
	if _, err := acctest.Client(t, tenant.Env()).Do(t.Context(), azure.Request{
		Method: http.MethodPut, Path: spare + "/providers/Microsoft.PolicyInsights/remediations/" + marked + "-active", APIVersion: "2021-10-01",
		Body: fmt.Appendf(nil, `{"properties":{"policyAssignmentId":%q,"policyDefinitionReferenceId":"r"}}`, spare+acctest.Authorization+"policyAssignments/"+marked),
	}); err != nil {
		t.Fatal(err)
	}
	tenant.AddLock(armsim.ManagementLock{Scope: spare, Name: marked, Level: armsim.ReadOnly})
	tenant.AddLock(armsim.ManagementLock{Scope: resourceGroup, Name: marked})

	getenv := func(name string) string { return tenant.Env()[name] }
	deleted, err := acctest.Sweep(t.Context(), getenv, "Sandbox", armsim.DefaultSubscription)
	if err != nil {
		t.Fatal(err)
	}
	if got := inventory(tenant); !slices.Equal(got, want) {
		t.Errorf("the tenant holds\n%q\nwant\n%q", got, want)
	}
	if len(deleted) != 25 || tenant.ParentOf(armsim.DefaultSubscription) != "Sandbox" {
		t.Errorf("it deleted %q, and left the subscription in %s", deleted, tenant.ParentOf(armsim.DefaultSubscription))
	}
}
