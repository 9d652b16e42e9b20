package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/azure/locks"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/azure/remediations"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// oddName changes if it goes into a path unescaped, or into a $filter unquoted.
const (
	oddName       = "o'brien%2e%2e?a=b#c..d"
	oddNameQuoted = "'o''brien%2e%2e?a=b#c..d'"
	oddScope      = "/subscriptions/" + armsim.DefaultSubscription + "/resourceGroups/" + oddName
)

// What the tenant answers does not matter here, only what it was asked.
func TestEveryCallKeepsANameWhole(t *testing.T) {
	tenant := tenantWithGroupA(t)
	ctx, client := t.Context(), acctest.Client(t, tenant.Env())
	tree, policy, rbac := hierarchy.For(client), policies.For(client), roles.For(client)
	scope, group := must(resourceid.Parse(oddScope)), resourceid.ManagementGroup(oddName)
	assignment := must(policies.Assignment.ID(scope, oddName))
	roleAssignment := roles.Assignment{Scope: scope, Name: oddName, Role: armsim.ReaderRole, Principal: oddName}

	association := hierarchy.Association{Subscription: armsim.DefaultSubscription, Group: group}
	lock := locks.Lock{ID: must(resourceid.Build(scope, azure.LockType, oddName))}
	exemption := policies.Exemption{ID: must(resourceid.Build(scope, policies.ExemptionType, oddName))}
	task := remediations.Task{ID: must(resourceid.Build(scope, remediations.Type, oddName))}

	groupPath := "/providers/Microsoft.Management/managementGroups/" + oddName
	associationPath := groupPath + "/subscriptions/" + armsim.DefaultSubscription
	authorization := oddScope + "/providers/Microsoft.Authorization/"
	for _, test := range []struct {
		call         func()
		want, filter string
	}{
		{func() { _, _ = tree.Group(ctx, group) }, "GET " + groupPath, ""},
		{func() { _, _ = tree.Ancestors(ctx, group.ID()) }, "GET " + groupPath, ""},
		{func() { _, _ = tree.Descendants(ctx, group) }, "GET " + groupPath + "/descendants", ""},
		{func() {
			_, _ = tree.Groups.Put(ctx, hierarchy.Group{Name: group, DisplayName: "New"}, &hierarchy.Group{})
		}, "PATCH " + groupPath, ""},
		{func() { _, _ = tree.Associations.Put(ctx, association, &hierarchy.Association{}) }, "PUT " + associationPath, ""},
		{func() { _, _ = tree.Locate(ctx, oddName, "") }, "POST /providers/Microsoft.Management/getEntities", "name eq " + oddNameQuoted},

		{func() { _, _ = policy.Get(ctx, assignment) }, "GET " + authorization + "policyAssignments/" + oddName, ""},
		{func() {
			_, _ = policy.Store(policies.Assignment).Put(ctx, policies.Object{ID: assignment.String()}, nil)
		}, "PUT " + authorization + "policyAssignments/" + oddName, ""},
		{func() { _, _ = policy.AssignmentsInForce(ctx, scope) }, "GET " + authorization + "policyAssignments", "atScope()"},

		{func() { _, _ = rbac.GetDefinition(ctx, scope, oddName) }, "GET " + authorization + "roleDefinitions/" + oddName, ""},
		{func() { _, _ = rbac.Named(ctx, scope, oddName) }, "GET " + authorization + "roleDefinitions", "roleName eq " + oddNameQuoted},
		{func() { _ = rbac.Assignments.Delete(ctx, roleAssignment) }, "DELETE " + authorization + "roleAssignments/" + oddName, ""},
		{func() { _, _ = rbac.Assignments.FindConflict(ctx, roleAssignment) }, "GET " + authorization + "roleAssignments", "principalId eq " + oddNameQuoted},

		{func() { _, _ = policies.ExemptionsFor(client).Store.Get(ctx, exemption) }, "GET " + authorization + "policyExemptions/" + oddName, ""},
		{func() { _, _ = remediations.For(client).Failures(ctx, task) }, "POST " + oddScope + "/providers/" + remediations.Type + "/" + oddName + "/listDeployments", ""},
		{func() { _, _ = locks.For(client).Locks.Get(ctx, lock) }, "GET " + authorization + "locks/" + oddName, ""},
	} {
		tenant.ResetLog()
		test.call()
		sent := requestsOfKind(tenant, armsim.ResourceManager)
		if len(sent) == 0 || sent[0].String() != test.want || sent[0].Query.Get("$filter") != test.filter {
			t.Errorf("want %s with the filter %q first, got %+v", test.want, test.filter, sent)
		}
	}
}

