package policy_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const waiver = `exemption_category = "Waiver"`

func exemptionOf(name, scope, assignment string, more ...string) string {
	return attached("azscope_policy_exemption", name, scope, assignment, append(more, waiver)...)
}

func TestAnExemptionComparesByMeaningAndLosesWhatIsRemoved(t *testing.T) {
	f := startAssigned(t, armsim.Hostile())
	const address, id = "azscope_policy_exemption.e", appsGroup + exemptions + "e"
	f.Write(exemptionOf("e", appsGroup, ofBaseline, `expires_on = "2099-01-01T01:00:00.0+01:00"`, `policy_definition_reference_ids = ["TLS", "locations"]`,
		`metadata = jsonencode({ createdBy = "Sam", ticket = 1 })`, `assignment_scope_validation = "Default"`,
		"resource_selectors {\n name = \"eu\"\n selectors {\n kind = \"resourceLocation\"\n not_in = [\"eastus\"]\n}\n}"))
	f.Apply().ExpectNoWarning()
	f.expectStored(id, `"expiresOn":"2099-01-01T00:00:00Z"`, `["tls","locations"]`, `"createdBy":"Sam"`, `"notIn":["eastus"]`)

	f.edit("2099-01-01T01:00:00.0+01:00", "2098-12-31t19:00:00-05:00 ", `["TLS", "locations"]`, `["Locations", "tls"]`, "Waiver", "waiver",
		appsGroup, strings.ToUpper(appsGroup)+"/", ofBaseline, strings.ToLower(ofBaseline), `assignment_scope_validation = "Default"`, "")
	f.Plan().ExpectEmpty().ExpectNoWarning()

	f.edit(`metadata = jsonencode({ createdBy = "Sam", ticket = 1 })`, "")
	f.Apply().ExpectChanges(all("update", address))
	if stored := f.stored(id).Get("properties"); stored.Has("metadata") || !stored.Has("resourceSelectors") {
		t.Errorf("it has %s", stored)
	}
}

func TestANewAssignmentReplacesAnExemptionAtEveryLevel(t *testing.T) {
	f := startAssigned(t, awkward())
	config, addresses := exemptionOf("own", platform, ofBaseline), []string{"azscope_policy_exemption.own"}
	for level, scope := range levels {
		typeName := "azurerm_" + level + "_policy_exemption"
		config, addresses = config+attached(typeName, "e", scope, ofBaseline, waiver), append(addresses, typeName+".e")
	}
	f.Write(acctest.WithProviderLine(config))
	f.Apply()
	f.edit(ofBaseline, ofTLS)
	f.Apply().ExpectChanges(all("replace", addresses...)).ExpectNoWarning()
	for _, scope := range levels {
		f.expectStored(scope+exemptions+"e", ofTLS)
	}
}

func TestThePlanWarnsOfAnExemptionThatExemptsNothingOrEverything(t *testing.T) {
	f := startAssigned(t, armsim.Instant())
	f.Write(exemptionOf("typo", subscription, ofBaseline, `policy_definition_reference_ids = ["location"]`) +
		exemptionOf("plain", subscription, ofTLS, `policy_definition_reference_ids = ["tls"]`) +
		exemptionOf("empty", subscription, ofBaseline, `policy_definition_reference_ids = []`) +
		exemptionOf("expired", subscription, ofBaseline, `expires_on = "2020-01-01T00:00:00Z"`) +
		exemptionOf("orphan", subscription, ofTLS))
	f.TryApply().ExpectWarning("/typo", `no reference ID "location"`, `Did you mean "locations"?`).ExpectError("/typo", `"locations", "tls"`).
		ExpectWarning("/plain", "single policy definition").ExpectWarning("/empty", "cover the whole assignment").
		ExpectWarning("/expired", "expired at 2020-01-01T00:00:00Z").ExpectNoWarning("/orphan")

	f.tenant.RemovePolicy(ofTLS)
	f.Write(exemptionOf("empty", subscription, ofBaseline, `policy_definition_reference_ids = []`) +
		exemptionOf("expired", subscription, ofBaseline, `expires_on = "2020-01-01T00:00:00Z"`) + exemptionOf("orphan", subscription, ofTLS))
	f.Plan().ExpectEmpty().ExpectWarning("/orphan", "does not exist", ofTLS).ExpectWarning("/expired", "has passed").ExpectNoWarning("/empty")
}

