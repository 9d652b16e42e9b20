package archetypes_test

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// moduleCall takes more arguments for the module.
const moduleCall = `
module "zone" {
  source           = "./landing-zone"
  libraries        = [abspath("library")]
  default_location = "westeurope"
  %s
}

output "principals" { value = module.zone.principal_ids }
`

const twoGroups = `hierarchy = { contoso = { archetypes = ["top"] }, contoso-zones = { parent = "contoso", archetypes = ["zone"] } }` + "\n"

func withModule(t *testing.T, options acctest.Options) (*armsim.Tenant, *acctest.Workspace) {
	t.Helper()
	tenant := acctest.Simulated(t, armsim.Instant())
	w := withLibrary(t, tenant.Env(), options)
	w.AddLandingZoneModule()
	return tenant, w
}

// assignmentProperty gives one of a deployed assignment's properties as JSON.
func assignmentProperty(t *testing.T, tenant *armsim.Tenant, group, name string, keys ...string) string {
	t.Helper()
	body, _ := tenant.Policy(armsim.GroupID(group) + "/providers/Microsoft.Authorization/policyAssignments/" + name)
	value, err := policyjson.Parse(string(body))
	if err != nil {
		t.Fatal(err)
	}
	return value.Get("properties").Get(keys...).String()
}

// expectRoleAssignments takes "<holder> <role GUID> <last segment of the scope>". A system-assigned identity goes by its assignment's key.
func expectRoleAssignments(t *testing.T, tenant *armsim.Tenant, w *acctest.Workspace, want ...string) {
	t.Helper()
	var principals map[string]string
	if err := json.Unmarshal([]byte(w.Output("principals")), &principals); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, grant := range managedRoleAssignments(tenant) {
		holder := grant.PrincipalID
		for _, key := range slices.Sorted(maps.Keys(principals)) {
			if principals[key] == holder {
				holder = key
			}
		}
		got = append(got, holder+" "+grant.RoleID+" "+path.Base(grant.Scope))
	}
	equal(t, "grants", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

// expectGroupsFirst fails if a policy or role was written before the deepest group.
func expectGroupsFirst(t *testing.T, tenant *armsim.Tenant) {
	t.Helper()
	for _, write := range tenant.Writes() {
		if write.Path == armsim.GroupID("contoso-zones") {
			return
		}
		if strings.Contains(write.Path, "Microsoft.Authorization") {
			t.Errorf("%s came before the groups", write)
		}
	}
}

func TestModuleDeploysLateValuesInOneApply(t *testing.T) {
	t.Parallel()
	for _, cli := range acctest.CLIs {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			tenant, w := withModule(t, acctest.Options{CLI: cli})
			deploy := func(source, workspace string) acctest.Result {
				w.WriteFile("late.tf", `
resource "azscope_management_group" "`+source+`" {}
locals {
  # Unknown until the group exists.
  late = { for name, value in {
    workspace = "`+workspaces+workspace+`", team = "`+armsim.PrincipalID+`", exempt = "`+subscription+`", owner = "\"R&D\" 100%s $1"
  } : name => "${value}${substr(azscope_management_group.`+source+`.id, 0, 0)}" }
}`)
				return w.Apply()
			}
			w.Write(moduleCall, twoGroups+`
  late_values = local.late
  overrides = {
    root = { parameters = { Send-Logs = { logAnalytics = "{{late:workspace}}" } }, access_control = { Reader = ["`+armsim.PrincipalID+`"] } }
    zones = {
      parameters     = { Guardrails = { owner = "5%d for {{late:owner}}" } }
      not_scopes     = { Guardrails = ["{{late:exempt}}/resourceGroups/lab"] }
      access_control = { Operator = ["{{late:team}}"] }
    }
  }`)
			expectAccessTo := func(workspace string) {
				t.Helper()
				operator, _ := tenant.Role("[CONTOSO] Operator")
				expectRoleAssignments(t, tenant, w,
					armsim.PrincipalID+" "+armsim.ReaderRole+" contoso", armsim.PrincipalID+" "+operator.ID+" contoso-zones",
					"contoso-zones/Guardrails "+tagContributor+" contoso-zones",
					"contoso/Send-Logs "+monitoringContributor+" contoso", "contoso/Send-Logs "+monitoringContributor+" "+workspace,
					"contoso/Send-Logs "+logAnalyticsContributor+" contoso", "contoso/Send-Logs "+logAnalyticsContributor+" "+workspace)
				equal(t, "workspace", assignmentProperty(t, tenant, "contoso", "Send-Logs", "parameters", "logAnalytics", "value"), `"`+workspaces+workspace+`"`)
			}

			deploy("first", "one").ExpectNoWarning()
			expectAccessTo("one")
			expectGroupsFirst(t, tenant)
			equal(t, "parent", tenant.ParentOf("contoso-zones"), "contoso")
			for property, want := range map[string]string{
				"parameters.owner.value": `"5%d for \"R&D\" 100%s $1"`,
				"notScopes":              `["` + subscription + `/resourceGroups/lab"]`,
				"nonComplianceMessages":  `[{"message":"Ports must be closed.","policyDefinitionReferenceId":"ports"}]`,
				"overrides":              `[{"kind":"policyEffect","value":"Audit","selectors":[{"kind":"policyDefinitionReferenceId","in":["ports"]}]}]`,
				"resourceSelectors":      `[{"name":"europe","selectors":[{"kind":"resourceLocation","notIn":["eastus"]}]}]`,
			} {
				equal(t, property, assignmentProperty(t, tenant, "contoso-zones", "Guardrails", strings.Split(property, ".")...), want)
			}
			w.Plan().ExpectEmpty()

			for address, action := range deploy("second", "two").Changes {
				if strings.HasPrefix(address, "module.") && action != "update" {
					t.Errorf("a new late value plans to %s %s", action, address)
				}
			}
			expectAccessTo("two")

			w.Apply("-destroy")
			equal(t, "after the destroy", count(tenant), census{})
		})
	}
}