func TestOddNamesLastAWholeLifeCycle(t *testing.T) {
	tenant := tenantWithGroupA(t)
	role := tenant.AddRole(armsim.Role{Name: oddName, AssignableScopes: []string{oddScope}})
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(`
resource "azscope_role_definition" "this" {
  name  = "another %[1]s"
  scope = %[2]q
  permissions { actions = ["*/read"] }
}
resource "azscope_role_assignment" "this" {
  scope                = %[2]q
  role_definition_name = %[1]q
  principal_id         = %[3]q
}
resource "azscope_policy_definition" "this" {
  name         = "o'brien #1"
  display_name = %[1]q
  mode         = "All"
  policy_rule  = jsonencode({ if = { field = "name", equals = "x" }, then = { effect = "audit" } })
}
resource "azscope_policy_assignment" "this" {
  name                 = "o'brien #2"
  scope                = %[2]q
  policy_definition_id = azscope_policy_definition.this.id
}`, oddName, oddScope, armsim.CallerID)
	w.Apply().AllowWarning("Azure may refuse")
	if grants := tenant.RoleAssignmentsAt(oddScope); len(grants) != 1 || grants[0].RoleID != role.ID {
		t.Errorf("the grants at %s are %v, want one of role %s", oddScope, grants, role.ID)
	}
	if _, ok := tenant.Policy(oddScope + "/providers/Microsoft.Authorization/policyAssignments/o'brien #2"); !ok {
		t.Errorf("the policy assignment is not among %v", tenant.Policies())
	}
	w.Plan().ExpectEmpty()

	w.Apply("-destroy").AllowWarning("own role assignment")
	if len(tenant.RoleAssignmentsAt(oddScope))+len(tenant.Policies()) > 0 || len(tenant.CustomRoles()) != 1 {
		t.Errorf("the destroy left %v, %v and %v", tenant.RoleAssignmentsAt(oddScope), tenant.Policies(), tenant.CustomRoles())
	}
}

func TestNamesThatCannotBeSentAreRefusedBeforeAnyRequest(t *testing.T) {
	tenant := tenantWithGroupA(t)
	var blocks []string
	for _, name := range []string{"a'b", "a%2Fb", "a?b", "a#b", ".."} {
		blocks = append(blocks, fmt.Sprintf(`"azscope_management_group" "r%d" { name = %q }`, len(blocks), name))
	}
	up := "/subscriptions/" + armsim.DefaultSubscription + "/resourceGroups/.."
	blocks = append(blocks,
		fmt.Sprintf("\"azscope_role_assignment\" \"r\" {\n scope = %q\n role_definition_name = \"Reader\"\n principal_id = %q\n}", up, armsim.CallerID),
		fmt.Sprintf("\"azscope_role_definition\" \"r\" {\n scope = %q\n name = \"r\"\n}", up),
		fmt.Sprintf("\"azscope_policy_assignment\" \"r\" {\n scope = %q\n name = \"r\"\n policy_definition_id = \"/providers/Microsoft.Authorization/policyDefinitions/d\"\n}", up))
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write("resource " + strings.Join(blocks, "\nresource "))

	result := w.TryApply()
	refusals := slices.DeleteFunc(result.Errors, func(d acctest.Diagnostic) bool {
		return d.Summary != "Invalid management group" && d.Summary != "Invalid scope"
	})
	if len(refusals) != len(blocks) || len(tenant.Requests()) > 0 {
		t.Errorf("%d of %d names were refused, after the requests %v:\n%s", len(refusals), len(blocks), tenant.Requests(), result.Output)
	}
}
