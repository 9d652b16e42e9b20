package archetypes_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestSkippingRoleAssignments(t *testing.T) {
	t.Parallel()
	tenant, w := withModule(t, acctest.Options{})
	tenant.SetResources()
	skipping := func(entries string) {
		w.Write(moduleCall, twoGroups+`
  overrides             = { root = { parameters = { Send-Logs = { logAnalytics = "`+workspaces+`logs" } } } }
  skip_role_assignments = [`+entries+`]`)
	}
	skipping("")
	w.Init()
	w.Plan().ExpectWarning("resource group logs, which does not exist", "skip_role_assignments")

	skipping(`{ assignment = "send-logs" }`)
	w.WriteFile("outputs.tf", `output "skipped" { value = module.zone.skipped_role_assignments }`)
	w.Apply()
	expectRoleAssignments(t, tenant, w,
		"contoso/Send-Logs "+monitoringContributor+" contoso", "contoso/Send-Logs "+logAnalyticsContributor+" contoso",
		"contoso-zones/Guardrails "+tagContributor+" contoso-zones")
	onWorkspace := strings.ToLower(workspaces) + "logs"
	equal(t, "skipped", w.Output("skipped"),
		`["contoso/Send-Logs/`+monitoringContributor+onWorkspace+`","contoso/Send-Logs/`+logAnalyticsContributor+onWorkspace+`"]`)

	// Each of these matches, and only on the workspace.
	skipping(`{ assignment = "contoso/Send-Logs" }, { scope = " ` + strings.ToUpper(subscription) + `/resourcegroups/logs/ " },
  { scope = "` + armsim.DefaultSubscription + `" }, { assignment = "Send-Logs", scope = "` + workspaces + `logs" }`)
	w.Plan().ExpectEmpty()

	w.WriteFile("outputs.tf", "") // An entry is checked even if nothing uses that output.
	skipping(`{ assignment = "Send-Logs" }, { assignment = "Guardrails", scope = "Contoso-Zones" }`)
	w.Plan().ExpectChanges(map[string]string{
		`module.zone.azscope_role_assignment.identity["contoso-zones/Guardrails/` + tagContributor + strings.ToLower(armsim.GroupID("contoso-zones")) + `"]`: "delete",
	})

	skipping(`{ assignment = "Send-Logs" }, { assignment = "Send-Log" }, { scope = "` + workspaces + `log" }, { assignment = "Guardrails" }`)
	w.TryPlan().ExpectError("match no role assignment", `{"assignment":"Send-Log"}`, workspaces+`log"`, `{"assignment":"Guardrails"}`)
	for _, entry := range []string{`{ scopes = "contoso" }`, `{}`, `{ assignment = "Send-Logs", scope = "/" }`} {
		skipping(entry)
		w.TryPlan().ExpectError("needs assignment, scope or both")
	}
}
