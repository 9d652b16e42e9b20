package policy_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const definitionAddress = "azscope_policy_definition.d"

func definitionOf(name, more string) string {
	return fmt.Sprintf(`
resource "azscope_policy_definition" %[1]q {
  name         = %[1]q
  display_name = "Definition"
  mode         = "All"
  policy_rule  = %[2]q
  %[3]s
}
`, name, plainRule, more)
}

func TestDefinitionShowsEveryRealChangeAndNoOther(t *testing.T) {
	f := start(t)
	const id = platform + definitions + "d"
	f.Write(`
resource "azscope_policy_definition" "d" {
  name                = "d"
  management_group_id = "Platform"
  display_name        = "Definition"
  description         = "First"
  mode                = "Indexed"
  metadata            = jsonencode({ category = "Tags", version = "1" })
  parameters          = jsonencode({ size = { type = "Integer", metadata = { portalReview = true } } })
  policy_rule         = <<-JSON
    {"if": {"value": "[parameters('size')]", "in": [9007199254740993, null, "West Europe", "e\u0301\ud83d\ude00"]},
     "then": {"effect": "audit", "details": {"roleDefinitionIds": ["/roles/A"]}}}
  JSON
}`)
	f.Apply().ExpectNoWarning()
	f.expectStored(id, "[9007199254740993,null,\"West Europe\",\"e\u0301😀\"]", `"portalReview":true`)
	f.ExpectAttributes(definitionAddress, map[string]string{"id": id, "role_definition_ids": `["/roles/A"]`, "policy_type": "Custom", "updated_by": ""})

	f.edit(`"Platform"`, `"`+strings.ToLower(platform)+`/"`, `"Indexed"`, `"indexed"`, `"Integer"`, `"integer"`, `= "d"`, `= "D"`,
		`{"if": {`, "${\"\\uFEFF\"}{\n\"if\":{", `category = "Tags"`, `category = "Tags", createdBy = "me"`)
	f.Plan().ExpectEmpty().ExpectNoWarning()

	for _, drift := range [][]string{{`9007199254740993`, `9007199254740992`}, {`"portalReview":true`, `"portalReview":false`}} {
		f.tamper(id, drift...)
		f.Apply().ExpectChanges(all("update", definitionAddress)).ExpectWarning("Metadata that Azure owns", "createdBy")
		f.expectStored(id, drift[0])
	}

	f.edit(`, version = "1"`, ``, `description         = "First"`, ``, `["/roles/A"]`, `[]`, `, createdBy = "me"`, ``)
	f.Apply().ExpectChanges(all("update", definitionAddress))
	f.ExpectAttributes(definitionAddress, map[string]string{
		"metadata": `{"category":"Tags"}`, "description": "", "role_definition_ids": `[]`, "updated_by": armsim.CallerID,
	})
	for _, write := range f.tenant.Writes() {
		if strings.Contains(write.Body, "createdBy") {
			t.Errorf("Azure's own metadata was sent: %s", write.Body)
		}
	}

	f.edit(`metadata            =`, `# `)
	f.Apply().ExpectChanges(all("update", definitionAddress))
	if metadata := f.stored(id).Get("properties", "metadata"); metadata.Has("category") {
		t.Errorf("the metadata is still %s", metadata)
	}
	f.Apply("-destroy")
	f.expectGone(id)
}

func TestMetadataThatOthersWrite(t *testing.T) {
	f := start(t)
	const metadata = `metadata = jsonencode({ category = "Mine" })`
	f.Write(definitionOf("ignoring", metadata+"\nlifecycle { ignore_changes = [metadata] }") +
		definitionOf("silent", metadata) +
		definitionOf("claiming", `metadata = jsonencode({ assignedBy = "Mine" })`) +
		definitionOf("deleted", ""))
	f.Apply()
	f.tamper(subscription+definitions+"ignoring", `"Mine"`, `"Theirs"`)
	f.tamper(subscription+definitions+"silent", `"category"`, `"assignedBy":"Theirs","category"`)
	f.tamper(subscription+definitions+"claiming", `"Mine"`, `"Theirs"`)
	f.call(http.MethodDelete, subscription+definitions+"deleted", "")
	f.LeaveLagWindows()
	f.Apply().ExpectChanges(map[string]string{"azscope_policy_definition.claiming": "update", "azscope_policy_definition.deleted": "create"})
	f.expectStored(subscription+definitions+"claiming", `"assignedBy":"Mine"`)

	f.edit(`"Definition"`, `"Renamed"`)
	f.Apply()
	f.expectStored(subscription+definitions+"ignoring", `"Renamed"`, `"category":"Theirs"`)
	f.expectStored(subscription+definitions+"silent", `"Renamed"`, `"assignedBy":"Theirs"`)
}

