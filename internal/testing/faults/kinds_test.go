package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// kind is one resource type. No kind refers to another, so each succeeds or fails by itself.
type kind struct {
	typeName string
	// name is part of how a summary names the object numbered 0.
	name string
	// arguments may use each.value, the object's number, and local.edited, which makes an update in place.
	arguments string

	exists func(f fixture, id string) bool
	// change sets, outside Terraform, an argument that local.edited leaves alone. Only wholeObjectKinds have it.
	change func(f fixture, id string)
	remove func(f fixture, id string)
}

var (
	group = &kind{
		typeName: "azscope_management_group", name: "group-0",
		arguments: `
  name                       = "group-${each.value}"
  display_name               = local.text
  parent_management_group_id = "Top"
  timeouts { update = "30s" }`,
		exists: func(f fixture, id string) bool { return found(f.tenant.Group(id)) },
		remove: func(f fixture, id string) { f.tenant.RemoveGroup(id) },
	}
	association = &kind{
		typeName: "azscope_management_group_subscription_association", name: subscription(0),
		arguments: `
  subscription_id     = format("%08d-5ab5-4c00-8000-00000000abcd", 100 + each.value)
  management_group_id = local.edited ? "Other" : "Top"`,
		exists: func(f fixture, id string) bool { return slices.Contains([]string{top, other}, f.tenant.ParentOf(id)) },
		remove: func(f fixture, id string) { f.tenant.Place(id, "") },
	}
	policyDefinition = policyKind("azscope_policy_definition", "definition", `
  management_group_id = "Top"
  display_name        = "Audit"
  mode                = "All"
  policy_rule         = `+auditRule)
	policySet = policyKind("azscope_policy_set_definition", "set", `
  management_group_id = "Top"
  display_name        = "Baseline"
  policy_definition_reference { policy_definition_id = "`+builtInPolicy+`" }`)
	policyAssignment = policyKind("azscope_policy_assignment", "assignment", `
  scope                = "Top"
  display_name         = "Audit"
  policy_definition_id = "`+builtInPolicy+`"`)
	policyExemption = policyKind("azscope_policy_exemption", "exemption", `
  scope                = "Other"
  policy_assignment_id = "`+standingAssignment+`"
  exemption_category   = "Waiver"`)
	remediationTask = &kind{
		typeName: "azscope_policy_remediation", name: "task-0",
		arguments: `
  name                 = "task-${each.value}"
  scope                = "Other"
  policy_assignment_id = "` + standingAssignment + `"
  resource_count       = local.edited ? 2 : 1`,
		exists: fixture.reads,
		change: func(f fixture, id string) {
			f.outside(http.MethodPut, id, `{"properties":{"policyAssignmentId":"`+standingAssignment+`","resourceCount":1,"parallelDeployments":1}}`)
		},
		remove: func(f fixture, id string) { f.outside(http.MethodDelete, id, "") },
	}
	roleDefinition = &kind{
		typeName: "azscope_role_definition", name: "role-0",
		arguments: `
  name        = "role-${each.value}"
  scope       = "` + armsim.GroupID(top) + `"
  description = local.text
  permissions { actions = ["*/read"] }`,
		exists: func(f fixture, id string) bool { return found(f.tenant.Role(id)) },
		change: func(f fixture, id string) {
			role, _ := f.tenant.Role(id)
			role.Permissions[0].NotActions = []string{"Microsoft.KeyVault/vaults/read"}
			f.tenant.AddRole(role)
		},
		remove: func(f fixture, id string) { f.tenant.RemoveRole(id) },
	}
	roleAssignment = &kind{
		typeName: "azscope_role_assignment", name: "role assignment",
		arguments: `
  scope              = "` + armsim.GroupID(top) + `"
  role_definition_id = "` + armsim.ReaderRole + `"
  principal_id       = format("9a1d0000-0000-4000-8000-1%011d", each.value)
  description        = local.text`,
		exists: func(f fixture, id string) bool { return found(f.tenant.RoleAssignment(id)) },
		change: func(f fixture, id string) {
			assignment, _ := f.tenant.RoleAssignment(id)
			assignment.Condition, assignment.ConditionVersion = condition, "2.0"
			f.tenant.AddRoleAssignment(assignment)
		},
		remove: func(f fixture, id string) { f.tenant.RemoveRoleAssignment(id) },
	}
	lock = &kind{
		typeName: "azscope_management_lock", name: "lock-0",
		arguments: `
  name       = "lock-${each.value}"
  scope      = "` + armsim.SubscriptionID(armsim.DefaultSubscription) + `/resourceGroups/locked"
  lock_level = "CanNotDelete"
  notes      = local.text`,
		exists: fixture.reads,
		change: func(f fixture, id string) {
			f.outside(http.MethodPut, id, `{"properties":{"level":"ReadOnly","notes":"First"}}`)
		},
		remove: func(f fixture, id string) { f.tenant.RemoveLock(id) },
	}

	policyKinds = []*kind{policyDefinition, policySet, policyAssignment}
	// wholeObjectKinds are updated by a PUT of everything.
	wholeObjectKinds = []*kind{policyDefinition, policySet, policyAssignment, policyExemption, remediationTask, roleDefinition, roleAssignment, lock}
	// everyObjectKind leaves out the association, which is no object: a subscription always has a management group.
	everyObjectKind = append([]*kind{group}, wholeObjectKinds...)
	everyKind       = append([]*kind{association}, everyObjectKind...)
)