func TestAListThatTurnsOutEmptyDoesNotWidenAnExemptionInSilence(t *testing.T) {
	f := startAssigned(t, armsim.Instant())
	// Its dependants are planned once the provider has started to apply.
	config := exemptionOf("first", subscription, ofTLS) + `
resource "terraform_data" "late" {
  input      = { ids = ["tls"], regions = ["westeurope"] }
  depends_on = [azscope_policy_exemption.first]
}
` + exemptionOf("ids", subscription, ofBaseline, "policy_definition_reference_ids = terraform_data.late.output.ids") +
		exemptionOf("regions", subscription, ofBaseline, "resource_selectors {\n selectors {\n kind = \"resourceLocation\"\n in = terraform_data.late.output.regions\n}\n}")
	f.Write(config)
	f.Apply().ExpectNoWarning()

	f.Write(config + exemptionOf("new", subscription, ofBaseline, "policy_definition_reference_ids = terraform_data.late.output.ids"))
	f.edit(`["tls"]`, "[]", `["westeurope"]`, "[]", `name = "first"`, "name = \"first\"\n description = \"Changed\"")
	f.TryApply().ExpectWarning("/ids", "cover the whole assignment").ExpectWarning("/new", "cover the whole assignment").ExpectError("/regions", "has no value")
	f.expectStored(subscription+exemptions+"regions", "westeurope")
}

// controls is a set with the given references, and its assignment.
func controls(references ...string) string {
	var blocks strings.Builder
	for _, id := range references {
		fmt.Fprintf(&blocks, "policy_definition_reference {\n policy_definition_id = %q\n reference_id = %q\n}\n", armsim.VersionedPolicy, id)
	}
	return fmt.Sprintf(`
resource "azscope_policy_set_definition" "controls" {
  name                = "controls"
  display_name        = "Controls"
  management_group_id = "Platform"
  %s
}
resource "azscope_policy_assignment" "controls" {
  name                 = "controls"
  scope                = "Platform"
  policy_definition_id = azscope_policy_set_definition.controls.id
}
`, &blocks)
}

const ofControls = platform + assignments + "controls"

func TestWhatTheSamePlanCreatesOrAddsDrawsNoWarning(t *testing.T) {
	f := startAssigned(t, awkward())
	three := func(reference string) string {
		ids := fmt.Sprintf("policy_definition_reference_ids = [%q]", reference)
		return exemptionOf("reference", subscription, "azscope_policy_assignment.controls.id", ids) +
			exemptionOf("depends", subscription, ofControls, ids, "depends_on = [azscope_policy_assignment.controls]") + exemptionOf("literal", subscription, ofControls, ids)
	}
	f.Write(controls("a") + three("a"))
	f.Apply().ExpectNoWarning()
	f.Write(controls("a", "b") + three("b"))
	f.Apply().ExpectNoWarning()
	f.expectStored(subscription+exemptions+"literal", `["b"]`)
}

func TestAnExemptionThatRunsJustBeforeItsSetGainsTheReferenceIsRetried(t *testing.T) {
	f := startAssigned(t, awkward())
	literal := func(reference string) string {
		return exemptionOf("literal", subscription, ofControls, fmt.Sprintf("policy_definition_reference_ids = [%q]", reference))
	}
	f.Write(controls("a") + literal("a"))
	f.Apply()

	refused := make(chan struct{})
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: exemptions + "literal", Times: 1, After: func(armsim.Request) { close(refused) }})
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/policySetDefinitions/controls", Before: func(armsim.Request) {
		<-refused
		time.Sleep(300 * time.Millisecond)
	}})
	f.Write(controls("a", "b") + literal("b"))
	f.Apply()
	f.expectStored(subscription+exemptions+"literal", `["b"]`)
}

