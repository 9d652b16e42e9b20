package query

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	groupType            = "azscope_management_group"
	associationType      = "azscope_management_group_subscription_association"
	roleType             = "azscope_role_definition"
	roleAssignmentType   = "azscope_role_assignment"
	definitionType       = "azscope_policy_definition"
	setType              = "azscope_policy_set_definition"
	policyAssignmentType = "azscope_policy_assignment"
	exemptionType        = "azscope_policy_exemption"
	settingsType         = "azscope_hierarchy_settings"
	lockType             = "azscope_management_lock"

	authorization = "/providers/Microsoft.Authorization/"
)

// The tenant is root > Platform > Corp. spare is directly under the root, shared under Platform and app under Corp.
var (
	root, platform, corp = armsim.GroupID(armsim.TenantID), armsim.GroupID("Platform"), armsim.GroupID("Corp")
	spare, shared, app   = subscription(0), subscription(1), subscription(2)
	appGroup             = app + "/resourceGroups/rg-App"
	account              = appGroup + "/providers/Microsoft.Storage/storageAccounts/files"
)

func subscription(n int) string { return armsim.SubscriptionID(armsim.SubscriptionGUID(n)) }

// object is one that a list should find, and the scope at which it should.
type object struct{ typeName, scope, id string }

// estate is a tenant that was built without Terraform.
type estate struct {
	*armsim.Tenant
	objects []object
	t       *testing.T
}

func newEstate(t *testing.T) *estate {
	t.Helper()
	e := &estate{Tenant: acctest.Simulated(t, armsim.Instant()), t: t}
	e.AddGroup("Platform", armsim.TenantID)
	e.AddGroup("Corp", "Platform")
	e.RenameGroup("Corp", "Corporate ${landing} zones")
	e.Place(armsim.SubscriptionGUID(1), "Platform")
	e.Place(armsim.SubscriptionGUID(2), "Corp")
	e.SetDefaultGroup("Platform")
	e.objects = []object{
		{settingsType, root, root + "/settings/default"},
		{groupType, platform, platform}, {groupType, corp, corp},
		{associationType, root, spare}, {associationType, platform, shared}, {associationType, corp, app},
		{roleAssignmentType, root, root + authorization + "roleAssignments/" + armsim.CallerRoleAssignment},
	}
	e.addAccess()
	e.addPolicy()
	for _, scope := range []string{shared, appGroup, account} {
		e.AddLock(armsim.ManagementLock{Scope: scope, Name: armsim.LockName, Level: armsim.CanNotDelete, Notes: "Ask first.\nReally."})
		e.expect(lockType, scope, "locks/"+armsim.LockName)
	}
	e.ResetLog()
	return e
}

func (e *estate) expect(typeName, scope, path string) string {
	e.objects = append(e.objects, object{typeName, scope, scope + authorization + path})
	return scope + authorization + path
}

func (e *estate) addAccess() {
	role := func(name string, scopes ...string) string {
		added := e.AddRole(armsim.Role{Name: name, AssignableScopes: scopes, Permissions: []armsim.Permission{{Actions: []string{"*/read"}}}})
		e.expect(roleType, scopes[0], "roleDefinitions/"+added.ID)
		return added.ID
	}
	operator := role("Operator", platform, spare)
	role("App reader", appGroup)
	for _, a := range []armsim.RoleAssignment{
		{Scope: platform, RoleID: armsim.ReaderRole, Description: `For "audits", at 100%{of} cost`},
		{Scope: corp, RoleID: operator},
		{Scope: shared, RoleID: armsim.ContributorRole},
		{Scope: app, RoleID: armsim.ReaderRole},
		{Scope: appGroup, RoleID: operator},
		{Scope: account, RoleID: armsim.BlobDataReaderRole, ConditionVersion: "2.0",
			Condition: "(\n @Resource[Microsoft.Storage/storageAccounts/blobServices/containers:name] StringEquals 'logs'\n)"},
		{Scope: account + "/fileServices/default/fileshares/team", RoleID: armsim.SMBShareReaderRole},
	} {
		a.PrincipalID = armsim.PrincipalID
		e.expect(roleAssignmentType, a.Scope, "roleAssignments/"+e.AddRoleAssignment(a).Name)
	}
	for _, a := range []armsim.RoleAssignment{
		{Scope: corp, PIM: armsim.PIMPermanent}, {Scope: app, PIM: armsim.PIMTimeBound}, {Scope: appGroup, PIM: armsim.PIMActivation},
	} {
		a.RoleID, a.PrincipalID = armsim.ContributorRole, armsim.PrincipalID
		e.AddRoleAssignment(a)
	}
	// Above the root group, as when a global administrator elevates access.
	e.AddRoleAssignment(armsim.RoleAssignment{Scope: "/", RoleID: armsim.UserAccessAdministratorRole, PrincipalID: armsim.PrincipalID})
}

func (e *estate) putPolicy(id, body string, arguments ...any) {
	e.t.Helper()
	if err := e.PutPolicy(id, fmt.Sprintf(body, arguments...)); err != nil {
		e.t.Fatal(err)
	}
}