// standingAssignment is made outside Terraform, for exemptions and tasks to point at.
var standingAssignment = armsim.GroupID(top) + authorization + "/policyAssignments/standing"

// madeAgain leaves out the task, which stays in state when it is gone.
func madeAgain(kinds []*kind) []*kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool { return k == remediationTask })
}

func (f fixture) reads(id string) bool {
	_, err := f.tenant.Do(armsim.OtherCallerID, http.MethodGet, id, "")
	return err == nil
}

func policyKind(typeName, prefix, arguments string) *kind {
	return &kind{
		typeName: typeName, name: prefix + "-0",
		arguments: fmt.Sprintf("\n  name = \"%s-${each.value}\"\n  description = local.text%s", prefix, arguments),
		exists:    func(f fixture, id string) bool { return found(f.tenant.Policy(id)) },
		change:    func(f fixture, id string) { f.check(f.tenant.EditPolicy(id, `"Changed"`, "properties", "displayName")) },
		remove:    func(f fixture, id string) { f.tenant.RemovePolicy(id) },
	}
}

func found[T any](_ T, is bool) bool { return is }

func subscription(n int) string { return armsim.SubscriptionGUID(100 + n) }

// outside makes a request as someone other than Terraform.
func (f fixture) outside(method, id, body string) []byte {
	f.t.Helper()
	answer, err := f.tenant.Do(armsim.OtherCallerID, method, id, body)
	f.check(err)
	return answer
}

// estate is a configuration with some objects of each of some kinds.
type estate struct {
	kinds []*kind
	count int
	// keyPrefix starts each for_each key, and the object's number ends it.
	keyPrefix string
	edited    bool
}

func oneOfEach(kinds ...*kind) estate { return estate{kinds: kinds, count: 1} }

func (e estate) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "locals {\n  edited = %t\n  text = local.edited ? \"Second\" : \"First\"\n}\n", e.edited)
	for _, k := range e.kinds {
		fmt.Fprintf(&text, "resource %q \"this\" {\n  for_each = { for n in range(%d) : \"%s${n}\" => n }%s\n}\n", k.typeName, e.count, e.keyPrefix, k.arguments)
	}
	return text.String()
}

// build applies an estate, and empties the log.
func (f fixture) build(e estate) {
	f.t.Helper()
	f.addPrincipals(e.count)
	for n := range e.count {
		f.tenant.Place(subscription(n), "")
	}
	f.outside(http.MethodPut, standingAssignment, `{"properties":{"enforcementMode":"DoNotEnforce","policyDefinitionId":"`+builtInPolicy+`"}}`)
	f.Write(e.String())
	f.Apply()
	f.AllowWarning("This plan runs remediation task") // Each edit does.
	f.tenant.ResetLog()
}

// object is a resource instance that is, or was, in state.
type object struct {
	*kind
	address, id string
}

func (f fixture) objects() (objects []object) {
	for address, instance := range f.State() {
		k := everyKind[slices.IndexFunc(everyKind, func(k *kind) bool { return k.typeName == instance.Type })]
		objects = append(objects, object{k, address, instance.Text("id")})
	}
	return objects
}

func (f fixture) expectInAzure(objects []object) {
	f.t.Helper()
	for _, o := range objects {
		if !o.exists(f, o.id) {
			f.t.Errorf("%s is gone from Azure", o.id)
		}
	}
}

// expectForEachKind fails the test unless each kind has a diagnostic with all the texts. One from a destroy has no
// address, so the object's name counts too.
func (f fixture) expectForEachKind(kinds []*kind, diagnostics []acctest.Diagnostic, texts ...string) {
	f.t.Helper()
	var lacking []string
	for _, k := range kinds {
		if !slices.ContainsFunc(diagnostics, func(d acctest.Diagnostic) bool {
			about := strings.HasPrefix(d.Address, k.typeName+".") || d.Address == "" && strings.Contains(d.Summary, k.name)
			return about && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(d.String(), text) })
		}) {
			lacking = append(lacking, k.typeName)
		}
	}
	if lacking != nil {
		f.t.Errorf("no diagnostic with %q for %v, among:\n%v", texts, lacking, diagnostics)
	}
}
