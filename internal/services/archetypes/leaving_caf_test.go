package archetypes_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

// deployAsCAF deploys the workspace's library at the CAF module's addresses, given more arguments for the resolver.
func deployAsCAF(t *testing.T, w *acctest.Workspace, arguments string) (config string) {
	t.Helper()
	if err := os.CopyFS(filepath.Join(w.Dir, "caf"), os.DirFS("testdata/caf-module")); err != nil {
		t.Fatal(err)
	}
	config = fmt.Sprintf(`
data "azscope_archetypes" "this" {
  libraries        = [abspath("library")]
  default_location = "westeurope"
  %s
}

data "azscope_policy_roles" "this" {
  policy_assignments     = jsonencode(data.azscope_archetypes.this.policy_assignments)
  policy_definitions     = jsonencode(data.azscope_archetypes.this.policy_definitions)
  policy_set_definitions = jsonencode(data.azscope_archetypes.this.policy_set_definitions)
}

module "enterprise_scale" {
  source          = "./caf"
  resolved        = data.azscope_archetypes.this
  needs           = data.azscope_policy_roles.this.grants
  subscription_id = %q
}`, arguments, subscription)
	w.Write(config)
	w.Apply()
	return config
}

// runScript runs leave-caf.jq on the workspace's state.
func runScript(t *testing.T, w *acctest.Workspace, more ...string) (string, error) {
	t.Helper()
	jq := exec.Command(needs.Program(t, "jq"), slices.Concat(
		[]string{"-r", "--arg", "from", "module.enterprise_scale", "--arg", "to", "module.zone"}, more, []string{"-f", "landing-zone/leave-caf.jq", "terraform.tfstate"})...)
	jq.Dir = w.Dir
	output, err := jq.CombinedOutput()
	return string(output), err
}

func writeWithScript(t *testing.T, w *acctest.Workspace, file string, more ...string) {
	t.Helper()
	output, err := runScript(t, w, more...)
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	w.WriteFile(file, output)
}

// replaceCAF puts the landing-zone module in the CAF module's place.
func replaceCAF(t *testing.T, w *acctest.Workspace, arguments string) {
	t.Helper()
	writeWithScript(t, w, "moved.tf")
	w.Write(moduleCall+`
resource "azscope_management_group_subscription_association" "this" {
  for_each            = { %q = "contoso-zones" }
  subscription_id     = each.key
  management_group_id = module.zone.management_group_ids[each.value]
}

removed {
  from = module.enterprise_scale
  lifecycle {
    destroy = false
  }
}`, arguments, armsim.DefaultSubscription)
	w.Init()
}

// This and the next follow the guide to leaving the CAF module.
func TestLeavingCAFRecreatesNothing(t *testing.T) {
	t.Parallel()
	needs.Program(t, "jq")
	const arguments = twoGroups + `
  overrides = {
    root = { parameters = { Send-Logs = { logAnalytics = "` + workspaces + `logs" } }, access_control = { Reader = ["` + armsim.PrincipalID + `"] } }
  }`
	tenant, w := withModule(t, acctest.Options{})
	deployAsCAF(t, w, arguments)
	replaceCAF(t, w, arguments)
	tenant.ResetLog()

	const onWorkspace = `module.zone.azscope_role_assignment.identity["contoso/Send-Logs/`
	w.Apply().ExpectChanges(map[string]string{
		// CAF grants nothing on the resources in parameters, and testdata/caf-module deploys no selectors or messages.
		onWorkspace + monitoringContributor + strings.ToLower(workspaces) + `logs"]`:   "create",
		onWorkspace + logAnalyticsContributor + strings.ToLower(workspaces) + `logs"]`: "create",
		`module.zone.azscope_policy_assignment.this["contoso-zones/Guardrails"]`:       "update",
		`module.enterprise_scale.azurerm_role_assignment.ama_reader["` + armsim.GroupID("contoso") +
			`/providers/Microsoft.Authorization/policyAssignments/Send-Logs"]`: "remove",
	})
	equal(t, "writes", len(tenant.Writes()), 3)
	w.Plan().ExpectEmpty()
}

// awkwardValues are deployed values that HCL, or overrides, could take for something else.
const awkwardValues = `{
  "string"  = "é 😀 $${a} %%{if} ${"$"}${"$"}{b} ${"%"}${"%"}{c} $ % \"quoted\" \\b \\\\f \u0008\u000c\n\t"
  "wrapped" = jsonencode({ value = jsonencode({ value = "inner" }) })
  "object"  = { "for" = [1.5, true, null, {}], "$${key}" = { "a b" = [] } }
  "for"     = jsonencode({ value = { value = false } })
  "flag"    = false
  "empty"   = ""
}`

