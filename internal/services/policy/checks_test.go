package policy_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// check is one resource, and what a diagnostic about it must say. Nothing may be said if that is "".
type check struct {
	kind, want string
	// arguments add to, or replace, a valid resource's. A value in braces is a block.
	arguments map[string]string
}

type arguments = map[string]string

var validArguments = map[string]arguments{
	"definition":     {"display_name": `"D"`, "mode": `"All"`, "policy_rule": fmt.Sprintf("%q", plainRule)},
	"set_definition": {"display_name": `"S"`, "policy_definitions": `jsonencode([local.reference])`},
	"assignment":     {"scope": `"Platform"`, "policy_definition_id": `local.tag`, "parameters": `jsonencode(local.reference.parameters)`},
}

// planChecks plans all the resources at once, and compares each one's diagnostics with what it wants.
func (f fixture) planChecks(diagnostics func(acctest.Result) []acctest.Diagnostic, checks []check) acctest.Result {
	f.t.Helper()
	var config strings.Builder
	fmt.Fprintf(&config, "locals {\n tag = %q\n reference = { policyDefinitionId = local.tag, parameters = { tag = { value = \"a\" } } }\n}\n", platform+definitions+"tag")
	for i, c := range checks {
		all := arguments{"name": fmt.Sprintf(`"c%d"`, i)}
		maps.Copy(all, validArguments[c.kind])
		maps.Copy(all, c.arguments)
		fmt.Fprintf(&config, "resource \"azscope_policy_%s\" \"c%d\" {\n", c.kind, i)
		for name, value := range all {
			if !strings.HasPrefix(value, "{") {
				name += " ="
			}
			config.WriteString(name + " " + value + "\n")
		}
		config.WriteString("}\n")
	}
	f.WriteFile("main.tf", config.String())
	result := f.TryPlan()
	result.AllowWarning() // Each is judged below, or is beside the point of a test of errors.
	for i, c := range checks {
		address := fmt.Sprintf("azscope_policy_%s.c%d", c.kind, i)
		said := slices.DeleteFunc(diagnostics(result), func(d acctest.Diagnostic) bool { return d.Address != address })
		if (len(said) == 0) != (c.want == "") || !strings.Contains(fmt.Sprint(said), c.want) {
			f.t.Errorf("%s with %v: got %v, want %q", address, c.arguments, said, c.want)
		}
	}
	if f.t.Failed() {
		f.t.Log(result.Output)
	}
	return result
}

func errorsOf(result acctest.Result) []acctest.Diagnostic { return slices.Clone(result.Errors) }

func everyDiagnostic(result acctest.Result) []acctest.Diagnostic {
	return slices.Concat(result.Errors, result.Warnings)
}

func long(length int) string { return `"` + strings.Repeat("é", length) + `"` }

func TestInvalidArguments(t *testing.T) {
	start(t).planChecks(errorsOf, []check{
		{"definition", "line 2, column 1", arguments{"policy_rule": `"{\"if\": {},\n}"`}},
		{"definition", `the key "a" is repeated`, arguments{"metadata": `"{\"a\":1,\"a\":2}"`}},
		{"definition", "", arguments{"parameters": `""`, "metadata": `"null"`, "management_group_id": `""`}},
		{"set_definition", "one of `policy_definition_reference,policy_definitions` must be", arguments{"policy_definitions": `null`}},
		{"set_definition", "only one of", arguments{"policy_definition_reference": `{ policy_definition_id = "` + allowedLocations + `" }`}},
		{"set_definition", "reference 1: ", arguments{"policy_definitions": `"[{\"policyDefinitionId\":\"` + sets + `x\"}]"`}},
		{"assignment", "is the tenant", arguments{"scope": `"/"`}},
		{"assignment", "is not a version", arguments{"definition_version": `"latest"`}},
		{"assignment", "write 1.2.*", arguments{"definition_version": `"1.2.3"`}},
		{"assignment", "is not Default, DoNotEnforce or Enroll", arguments{"enforcement_mode": `"Off"`}},
		{"assignment", "disagree", arguments{"enforcement_mode": `"Enroll"`, "enforce": "true"}},
		{"assignment", "", arguments{"enforcement_mode": `"Enroll"`, "enforce": "false"}},
		{"assignment", "expects its value wrapped", arguments{"parameters": `"{\"tag\":\"a\"}"`}},
	})
}

