package evaluation_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// example returns a workspace that holds the guide's module.
func example(tb testing.TB, tenant *armsim.Tenant, options acctest.Options) *acctest.Workspace {
	tb.Helper()
	options.CLI = acctest.CLIWith(tb, acctest.Functions)
	w := acctest.NewWorkspace(tb, tenant.Env(), options)
	for _, name := range []string{"main.tf", "tls.tftest.hcl", "aliases.json"} {
		w.WriteFile(name, read(tb, "examples", "testing-a-policy", name))
	}
	return w
}

func read(tb testing.TB, path ...string) string {
	tb.Helper()
	content, err := os.ReadFile(acctest.Repository(path...))
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

func TestTheGuidesTestPassesOfflineAndNoticesABrokenRule(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	w := example(t, tenant, acctest.Options{})
	guide := read(t, "scripts", "docs", "templates", "guides", "testing-a-policy.md")
	if !strings.Contains(guide, w.ReadFile("main.tf")) || !strings.Contains(guide, w.ReadFile("tls.tftest.hcl")) {
		t.Error("the guide differs from examples/testing-a-policy")
	}
	w.Init()
	if output := w.Run("test", "-no-color").ExpectSuccess().Output; !strings.Contains(output, "3 passed, 0 failed") {
		t.Error(output)
	}
	w.WriteFile("main.tf", strings.Replace(w.ReadFile("main.tf"), "notIn", "in", 1))
	if output := w.Run("test", "-no-color").Output; !strings.Contains(output, "0 passed, 3 failed") {
		t.Error(output)
	}
	if requests := tenant.Requests(); len(requests) > 0 {
		t.Errorf("the test made requests: %v", requests)
	}
}

const verdicts = `
locals {
  account = { type = "Microsoft.Storage/storageAccounts", location = "westeurope", properties = {} }
  rule    = { if = { value = "[utcNow()]", greater = "2026-01-01" }, then = { effect = "AuditIfNotExists", details = { type = "A.B/c" } } }
  verdicts = {
    lacking  = provider::azscope::evaluate_policy(azscope_policy_definition.tls, local.account, null).result
    built_in = provider::azscope::evaluate_policy(data.azscope_policy_definition.regions, local.account,
      { parameters = { listOfAllowedLocations = toset(["West Europe"]) } }).result
    strings  = provider::azscope::evaluate_policy("\uFEFF${jsonencode({ properties = { policyRule = local.rule } })}\r\n", jsonencode(local.account),
      jsonencode({ context = { time = "2026-02-01T00:00:00Z" } }), { related = [jsonencode({ name = "one" })] }).result
    failing  = provider::azscope::evaluate_policy({ policyRule = { if = { value = 1.5, less = "2" }, then = { effect = "audit" } } }, local.account)
    aliased  = provider::azscope::evaluate_policy(azscope_policy_definition.tls, local.account,
      { aliases = data.azscope_policy_aliases.storage.aliases }).reasons[1]
    decoded  = provider::azscope::evaluate_policy(azscope_policy_definition.tls, local.account,
      { aliases = jsondecode(data.azscope_policy_aliases.storage.aliases) }).denied
  }
}
data "azscope_policy_definition" "regions" { id = %q }
data "azscope_policy_aliases" "storage" { namespaces = ["Microsoft.Storage", " microsoft.storage/"] }
output "verdicts" { value = local.verdicts }
output "later" { value = provider::azscope::evaluate_policy({ policy_rule = azscope_policy_definition.tls.id }, local.account) }
`

func TestVerdictsAreKnownInThePlanThatCreatesTheDefinition(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	w := example(t, tenant, acctest.Options{})
	if err := tenant.LoadAliases([]byte(w.ReadFile("aliases.json"))); err != nil {
		t.Fatal(err)
	}
	w.WriteFile("verdicts.tf", fmt.Sprintf(verdicts, armsim.AllowedLocationsPolicy))
	w.Plan("-out=plan")

	var plan struct {
		Outputs map[string]struct{ After any } `json:"output_changes"`
	}
	var want any
	if err := json.Unmarshal([]byte(w.Run("show", "-json", "plan").Output), &plan); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(`{"lacking": "unknown", "built_in": "compliant", "strings": "compliant", "decoded": true,
		"failing": {"result": "error", "effect": "audit", "denied": true, "reasons": [{"place": "if", "field": "", "operator": "less",
			"found": 1.5, "expected": "2", "message": "The evaluation fails: less cannot compare a number with a string."}]},
		"aliased": {"place": "if.allOf[1]", "field": "Microsoft.Storage/storageAccounts/minimumTlsVersion", "operator": "notIn",
			"found": null, "expected": ["TLS1_2", "TLS1_3"], "message": "The condition holds."}}`), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, plan.Outputs["verdicts"].After); diff != "" || plan.Outputs["later"].After != nil {
		t.Errorf("an unknown rule gave %v, and the others (-want +got):\n%s", plan.Outputs["later"].After, diff)
	}
	reads := 0
	for _, request := range tenant.Requests() {
		reads += strings.Count(strings.ToLower(request.String()), "/providers/microsoft.storage")
	}
	if reads != 1 {
		t.Errorf("the data source and the plan's check read the namespace %d times", reads)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	t.Parallel()
	const secret = "hunter2"
	calls := map[string]string{
		`local.d, {}, { parameter = {} }`:                                     `Did you mean "parameters"?`,
		`local.d, {}, { parameters = { q = 1 } }`:                             `There is no parameter "q"`,
		`local.d, {}, { parameters = { p = "` + secret + `" } }`:              "has the type Array, but is given a string",
		`local.d, {}, { context = { resource_groups = {} } }`:                 `Did you mean "resource_group"?`,
		`local.d, {}, { context = { time = "noon" } }`:                        "must be a time",
		`local.d, {}, { related = {} }`:                                       "expected a list of resources",
		`local.d, {}, { related = [] }, { related = [] }`:                     "given twice",
		`local.d, {}, { aliases = { "A.B/c/d" = "properties.d" } }`:           "from resource type to alias to path",
		`local.d, "{\"a\":\n1,}"`:                                             "line 2, column 3",
		`local.d, []`:                                                         "expected an object or its JSON",
		`{ policyDefinitions = [] }, {}`:                                      "For a set",
		`{ if = { field = "a", equal = 1 }, then = { effect = "deny" } }, {}`: "if.equal",
	}
	config := `locals {
	  d = { parameters = { p = { type = "Array" } }, policyRule = { if = { field = "name", in = "[parameters('p')]" }, then = { effect = "deny" } } }
	}
	data "azscope_policy_aliases" "none" { namespaces = ["Microsoft.Absent"] }
	`
	w := acctest.NewWorkspace(t, acctest.Simulated(t, armsim.Instant()).Env(), acctest.Options{})
	w.Write(config)
	w.TryPlan().ExpectError("policy aliases of Microsoft.Absent", "InvalidResourceNamespace")

	for call := range calls {
		config += fmt.Sprintf("output \"o%d\" { value = provider::azscope::evaluate_policy(%s) }\n", len(config), call)
	}
	w.Write(config)
	result := w.TryPlan()
	for _, want := range calls {
		result.ExpectError(want)
	}
	if strings.Contains(result.Output, secret) {
		t.Errorf("a parameter's value is repeated:\n%s", result.Output)
	}
}

// BenchmarkThousandCalls is a whole plan, with the provider installed as a user's is.
func BenchmarkThousandCalls(b *testing.B) {
	w := example(b, acctest.Simulated(b, armsim.Instant()), acctest.Options{Installed: true})
	w.WriteFile("calls.tf", `
		output "denied" {
		  value = [for i in range(1000) : provider::azscope::evaluate_policy(azscope_policy_definition.tls, {
		    type = "Microsoft.Storage/storageAccounts", name = "account${i}", location = "westeurope", properties = { minimumTlsVersion = "TLS1_0" }
		  }).denied ? true : tobool("not denied")]
		}`)
	w.Init()
	var cpu time.Duration
	for b.Loop() {
		process := w.Plan().Process
		cpu += process.UserTime() + process.SystemTime()
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
}
