package archetypes_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const withoutLogs = `root = { exclude = ["Send-Logs"] }` + "\n"

func TestModuleDeploysEveryOverrideAndTakesItBack(t *testing.T) {
	t.Parallel()
	const (
		identity  = subscription + "/resourceGroups/ids/providers/Microsoft.ManagedIdentity/userAssignedIdentities/policy"
		principal = "1de40000-0000-4000-8000-000000000001"
		outputs   = `
output "provenance" { value = module.zone.provenance }
output "exemption" { value = lookup(module.zone.policy_exemption_ids, "contoso-zones/Guardrails/legacy", "") }`
		shared = twoGroups + `
  user_assigned_principal_ids = { "{{late:identity}}" = "` + principal + `" }
  late_values = { for name, value in {
    identity = "` + identity + `", scope = "` + subscription + `", expiry = "2099-01-01T00:00:00Z", help = "the wiki"
  } : name => "${value}${substr(azscope_management_group.source.id, 0, 0)}" }
  overrides = {
    "archetype:top" = { exclude = ["Send-Logs"] }
    "archetype:zone" = {
      identity               = { Guardrails = "{{late:identity}}" }
      effects                = { Guardrails = { ports = "Disabled" } }
      non_compliance_message = { Guardrails = "See {{late:help}}." }
      exemptions = { Guardrails = { legacy = {
        scope = "{{late:scope}}", exemption_category = "Waiver", expires_on = "{{late:expiry}}"
        policy_definition_reference_ids = ["owner"], description = "See {{late:help}}."
      } } }
    }
`
	)
	tenant, w := withModule(t, acctest.Options{})
	tenant.AddPrincipal(armsim.Principal{ID: principal})
	w.WriteFile("source.tf", `resource "azscope_management_group" "source" {}`)
	w.Write(moduleCall+outputs, shared+"}")
	w.Apply()
	equal(t, "assignments", count(tenant).Assignments, 1)
	expectRoleAssignments(t, tenant, w, "contoso-zones/Guardrails "+tagContributor+" contoso-zones")
	equal(t, "principal", managedRoleAssignments(tenant)[0].PrincipalID, principal)
	equal(t, "overrides", assignmentProperty(t, tenant, "contoso-zones", "Guardrails", "overrides"),
		`[{"kind":"policyEffect","value":"Disabled","selectors":[{"kind":"policyDefinitionReferenceId","in":["ports"]}]}]`)
	equal(t, "messages", assignmentProperty(t, tenant, "contoso-zones", "Guardrails", "nonComplianceMessages"), `[{"message":"See the wiki."}]`)
	exemption := strings.Trim(w.Output("exemption"), `"`)
	body, _ := tenant.Policy(exemption)
	for _, want := range []string{
		`"id":"` + subscription + "/providers/", `"exemptionCategory":"Waiver"`, `"expiresOn":"2099-01-01T00:00:00Z"`, `"policyDefinitionReferenceIds":["owner"]`,
		`"displayName":"legacy"`, `"description":"See the wiki."`, "contoso-zones/providers/Microsoft.Authorization/policyAssignments/Guardrails",
	} {
		if !strings.Contains(string(body), want) {
			t.Errorf("the exemption lacks %s: %s", want, body)
		}
	}
	provenance, err := policyjson.Parse(w.Output("provenance"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "who excluded it", provenance.Get("contoso/Send-Logs", "exclude").Text(), "overrides: archetype:top.exclude[0]")
	equal(t, "who set the effect", provenance.Get("contoso-zones/Guardrails", "effects", "ports").Text(), "overrides: archetype:zone.effects.Guardrails.ports")
	w.Plan().ExpectEmpty()

	w.Write(moduleCall+outputs, shared+`
    root = { exclude = { Send-Logs = false }, parameters = { Send-Logs = { logAnalytics = "" } } }
    zones = {
      identity               = { Guardrails = "SystemAssigned" }
      effects                = { Guardrails = false }
      non_compliance_message = { Guardrails = false }
      exemptions             = { Guardrails = { legacy = false } }
    }
  }`)
	w.Apply()
	expectRoleAssignments(t, tenant, w, "contoso-zones/Guardrails "+tagContributor+" contoso-zones",
		"contoso/Send-Logs "+monitoringContributor+" contoso", "contoso/Send-Logs "+logAnalyticsContributor+" contoso")
	equal(t, "overrides", assignmentProperty(t, tenant, "contoso-zones", "Guardrails", "overrides"), "[]")
	equal(t, "messages", assignmentProperty(t, tenant, "contoso-zones", "Guardrails", "nonComplianceMessages"), "[]")
	if _, found := tenant.Policy(exemption); found {
		t.Error("the exemption stayed")
	}
	w.Plan().ExpectEmpty()
}

func TestASubscriptionIsExemptWheneverItIsUnderTheAssignment(t *testing.T) {
	t.Parallel()
	const config = `
  hierarchy = { contoso = { archetypes = ["top"] }, GROUP = { parent = "contoso", archetypes = ["zone"] } }
  overrides = {
    ` + withoutLogs + `
    GROUP = { exemptions = { Guardrails = { legacy = { scope = "` + armsim.DefaultSubscription + `", exemption_category = "Mitigated" } } } }
  }
}
resource "azscope_management_group_subscription_association" "this" {
  management_group_id = module.zone.management_group_ids["GROUP"]
  subscription_id     = "` + subscription + `"`
	tenant, w := withModule(t, acctest.Options{})
	for _, step := range []struct {
		group, name string
		want        []string
	}{
		{"old", "legacy", []string{"exempt", "move"}},
		{"new", "legacy", []string{"exempt", "move", "remove"}},
		{"new", "Legacy", []string{"exempt", "remove"}},
	} {
		tenant.ResetLog()
		w.Write(moduleCall, strings.NewReplacer("GROUP", step.group, "legacy", step.name).Replace(config))
		w.Apply().AllowWarning("Moving")
		var got []string
		for _, write := range tenant.Writes() {
			switch isExemption := strings.Contains(write.Path, "/policyExemptions/"); {
			case isExemption && write.Method == http.MethodPut:
				got = append(got, "exempt")
			case isExemption:
				got = append(got, "remove")
			case strings.HasSuffix(write.Path, subscription):
				got = append(got, "move")
			}
		}
		equal(t, "writes for "+step.group+"/"+step.name, got, step.want)
	}
}

func TestARecreatedAssignmentGetsNewExemptions(t *testing.T) {
	s := newSite(t, armsim.Instant(), acctest.CLI{})
	const exempt = `overrides = { corp = { exemptions = { Guardrails = { legacy = { scope = "corp", exemption_category = "Waiver" } } } } }` + "\n"
	s.configure(governed("corp"), "corp", exempt)
	s.Apply()

	expectReplaced := func(change string) {
		s.tenant.ResetLog()
		s.Apply().ExpectWarning("This update deletes and creates")
		var got []string
		for _, write := range s.tenant.Writes() {
			if kind := path.Base(path.Dir(write.Path)); kind == "policyAssignments" || kind == "policyExemptions" {
				got = append(got, write.Method+" "+kind)
			}
		}
		equal(t, "writes for another "+change, got, []string{"DELETE policyAssignments", "PUT policyAssignments", "PUT policyExemptions", "DELETE policyExemptions"})
	}
	s.configure(governed("corp"), "corp", exempt+`deployed_names = { Guardrails = "Guardrails-v2" }`)
	expectReplaced("definition")
	s.editLibrary("policy_assignment_guardrails.yaml", "identity:", "location: uksouth\nidentity:")
	expectReplaced("location")
	s.Plan().ExpectEmpty()
}

// A root module that passes this output on would otherwise plan a change.
func TestProvenanceKeepsItsReleasedTypeUntilANewerKeyIsUsed(t *testing.T) {
	t.Parallel()
	_, w := withModule(t, acctest.Options{})
	w.Write(moduleCall+`output "provenance" { value = module.zone.provenance }`, `
  hierarchy = { contoso = { archetypes = ["top"] } }
  overrides = { root = { parameters = { Send-Logs = { logAnalytics = "" } } } }`)
	w.Apply()
	var state struct {
		Outputs map[string]struct{ Type json.RawMessage }
	}
	if err := json.Unmarshal([]byte(w.ReadFile("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	equal(t, "type", strings.Join(strings.Fields(string(state.Outputs["provenance"].Type)), ""),
		`["map",["object",{"enforcement":"string","file":"string","not_scopes":"string","parameters":["map","string"],"placed_by":"string"}]]`)
}

func TestTheGuidesFirstExample(t *testing.T) {
	t.Parallel()
	library, builtIns := acctest.Corpus(t, "alz-library"), acctest.Corpus(t, "built-in-policies")
	guide, err := os.ReadFile(acctest.Repository("scripts", "docs", "templates", "guides", "archetypes.md"))
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```terraform\n(.*?)```").FindStringSubmatch(string(guide))[1]
	tenant := acctest.Simulated(t, armsim.Instant())
	tenant.Place(regexp.MustCompile(`subscription += "(.*)"`).FindStringSubmatch(example)[1], "")
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{Installed: true, RemoteState: true})
	w.AddLandingZoneModule()
	if err := errors.Join(tenant.LoadBuiltIns(builtIns), os.Symlink(library, filepath.Join(w.Dir, "alz-library"))); err != nil {
		t.Fatal(err)
	}

	values := regexp.MustCompile(`(?s)policy_default_values = \{\n.*?\n  \}`).FindString(example)
	w.WriteFile("main.tf", strings.Replace(example, values, "", 1))
	w.Init()
	refused := w.TryPlan().ExpectError("Set these keys of policy_default_values")
	equal(t, "errors and planned changes", []int{len(refused.Errors), len(refused.Changes)}, []int{1, 0})
	keys := func(pattern, in string) (found []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(in, -1) {
			found = append(found, match[1])
		}
		return slices.Sorted(slices.Values(found))
	}
	equal(t, "keys to set", keys(`- (\S+)`, strings.ReplaceAll(refused.Errors[0].Detail, ",", "")), keys(`\n +(\w+) +=`, values))

	w.WriteFile("main.tf", example)
	w.Apply().AllowWarning(olderVersion)
	equal(t, "assignments", count(tenant).Assignments, 121)
	equal(t, "enforcement", assignmentProperty(t, tenant, "landingzones", "Deny-Subnet-Without-Nsg", "enforcementMode"), `"DoNotEnforce"`)
}