func TestModuleRefusesWhatWouldReachAzureUnfilled(t *testing.T) {
	t.Parallel()
	tenant, w := withModule(t, acctest.Options{})
	w.Write(moduleCall, `
  hierarchy   = { contoso = { archetypes = ["top", "zone"], display_name = "{{late:team}}" } }
  late_values = { team = "platform" }
  fail_on_placeholders = false
  overrides   = { root = { parameters = { Guardrails = { owner = "{{late:team}} {{late:taem}} {{ late:Team }}" } } } }`)
	w.TryApply().AllowWarning("may be incomplete").
		ExpectError("contoso/Send-Logs would be enforced with a placeholder in: logAnalytics")

	w.WriteFile("library/archetype_extension_top.yaml", "extend_top: {archetype_config: {enforcement_mode: {Send-Logs: false}}}")
	w.TryApply().AllowWarning("may be incomplete").
		ExpectError("no value for: {{late:taem}}, {{ late:Team }}.", "the keys are: team").
		ExpectError("Found elsewhere: {{late:team}}")

	w.Write(moduleCall, twoGroups+`late_values = { team = null }`)
	w.TryApply().ExpectError("late_values cannot be null")
	acctest.ExpectNoWrites(t, tenant)
}

func TestModuleFollowsChangesToTheLibrary(t *testing.T) {
	t.Parallel()
	tenant, w := withModule(t, acctest.Options{})
	tenant.AddGroup("contoso", "")
	const levels = `hierarchy = {
    contoso = { archetypes = ["top"], exists = true }
    b = { parent = "contoso" }, c = { parent = "b" }, d = { parent = "c" }, e = { parent = "d" }
    zones = { parent = "PARENT", archetypes = ["zone"] }
  }
  overrides = { root = { enforcement_mode = { Send-Logs = false } } }`
	w.Write(moduleCall, strings.Replace(levels, "PARENT", "e", 1))
	w.Apply().ExpectWarning("contoso/Send-Logs", "placeholder")
	equal(t, "enforcement", assignmentProperty(t, tenant, "contoso", "Send-Logs", "enforcementMode"), `"DoNotEnforce"`)
	equal(t, "parent", tenant.ParentOf("zones"), "e")

	// In one apply, a definition leaves its set and the tenant, and a group changes level.
	set := w.ReadFile("library/guardrails.alz_policy_set_definition.yaml")
	w.WriteFile("library/guardrails.alz_policy_set_definition.yaml", set[:strings.LastIndex(set, "    - ")])
	w.WriteFile("library/archetype_exclusion_top.yaml", "exclude_top: {policy_definitions: [Deny-Legacy]}")
	w.Write(moduleCall+`
moved {
  from = module.zone.azscope_management_group.level_6["zones"]
  to   = module.zone.azscope_management_group.level_3["zones"]
}`, strings.Replace(levels, "PARENT", "b", 1))
	w.Apply().AllowWarning("may be incomplete").ExpectWarning("shows every reference as changed").ExpectChanges(map[string]string{
		`module.zone.azscope_management_group.level_3["zones"]`:                "update",
		`module.zone.azscope_policy_set_definition.this["contoso/Guardrails"]`: "update",
		`module.zone.azscope_policy_definition.this["contoso/Deny-Legacy"]`:    "delete",
	})
	equal(t, "parent", tenant.ParentOf("zones"), "b")

	w.Apply("-destroy")
	equal(t, "after the destroy", count(tenant), census{Groups: 1})
}

func TestModuleGivesASharedIdentityEachRoleOnce(t *testing.T) {
	t.Parallel()
	const (
		identity  = subscription + "/resourceGroups/ids/providers/Microsoft.ManagedIdentity/userAssignedIdentities/policy"
		principal = "1de40000-0000-4000-8000-000000000001"
		arguments = `
  hierarchy   = { contoso = { archetypes = ["top"] }, lab = { parent = "contoso", archetypes = ["logs"] } }
  overrides   = { for key in ["root", "lab"] : key => { parameters = { Send-Logs = { logAnalytics = "` + workspaces + `logs" } } } }
  late_values = { identity = "` + identity + `", principal = "` + principal + `" }
`
	)
	tenant, w := withModule(t, acctest.Options{})
	tenant.AddPrincipal(armsim.Principal{ID: principal})
	w.WriteFile("library/archetype_definition_logs.yaml", "logs: {policy_assignments: [Send-Logs]}")
	w.WriteFile("library/policy_assignment_logs.yaml", strings.Replace(w.ReadFile("library/policy_assignment_logs.yaml"),
		"{type: SystemAssigned}", `{type: UserAssigned, userAssignedIdentities: {"{{late:identity}}": {}}}`, 1))
	w.Write(moduleCall, arguments)
	w.TryPlan().ExpectError("These identities need roles: {{late:identity}}.")

	w.Write(moduleCall, arguments+`user_assigned_principal_ids = { "{{late:identity}}" = "{{late:principal}}" }`)
	w.Apply()
	var want []string
	for _, scope := range []string{"contoso", "lab", "logs"} {
		want = append(want, "contoso/Send-Logs "+monitoringContributor+" "+scope, "contoso/Send-Logs "+logAnalyticsContributor+" "+scope)
	}
	expectRoleAssignments(t, tenant, w, want...)

	w.Write(moduleCall, arguments+`user_assigned_principal_ids = { "{{late:identity}}" = null }`)
	w.Apply()
	expectRoleAssignments(t, tenant, w)
}