func TestAParameterIsRenamedByWayOfANewName(t *testing.T) {
	f := start(t)
	f.Write(`
resource "azscope_policy_definition" "d" {
  name                = "d-v1"
  management_group_id = "Platform"
  display_name        = "Definition"
  mode                = "All"
  parameters          = jsonencode({ old = { type = "String", defaultValue = "x" } })
  policy_rule         = jsonencode({ if = { field = "[parameters('old')]", exists = true }, then = { effect = "audit" } })
  # lifecycle
}
resource "azscope_policy_set_definition" "s" {
  name         = "s"
  display_name = "Set"
  policy_definition_reference {
    policy_definition_id = azscope_policy_definition.d.id
    reference_id         = "reference"
  }
}
resource "azscope_policy_assignment" "a" {
  name                 = "a-v1"
  scope                = "%s/resourceGroups/rg"
  policy_definition_id = azscope_policy_definition.d.id
  # lifecycle
}`, subscription)
	f.Apply()
	const setID, assignmentID = subscription + sets + "s", subscription + "/resourceGroups/rg" + assignments + "a-v1"
	replacement := map[string]string{definitionAddress: "replace", setAddress: "update", assignmentAddress: "replace"}

	f.edit("old", "new")
	f.Plan().ExpectChanges(replacement).
		ExpectWarning("Replacing policy definition", `"old" is removed or renamed`, setID, assignmentID, "new name", "create_before_destroy").
		ExpectWarning("Replacing policy assignment", "not known until apply", "Enforcement lapses", "identity changes", "create_before_destroy")

	f.edit("-v1", "-v2", "# lifecycle", "lifecycle { create_before_destroy = true }")
	f.tenant.ResetLog()
	f.Apply().AllowWarning("Replacing policy assignment").ExpectChanges(replacement).ExpectNoWarning("Replacing policy definition").ExpectNoWarning("give it a new name")
	var writes []string
	for _, write := range f.tenant.Writes() {
		writes = append(writes, write.Method+" "+path.Base(write.Path))
	}
	// The set's update may come anywhere between the definition's create and its delete.
	if got := strings.Replace(strings.Join(writes, ", "), "PUT s, ", "", 1); got != "PUT d-v2, PUT a-v2, DELETE a-v1, DELETE d-v1" {
		t.Errorf("the writes were %s, so enforcement lapsed or Azure refused one", writes)
	}
	f.expectStored(setID, "d-v2")
	f.expectGone(platform+definitions+"d-v1", assignmentID)
	f.Plan().ExpectEmpty()

	f.put(subscription+assignments+"theirs", `{"properties":{"policyDefinitionId":%q}}`, strings.ToLower(setID))
	f.edit(`display_name = "Set"`, `display_name = "Set"
  parameters = jsonencode({ needed = { type = "String" } })`, `reference_id `, `parameter_values = jsonencode({ new = { value = "[parameters('needed')]" } })
  reference_id `)
	f.TryApply().ExpectChanges(all("replace", setAddress)).
		ExpectWarning(`"needed" has no default`, subscription+assignments+"theirs").
		ExpectError("Cannot delete policy set definition", "while these refer to it:\n  - "+subscription+assignments+"theirs")
}

func TestAReferenceAndItsDefinitionLeaveInOneApply(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.Write(definitionOf("d", "lifecycle { create_before_destroy = true }") +
		setOf(tagReference(`"a"`), "policy_definition_reference { policy_definition_id = azscope_policy_definition.d.id }"))
	f.Apply()
	f.Write(setOf(tagReference(`"a"`)))
	f.Apply()
	f.expectGone(subscription + definitions + "d")
}

func TestAnExistingObjectKeepsItsOwnSubscription(t *testing.T) {
	f := start(t)
	const other = "0000000b-0000-4000-8000-00000000000b"
	f.tenant.Place(other, "Platform")
	f.Write(definitionOf("d", ""))
	f.Apply()

	f.Env["ARM_SUBSCRIPTION_ID"] = other
	f.edit(`"Definition"`, `"Edited"`)
	f.Apply().ExpectChanges(all("update", definitionAddress)).ExpectNoWarning()
	f.expectStored(subscription+definitions+"d", "Edited")

	f.edit(`= "d"`, `= "v1.2"`)
	f.Plan().ExpectWarning("moves it to another subscription", armsim.DefaultSubscription, other).ExpectWarning("may not accept")

	delete(f.Env, "ARM_SUBSCRIPTION_ID")
	f.edit(`= "v1.2"`, `= "d"`)
	f.TryApply("-replace="+definitionAddress).ExpectError("No management group or subscription is given", "ARM_SUBSCRIPTION_ID")
	f.expectStored(subscription+definitions+"d", "Edited")
}