func TestNotAtOrUnderIsRetriedOnlyWhereTheScopeIsUnderTheAssignment(t *testing.T) {
	f := startAssigned(t, armsim.Behaviour{HierarchyCacheTime: time.Hour})
	moving, staying := armsim.SubscriptionGUID(1), armsim.SubscriptionGUID(2)
	f.tenant.Place(staying, "")
	f.tenant.Inject(armsim.Fault{
		Method: http.MethodPut, Path: exemptions + "moved", Times: 3,
		Status: http.StatusBadRequest, Code: "InvalidCreatePolicyExemptionRequest", Message: "The scope is not at or under the assignment's.",
	})
	f.Write(fmt.Sprintf("resource \"azscope_management_group_subscription_association\" \"this\" {\n subscription_id = %q\n management_group_id = \"Platform\"\n}\n", moving) +
		exemptionOf("moved", moving, ofTLS, "depends_on = [azscope_management_group_subscription_association.this]") +
		exemptionOf("outside", staying, ofTLS) + exemptionOf("early", staying, ofTLS, `assignment_scope_validation = "DoNotValidate"`))
	f.TryApply().AllowWarning("Moving from").ExpectError("/outside", "not above", "DoNotValidate")
	f.stored(armsim.SubscriptionID(moving) + exemptions + "moved")
	f.stored(armsim.SubscriptionID(staying) + exemptions + "early")
	if tries := slices.DeleteFunc(f.tenant.Writes(), func(r armsim.Request) bool { return !strings.HasSuffix(r.Path, "/outside") }); len(tries) != 1 {
		t.Errorf("the exemption outside the assignment's scope was tried %d times", len(tries))
	}
}

func TestManyExemptionsShareTheirReads(t *testing.T) {
	f := startAssigned(t, awkward())
	f.Write(`
resource "azscope_policy_exemption" "many" {
  count                           = 40
  name                            = "e"
  scope                           = "%s${count.index}"
  policy_assignment_id            = %q
  policy_definition_reference_ids = ["tls"]
  %s
}`, appsGroup, ofBaseline, waiver)
	f.Apply()
	f.tenant.ResetLog()
	f.Plan().ExpectEmpty().ExpectNoWarning()
	// Ten single reads, the listing, the assignment and its set.
	if reads := f.tenant.Reads(); len(reads) > 13 {
		t.Errorf("the plan made %d reads: %v", len(reads), reads)
	}
}

func TestBadExemptionsAreRefusedAtPlanTime(t *testing.T) {
	f := startAssigned(t, armsim.Instant())
	f.Write(exemptionOf("date", subscription, ofTLS, `expires_on = "2099-01-01"`) + exemptionOf("target", subscription, armsim.BaselineSet) +
		exemptionOf(strings.Repeat("n", 65), subscription, ofTLS) + exemptionOf("tenant", "/", ofTLS) +
		exemptionOf("zero", subscription, ofTLS, `expires_on = "0001-01-01T00:00:00Z"`) + exemptionOf("far", subscription, ofTLS, `expires_on = "9999-12-31T23:59:59-05:00"`) +
		attached("azscope_policy_exemption", "category", subscription, ofTLS, `exemption_category = "Waived"`))
	f.TryPlan().ExpectError("a date, a time and a zone").ExpectError("not the ID of a policy assignment").ExpectError("65 characters").
		ExpectError("is the tenant").ExpectError("neither Waiver nor Mitigated").ExpectError("the year 1,").ExpectError("the year 10000")

	f.Write(exemptionOf("e", subscription, ofTLS, `resource_selectors {
		selectors { kind = "resourceWithoutLocation" }
		selectors {
			kind = "resourceLocation"
			in   = range(51)
		}
	}`))
	f.TryPlan().ExpectError("both resourceLocation and").ExpectError("51 values")
}

func TestAnExemptionNeedsARightAtItsAssignment(t *testing.T) {
	f := startAssigned(t, armsim.Instant())
	caller := f.tenant.AddCaller(armsim.Caller{})
	f.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: subscription, RoleID: armsim.OwnerRole, PrincipalID: caller.ObjectID})
	f.Env = f.tenant.EnvFor(caller)
	f.Write(exemptionOf("e", subscription, ofTLS))
	f.TryApply().ExpectError("exempt/action at the assignment's").ExpectNoWarning()
}
