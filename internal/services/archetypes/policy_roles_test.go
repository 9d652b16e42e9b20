package archetypes_test

import (
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const missingBuiltIn = "/providers/Microsoft.Authorization/policyDefinitions/b111d000-0000-4000-8000-00000000dead"

func TestPolicyRolesNeedsNothingDeployed(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	w := withLibrary(t, tenant.Env(), acctest.Options{})
	w.Write(`
data "azscope_archetypes" "this" {
  libraries        = [abspath("library")]
  default_location = "westeurope"
  hierarchy        = { contoso = { archetypes = ["top", "zone"] } }
}

data "azscope_policy_roles" "this" {
  policy_definitions     = jsonencode(data.azscope_archetypes.this.policy_definitions)
  policy_set_definitions = jsonencode(data.azscope_archetypes.this.policy_set_definitions)
  policy_assignments = jsonencode(merge(data.azscope_archetypes.this.policy_assignments, {
    own         = { scope = "lab", policy_definition_id = upper(%[1]q), parameters = jsonencode({ logAnalytics = { value = %[2]q } }) }
    no-identity = { scope = "lab", policy_definition_id = %[3]q, identity = [] }
    no-roles    = { scope = "lab", policy_definition_id = %[4]q }
    missing     = { scope = "lab", policy_definition_id = %[5]q }
    no-version  = { scope = "lab", policy_definition_id = %[1]q, definition_version = "9.*.*" }
  }))
}

output "grants" { value = [for g in data.azscope_policy_roles.this.grants : "${g.assignment} ${g.role} ${g.scope}"] }
output "unevaluated" { value = data.azscope_policy_roles.this.unevaluated[*].assignment }
`, armsim.DeployLogsPolicy, workspaces+"own", armsim.InheritTagPolicy, armsim.BaselineSet, missingBuiltIn)
	w.Apply().
		ExpectWarning("contoso/Send-Logs", `"logAnalytics" holds a placeholder`).
		ExpectWarning("missing", missingBuiltIn).
		ExpectWarning("no-version", "9.*.*")

	var grants []string
	if err := json.Unmarshal([]byte(w.Output("grants")), &grants); err != nil {
		t.Fatal(err)
	}
	contoso, lab := " "+armsim.GroupID("contoso"), " "+armsim.GroupID("lab")
	equal(t, "grants", grants, []string{
		"contoso/Guardrails " + tagContributor + contoso,
		"contoso/Send-Logs " + monitoringContributor + contoso,
		"contoso/Send-Logs " + logAnalyticsContributor + contoso,
		"own " + monitoringContributor + lab,
		"own " + monitoringContributor + " " + workspaces + "own",
		"own " + logAnalyticsContributor + lab,
		"own " + logAnalyticsContributor + " " + workspaces + "own",
	})
	equal(t, "unevaluated", w.Output("unevaluated"), `["contoso/Send-Logs","missing","no-version"]`)

	if stored := w.State()["data.azscope_policy_roles.this"].Text("policy_definitions"); !strings.HasPrefix(stored, "sha256:") {
		t.Errorf("state holds the definitions a second time: %s", stored)
	}

	var read, want []string
	for _, request := range tenant.Reads() {
		read = append(read, strings.ToLower(path.Base(request.Path)))
	}
	for _, id := range []string{armsim.DeployLogsPolicy, armsim.BaselineSet, armsim.AllowedLocationsPolicy, armsim.VersionedPolicy, missingBuiltIn} {
		want = append(want, path.Base(id))
	}
	equal(t, "reads", slices.Sorted(slices.Values(read)), slices.Sorted(slices.Values(want)))

	tenant.Inject(armsim.Fault{Path: armsim.DeployLogsPolicy, Status: http.StatusForbidden, Code: "AuthorizationFailed", Message: "No."})
	w.TryPlan().ExpectError("Cannot work out the roles", "AuthorizationFailed")
}

func TestPolicyRolesRefusesBadInputWithoutReading(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, nil, acctest.Options{})
	w.Write(`
data "azscope_policy_roles" "this" {
  policy_assignments = jsonencode({
    misspelt  = { scope = "lab", policy_definition_id = %[1]q, parameter = "{}" }
    unencoded = { scope = "lab", policy_definition_id = %[1]q, parameters = { a = { value = 1 } } }
    unwrapped = { scope = "lab", policy_definition_id = %[1]q, parameters = jsonencode({ a = 1 }) }
    wrong     = { scope = "/", policy_definition_id = "Deny-Ports", definition_version = "latest" }
    text      = "a"
  })
  policy_definitions     = jsonencode({ a = { id = %[1]q, policy_rule = "{}" }, b = { id = %[1]q } })
  policy_set_definitions = jsonencode([])
}`, armsim.DeployLogsPolicy)
	w.TryPlan().
		ExpectError("policy_assignments: misspelt", `Did you mean "parameters"?`).
		ExpectError("policy_assignments: unencoded", "parameters cannot be a JSON object").
		ExpectError("policy_assignments: unwrapped", "expects its value wrapped").
		ExpectError("policy_assignments: wrong", "scope: ", "policy_definition_id: ", "definition_version: ").
		ExpectError("policy_assignments: text", "expected an object").
		ExpectError("policy_definitions: a", `needs "if" and "then"`).
		ExpectError("policy_definitions: b", "given twice").
		ExpectError("policy_set_definitions", "Expected jsonencode of a map")
}