func TestWhatAzureWouldRefuseFailsThePlan(t *testing.T) {
	f := start(t)
	declare := func(count int) string {
		return fmt.Sprintf(`jsonencode({ for i in range(%d) : "p${i}" => { type = "String" } })`, count)
	}
	f.planChecks(errorsOf, []check{
		{"definition", "", arguments{"name": long(64), "display_name": long(128), "description": long(512)}},
		{"definition", "name has 65 characters", arguments{"name": long(65)}},
		{"definition", "cannot hold", arguments{"name": `"a/b"`}},
		{"definition", "cannot end with", arguments{"name": `"a."`}},
		{"definition", "display name has 129", arguments{"display_name": long(129)}},
		{"definition", "description has 513", arguments{"description": long(513)}},
		{"definition", `value "a" has 1025`, arguments{"metadata": `jsonencode({ a = ` + long(1025) + ` })`}},
		{"definition", "21 parameters", arguments{"parameters": declare(21)}},
		{"definition", "does not use:\n  - p0", arguments{"parameters": declare(1)}},
		{"definition", `uses the parameter "x"`, arguments{"policy_rule": `jsonencode({ if = {}, then = { effect = "[parameters('x')]" } })`}},
		{"definition", `needs "if" and "then"`, arguments{"policy_rule": `jsonencode({ properties = {} })`}},
		{"definition", "bytes as a request", arguments{
			"metadata":    `jsonencode({ a = [format("%600000s", "")] })`,
			"policy_rule": `jsonencode({ if = format("%600000s", ""), then = {} })`,
		}},
		{"set_definition", "401 parameters", arguments{"parameters": declare(401)}},
		{"set_definition", "does not use:\n  - p0", arguments{"parameters": declare(1)}},
		{"set_definition", "at least one policy definition reference", arguments{"policy_definitions": `"[]"`}},
		{"set_definition", "1001 references", arguments{"policy_definitions": `jsonencode([for i in range(1001) : local.reference])`}},
		{"set_definition", "References 1 and 2 both have", arguments{
			"policy_definitions": `jsonencode([for id in ["a", "a"] : merge(local.reference, { policyDefinitionReferenceId = id })])`,
		}},
		{"assignment", "the limit is 24", arguments{"name": long(25)}},
		{"assignment", "", arguments{"name": long(25), "scope": `"` + subscription + `"`}},
		{"assignment", "401 excluded scopes", arguments{"not_scopes": `[for i in range(401) : "group-${i}"]`}},
		{"assignment", "needs a location", arguments{"identity": `{ type = "SystemAssigned" }`}},
		{"assignment", "exactly one ID", arguments{"location": `"uksouth"`,
			"identity": "{\ntype = \"UserAssigned\"\n" + `identity_ids = [for i in range(2) : "` + subscription + `/resourceGroups/rg${i}"]` + "\n}"}},
		{"assignment", `Override 1: "1.2.3" names a patch`, arguments{"overrides": `{ value = "1.2.3" }`}},
		{"definition", "not both", arguments{"management_group_id": `"Platform"`, "subscription_id": `"` + subscription + `"`}},
	})
	acctest.ExpectNoWrites(t, f.tenant)
}