func TestLeavingCAFKeepsValuesEnforcementAndVersions(t *testing.T) {
	t.Parallel()
	needs.Program(t, "jq")
	tenant, w := withModule(t, acctest.Options{})
	w.WriteFile("library/archetype_extension_zone.yaml", "extend_zone: {policy_definitions: [Any], policy_set_definitions: [TLS], policy_assignments: [Any, TLS]}")
	w.WriteFile("library/policy_definition_any.yaml", `
name: Any
properties:
  parameters: {string: {type: String}, wrapped: {type: String}, object: {type: Object}, for: {type: Object}, flag: {type: Boolean}, empty: {type: String}}
  policyRule:
    if:
      value: "[string(createArray(parameters('string'), parameters('wrapped'), parameters('object'), parameters('for'), parameters('flag'), parameters('empty')))]"
      equals: ""
    then: {effect: audit}`)
	w.WriteFile("library/policy_assignment_any.yaml", `
name: Any
identity: {type: SystemAssigned}
properties:
  policyDefinitionId: ${current_scope_resource_id}/providers/Microsoft.Authorization/policyDefinitions/Any
  enforcementMode: DoNotEnforce
  parameters: {flag: {value: true}, empty: {value: shipped}}`)
	// CAF sends no version, so Azure gives these the latest, which is 2.
	pin := func(version string) {
		w.WriteFile("library/policy_assignment_tls.yaml", fmt.Sprintf(
			"{name: TLS, identity: {type: SystemAssigned}, properties: {policyDefinitionId: %s, %s parameters: {effect: {value: Deny}}}}", armsim.VersionedPolicy, version))
		w.WriteFile("library/policy_set_definition_tls.yaml", fmt.Sprintf(
			"{name: TLS, properties: {policyDefinitionGroups: [{name: network, displayName: Network}], policyDefinitions: [{policyDefinitionId: %s, %s policyDefinitionReferenceId: tls}]}}",
			armsim.VersionedPolicy, version))
	}
	pin(`definitionVersion: "1.*.*",`)
	caf := deployAsCAF(t, w, twoGroups+`
  overrides = {
    root  = { parameters = { Send-Logs = { logAnalytics = "`+workspaces+`logs" } }, enforcement_mode = { Send-Logs = false } }
    zones = { parameters = { Any = `+awkwardValues+` }, enforcement_mode = { Any = true } }
  }`)
	deployed := func() (settings []string) {
		for _, at := range [][2]string{{"contoso", "Send-Logs"}, {"contoso-zones", "Guardrails"}, {"contoso-zones", "Any"}, {"contoso-zones", "TLS"}} {
			for _, property := range []string{"parameters", "enforcementMode", "definitionVersion"} {
				settings = append(settings, assignmentProperty(t, tenant, at[0], at[1], property))
			}
		}
		set, _ := tenant.Policy(armsim.GroupID("contoso-zones") + "/providers/Microsoft.Authorization/policySetDefinitions/TLS")
		return append(settings, regexp.MustCompile(`"definitionVersion":"[^"]*"`).FindString(string(set)))
	}
	before := deployed()
	equal(t, "the deployed versions", before[len(before)-2:], []string{`"2.*.*"`, `"definitionVersion":"2.*.*"`})

	writeWithScript(t, w, "everything.txt", "--arg", "write", "overrides")
	w.Write(caf + fmt.Sprintf(moduleCall, twoGroups+"fail_on_placeholders = false"))
	w.Init()
	w.Plan("-target=module.zone.data.azscope_archetypes.this", "-out=libraries.tfplan")
	w.WriteFile("libraries.json", w.Run("show", "-json", "libraries.tfplan").ExpectSuccess().Output)
	writeWithScript(t, w, "caf_overrides.tf", "--arg", "write", "overrides", "--slurpfile", "libraries", "libraries.json")
	w.Run("fmt", "-check", "-diff", "caf_overrides.tf").ExpectSuccess()
	for _, shipped := range []string{"ports", "Guardrails", "TLS"} {
		if strings.Contains(w.ReadFile("caf_overrides.tf"), shipped) || !strings.Contains(w.ReadFile("everything.txt"), shipped) {
			t.Errorf("%s is as the library ships it, and so belongs only in the second of:\n%s\n%s", shipped, w.ReadFile("caf_overrides.tf"), w.ReadFile("everything.txt"))
		}
	}
	for want, arguments := range map[string][]string{
		"write is moved or overrides": {"--arg", "write", "values"},
		"not the JSON of a plan":      {"--arg", "write", "overrides", "--slurpfile", "libraries", "terraform.tfstate"},
	} {
		if output, err := runScript(t, w, arguments...); err == nil || !strings.Contains(output, want) {
			t.Errorf("%v: got %v: %s", arguments, err, output)
		}
	}

	replaceCAF(t, w, twoGroups+"overrides = local.caf_overrides")
	if plan := w.Run("plan", "-no-color").ExpectSuccess().AllowWarning("changes tls").Output; !strings.Contains(plan, `"2.*.*" -> "1.*.*"`) {
		t.Errorf("the plan does not show the lower version:\n%s", plan)
	}
	pin("")
	w.Apply()
	equal(t, "values, enforcement and versions", deployed(), before)
	w.Plan().ExpectEmpty()
	w.WriteFile("caf_overrides.tf", w.ReadFile("everything.txt"))
	w.Plan().ExpectEmpty()
}