func (e *estate) addPolicy() {
	tag := e.expect(definitionType, platform, "policyDefinitions/require-tag")
	e.putPolicy(tag, `{"properties": {"displayName": "Require a tag", "mode": "Indexed", "metadata": {"category": "Tags", "weight": 1.50},
		"parameters": {"tag": {"type": "String", "defaultValue": "Owner"}},
		"policyRule": {"if": {"field": "[concat('tags[', parameters('tag'), ']')]", "notEquals": "${none}"}, "then": {"effect": "audit"}}}}`)
	// One name in two subscriptions, of which neither is the provider's, and no display name.
	for _, scope := range []string{shared, app} {
		e.putPolicy(e.expect(definitionType, scope, "policyDefinitions/bare"),
			`{"properties": {"mode": "All", "policyRule": {"if": {"field": "location", "equals": "global"}, "then": {"effect": "audit"}}}}`)
	}
	set := e.expect(setType, platform, "policySetDefinitions/tags")
	e.putPolicy(set, `{"properties": {"displayName": "Tags", "policyDefinitionGroups": [{"name": "ownership"}], "policyDefinitions": [
		{"policyDefinitionId": %q, "groupNames": ["ownership"]}, {"policyDefinitionId": %[1]q, "parameters": {"tag": {"value": "Team"}}}]}}`, tag)
	e.putPolicy(e.expect(setType, app, "policySetDefinitions/newer"),
		`{"properties": {"displayName": "With a key that the blocks lack", "policyDefinitions": [{"policyDefinitionId": %q, "futureKey": true}]}}`, tag)

	e.putPolicy(e.expect(policyAssignmentType, platform, "policyAssignments/tags"), `{"location": "westeurope", "identity": {"type": "SystemAssigned"},
		"properties": {"displayName": "Tags", "policyDefinitionId": %q, "notScopes": [%q], "metadata": {"assignedBy": "The portal", "parameterScopes": {}},
		"nonComplianceMessages": [{"message": "Tag it."}],
		"resourceSelectors": [{"name": "europe", "selectors": [{"kind": "resourceLocation", "in": ["westeurope"]}]}]}}`, set, appGroup)
	for scope, mode := range map[string]string{corp: "Enroll", app: "DoNotEnforce", appGroup: "Default", account: "Default"} {
		e.putPolicy(e.expect(policyAssignmentType, scope, "policyAssignments/regions"), `{"properties": {"policyDefinitionId": %q,
			"enforcementMode": %q, "parameters": {"listOfAllowedLocations": {"value": ["westeurope"]}}}}`, armsim.AllowedLocationsPolicy, mode)
	}
	for _, scope := range []string{corp, shared, account} {
		e.putPolicy(e.expect(exemptionType, scope, "policyExemptions/Legacy"), `{"properties": {"policyAssignmentId": %q, "exemptionCategory": "Waiver",
			"expiresOn": "2099-03-31T00:00:00.0000000Z", "metadata": {"ticket": "CHG-1042"}}}`, platform+authorization+"policyAssignments/tags")
	}
	e.putPolicy(root+authorization+"policyAssignments/system-regions", `{"properties": {"policyDefinitionId": %q, "assignmentType": "System",
		"parameters": {"listOfAllowedLocations": {"value": ["westeurope"]}}}}`, armsim.AllowedLocationsPolicy)
}

// types are those of the estate's objects.
func (e *estate) types() (types []string) {
	for _, o := range e.objects {
		types = append(types, o.typeName)
	}
	return slices.Compact(slices.Sorted(slices.Values(types)))
}

// ids are those of a type's objects at the scopes that are wanted, sorted and in lower case.
func (e *estate) ids(typeName string, wanted func(scope string) bool) (ids []string) {
	for _, o := range e.objects {
		if o.typeName == typeName && wanted(o.scope) {
			ids = append(ids, strings.ToLower(o.id))
		}
	}
	return slices.Sorted(slices.Values(ids))
}

func anywhere(string) bool { return true }

func at(scopes ...string) func(string) bool {
	return func(scope string) bool { return slices.Contains(scopes, scope) }
}

// within goes by path, so it must be given each group and subscription.
func within(scopes ...string) func(string) bool {
	return func(scope string) bool {
		return slices.ContainsFunc(scopes, func(outer string) bool { return strings.HasPrefix(scope, outer) })
	}
}

// readerOf signs in as a new caller that may read only the scopes.
func (e *estate) readerOf(scopes ...string) acctest.Env {
	caller := e.AddCaller(armsim.Caller{})
	for _, scope := range scopes {
		added := e.AddRoleAssignment(armsim.RoleAssignment{Scope: scope, RoleID: armsim.ReaderRole, PrincipalID: caller.ObjectID})
		e.expect(roleAssignmentType, scope, "roleAssignments/"+added.Name)
	}
	return e.EnvFor(caller)
}

func newWorkspace(t *testing.T, env acctest.Env) *acctest.Workspace {
	t.Helper()
	return acctest.NewWorkspace(t, env, acctest.Options{CLI: acctest.Terraform})
}

func example(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(acctest.Repository("examples", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// lists writes a list block of the name for each type.
func lists(name, config string, types ...string) string {
	var blocks strings.Builder
	for _, typeName := range types {
		fmt.Fprintf(&blocks, "list %q %q {\n  provider = azscope\n  config {\n    %s\n  }\n}\n", typeName, name, config)
	}
	return blocks.String()
}

func query(w *acctest.Workspace, blocks string, flags ...string) acctest.Result {
	w.WriteFile("main.tfquery.hcl", blocks)
	return w.Run(append([]string{"query", "-json"}, flags...)...)
}

func expectFound(t *testing.T, result acctest.Result, typeName, name string, want []string) {
	t.Helper()
	var got []string
	for _, found := range result.Found["list."+typeName+"."+name] {
		got = append(got, strings.ToLower(found.Identity.ID))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("list.%s.%s found\n  %s\nwant\n  %s", typeName, name, strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}
