package policy_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const setAddress = "azscope_policy_set_definition.s"

func TestFoundingCase(t *testing.T) {
	t.Parallel()
	config, err := os.ReadFile("testdata/founding.tf")
	if err != nil {
		t.Fatal(err)
	}
	for _, cli := range acctest.CLIs {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, armsim.Hostile(), acctest.Options{CLI: cli})
			f.WriteFile("main.tf", string(config))
			f.Apply().ExpectNoWarning("polic")

			for _, name := range []string{"tags", "regions"} {
				f.tamper(armsim.GroupID(armsim.TenantID)+sets+name, `"createdBy":"`+armsim.CallerID+`","createdOn"`,
					`"assignedBy":"Portal","parameterScopes":{},"createdOn"`)
			}
			f.tenant.ResetLog()
			f.Apply().ExpectEmpty()
			acctest.ExpectNoWrites(t, f.tenant)
			f.ExpectAttributes("azscope_policy_set_definition.tags", map[string]string{
				"metadata": "{ \"category\": \"Tags\" }\n", "created_by": armsim.CallerID, "updated_by": armsim.OtherCallerID,
			})
		})
	}
}

func setOf(references ...string) string {
	return fmt.Sprintf(`
resource "azscope_policy_set_definition" "s" {
  name         = "s"
  display_name = "Set"
  %s
}
`, strings.Join(references, "\n"))
}

func tagReference(tag string, more ...string) string {
	return fmt.Sprintf(`policy_definition_reference {
    policy_definition_id = %q
    parameter_values     = jsonencode({ tag = { value = %s } })
    %s
  }`, platform+definitions+"tag", tag, strings.Join(more, "\n"))
}

func (f fixture) storedReferences(key string) []string {
	f.t.Helper()
	return strings.Fields(column(f.stored(subscription+sets+"s").Get("properties", "policyDefinitions"), key))
}

func TestReferenceIDsAndVersionsFollowTheirReference(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.Write(setOf(tagReference(`"a"`), tagReference(`"b"`, `version = "1.0.*"`), tagReference(`"c"`, `reference_id = "named"`)))
	f.Apply()
	ids := f.storedReferences("policyDefinitionReferenceId")

	// One is inserted whose definition does not exist yet, two swap places, and one loses its explicit ID.
	f.Write(setOf(`policy_definition_reference { policy_definition_id = azscope_policy_definition.new.id }`,
		tagReference(`"b"`), tagReference(`"a"`), tagReference(`"c"`)) + definitionOf("new", ""))
	after, _ := f.plannedValues(setAddress)
	blocks := after.Get("policy_definition_reference")
	if got, want := column(blocks, "reference_id")+" / "+column(blocks, "version"), fmt.Sprintf("? %s %s named / ? 1.0.* 1.*.* 1.*.*", ids[1], ids[0]); got != want {
		t.Errorf("planned %s, want %s", got, want)
	}
	f.Apply("saved")
	ids = []string{f.storedReferences("policyDefinitionReferenceId")[0], ids[1], ids[0], "named"}

	// The first is removed, and another's argument is not known until apply.
	f.Write(setOf(tagReference(`"b"`), tagReference(`terraform_data.late.id`), tagReference(`"c"`)) + definitionOf("new", "") + `resource "terraform_data" "late" {}`)
	f.Apply()
	if got, want := fmt.Sprint(f.storedReferences("policyDefinitionReferenceId"), f.storedReferences("definitionVersion")), fmt.Sprint(ids[1:], " [1.0.* 1.*.* 1.*.*]"); got != want {
		t.Errorf("Azure holds %s, want %s", got, want)
	}
	f.Plan().ExpectEmpty()
}

func TestReferencesAsBlocksOrJSON(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	const groups = `policy_definition_group { name = "x" }
	policy_definition_group {
	  name     = "y"
	  category = "Why"
	}`
	blocks := setOf(groups, tagReference(`"a"`, `policy_group_names = ["x", "y"]`), tagReference(`"b"`))
	f.Write(blocks)
	f.Apply()
	ids := fmt.Sprint(f.storedReferences("policyDefinitionReferenceId"))
	stored := f.stored(subscription+sets+"s").Get("properties", "policyDefinitionGroups")
	f.tamper(subscription+sets+"s", stored.String(), policyjson.NewArray(stored.Items()[1], stored.Items()[0]).String())

	f.Write(setOf(groups, `policy_definitions = jsonencode([
	  { policyDefinitionId = %[1]q, parameters = { tag = { value = "a" } }, groupNames = ["y", "x"], comment = "first" },
	  { policyDefinitionId = %[1]q, parameters = { tag = { value = "b" } }, groupNames = [] },
	])`), strings.ToLower(platform+definitions+"tag"))
	f.Plan().ExpectEmpty()

	f.edit(`value = "b"`, `value = "c"`)
	f.Apply().ExpectChanges(all("update", setAddress))
	if sent := f.tenant.Writes()[len(f.tenant.Writes())-1].Body; strings.Contains(sent, "comment") {
		t.Errorf("the comment was sent: %s", sent)
	}
	if got := fmt.Sprint(f.storedReferences("policyDefinitionReferenceId")); got != ids {
		t.Errorf("the IDs went from %s to %s", ids, got)
	}

	f.tamper(subscription+sets+"s", `"value":"c"`, `"value":"b"`)
	f.Plan().ExpectChanges(all("update", setAddress))
	f.Write(replaced(t, blocks, `["x", "y"]`, `toset(["y", "x"])`))
	f.Plan().ExpectEmpty()
	f.Write(replaced(t, blocks, `["x", "y"]`, `["y", "x", "y"]`))
	f.Plan().ExpectEmpty()

	f.edit(`category = "Why"`, ``)
	f.tenant.Inject(armsim.Fault{Method: "PUT", Times: 1, Status: 400, Code: "Refused"})
	f.TryApply().ExpectError("Refused")
	f.Plan("-refresh=false").ExpectChanges(all("update", setAddress))
}

func TestAnEditToReferencesAloneObeysNewTimeouts(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.Write(setOf(tagReference(`"a"`), tagReference(`"b"`)))
	f.Apply()
	f.Write(setOf(tagReference(`"a"`), tagReference(`"c"`), `timeouts { update = "1ns" }`))
	f.TryApply().ExpectError("Cannot update policy set definition", "timed out")
}