func TestReferencedDefinitionsGiveWarnings(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.put(platform+sets+"s", `{"properties":{"displayName":"Set","parameters":{"how":{"type":"String","defaultValue":"Audit"}},"policyDefinitions":[
		{"policyDefinitionId":%q,"policyDefinitionReferenceId":"reference","parameters":{"tag":{"value":"a"},"effect":{"value":"[parameters('how')]"}}}]}}`,
		platform+definitions+"tag")
	f.tenant.Inject(armsim.Fault{Path: "/hidden", Status: http.StatusForbidden, Code: "AuthorizationFailed"})

	set, versioned := `"`+platform+sets+`s"`, `"`+armsim.VersionedPolicy+`"`
	values := func(text string) string {
		return `jsonencode({ for name, value in ` + text + ` : name => { value = value } })`
	}
	f.planChecks(everyDiagnostic, []check{
		{"assignment", "", nil},
		{"assignment", `no parameter "efect". Did you mean "effect"?`, arguments{"parameters": values(`{ TAG = "a", efect = "Audit" }`)}},
		{"assignment", `"tag" has no default`, arguments{"parameters": "null"}},
		{"assignment", `"effect" does not allow`, arguments{"parameters": values(`{ tag = "a", effect = "audit" }`)}},
		{"assignment", "changes resources, which needs an identity", arguments{"parameters": values(`{ tag = "a", effect = "Modify" }`)}},
		{"assignment", "", arguments{"parameters": values(`{ tag = "a", effect = "Modify" }`), "identity": `{ type = "SystemAssigned" }`, "location": `"uksouth"`}},
		{"assignment", "changes resources, which needs an identity", arguments{"policy_definition_id": set, "parameters": values(`{ how = "Modify" }`)}},
		{"assignment", "changes resources, which needs an identity", arguments{"overrides": `{ value = "Modify" }`}},
		{"assignment", "changes resources, which needs an identity", arguments{"policy_definition_id": set, "parameters": "null", "overrides": `{ value = "Modify" }`}},
		{"assignment", "", arguments{"policy_definition_id": set, "parameters": values(`{ how = "Modify" }`), "overrides": `{ value = "Audit" }`}},
		{"assignment", "changes resources, which needs an identity", arguments{"policy_definition_id": set, "parameters": values(`{ how = "Modify" }`),
			"overrides": "{\nvalue = \"Audit\"\nselectors {\nkind = \"resourceLocation\"\nin = [\"uksouth\"]\n}\n}"}},
		{"assignment", `reference ID "membr"`, arguments{"policy_definition_id": set, "parameters": "null",
			"non_compliance_message": "{\ncontent = \"No.\"\npolicy_definition_reference_id = \"membr\"\n}"}},
		{"assignment", "", arguments{"policy_definition_id": versioned, "definition_version": `"1.*.*"`, "parameters": values(`{ legacyProtocol = "a" }`)}},
		{"assignment", `no parameter "legacyProtocol"`, arguments{"policy_definition_id": versioned, "parameters": values(`{ legacyProtocol = "a" }`)}},
		{"assignment", "no such version as 3.*.*", arguments{"policy_definition_id": versioned, "definition_version": `"3.*.*"`}},
		{"assignment", "no built-in", arguments{"policy_definition_id": `"` + definitions + `mistyped"`}},
		{"assignment", "", arguments{"policy_definition_id": `"` + platform + definitions + `hidden"`}},
		{"assignment", "", arguments{"policy_definition_id": `"` + platform + definitions + `absent"`}},
		{"assignment", "", arguments{"policy_definition_id": `"` + platform + definitions + `absent"`}},
		{"definition", "may not accept", arguments{"name": `"v1.2"`}},
		{"set_definition", "", nil},
		{"set_definition", `Reference 2, ` + platform + definitions + `tag: The parameter "tag" has no default`, arguments{
			"policy_definitions": `jsonencode([local.reference, { policyDefinitionId = local.tag }])`,
		}},
		{"set_definition", `"effect" does not allow`, arguments{
			"parameters":         `jsonencode({ how = { type = "String", defaultValue = "Deny" } })`,
			"policy_definitions": `jsonencode([{ policyDefinitionId = local.tag, parameters = ` + `jsondecode(` + values(`{ tag = "a", effect = "[parameters('how')]" }`) + `) }])`,
		}},
	})
	f.expectNoRepeatedRead()
}

func TestChecksJudgeOnlyWhatThePlanWrites(t *testing.T) {
	f := start(t)
	f.Write(definitionOf("d", "# parameters") + `
resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = "` + subscription + `"
  policy_definition_id = azscope_policy_definition.d.id
  # arguments
}`)
	f.Apply()

	// The assignment is checked against the parameter that its definition is about to gain.
	f.edit(`\"x\"`, `\"[parameters('p')]\"`, "# parameters", `parameters = jsonencode({ p = { type = "String", defaultValue = "" } })`,
		"# arguments", `parameters = jsonencode({ p = { value = "a" } })`)
	f.Apply().ExpectChanges(all("update", definitionAddress, assignmentAddress)).ExpectNoWarning()

	// An object that is past a limit already, as an adopted one may be, is left in peace.
	tooLong := strings.Repeat("x", 129)
	f.WriteFile("terraform.tfstate", replaced(t, f.ReadFile("terraform.tfstate"), `"Definition"`, `"`+tooLong+`"`))
	f.edit(`"Definition"`, `"`+tooLong+`"`)
	f.tenant.ResetLog()
	f.Plan("-refresh=false").ExpectEmpty()
	if reads := f.tenant.Reads(); len(reads) > 0 {
		t.Errorf("a plan with no change read %v", reads)
	}
}
