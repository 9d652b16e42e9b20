package policy_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const assignmentAddress = "azscope_policy_assignment.a"

func TestEverythingOnAnAssignmentCanBeUndone(t *testing.T) {
	f := start(t)
	const id = platform + assignments + "a"
	f.put(platform+definitions+"plain", `{"properties":{"displayName":"Plain","parameters":{"p":{"type":"String","defaultValue":"x"}},
		"policyRule":{"if":{"field":"[parameters('p')]","exists":true},"then":{"effect":"audit"}}}}`)
	f.put(platform+sets+"s", `{"properties":{"displayName":"Set","parameters":{"p":{"type":"String","defaultValue":"x"}},"policyDefinitions":[
		{"policyDefinitionId":%q,"policyDefinitionReferenceId":"reference","parameters":{"p":{"value":"[parameters('p')]"}}}]}}`, platform+definitions+"plain")
	const bare = `
resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = "` + platform + `"
  policy_definition_id = "` + platform + sets + `s"
  %s
}`
	f.Write(bare, `
  display_name       = "Assignment"
  description        = "First"
  definition_version = "1.0.*"
  enforce            = false
  location           = "West Europe"
  metadata           = jsonencode({ team = "platform" })
  parameters         = jsonencode({ p = { value = "y" } })
  not_scopes         = ["`+subscription+`/resourceGroups/one", "`+subscription+`/resourceGroups/two"]
  identity { type = "SystemAssigned" }
  non_compliance_message {
    content                        = "No."
    policy_definition_reference_id = "reference"
  }
  overrides {
    value = "Disabled"
    selectors { in = ["reference"] }
  }
  resource_selectors {
    name = "europe"
    selectors {
      kind   = "resourceLocation"
      not_in = ["eastus"]
    }
  }`)
	f.Apply().ExpectNoWarning()
	principal := f.stored(id).Get("identity", "principalId").Text()
	settings := []string{"Assignment", "First", "1.0.*", "DoNotEnforce", `"team"`, `"y"`, "/one", "SystemAssigned", "No.", "Disabled", "eastus"}
	f.expectStored(id, append(settings, `"kind":"policyDefinitionReferenceId"`)...)

	f.edit("West Europe", "westeurope", "/one", "/TWO", "/two", "/one", "policySetDefinitions", "policysetdefinitions")
	f.Plan().ExpectEmpty()

	f.edit("First", "Second")
	if after, _ := f.plannedValues(assignmentAddress); principal == "" || column(after.Get("identity"), "principal_id") != principal {
		t.Errorf("an edit planned the identity %s, want the principal %s", after.Get("identity"), principal)
	}

	f.Write(bare, "")
	f.Apply().ExpectChanges(all("update", assignmentAddress))
	for _, setting := range settings {
		if stored := f.stored(id).String(); strings.Contains(stored, setting+`"`) || strings.Contains(stored, setting+`:`) {
			t.Errorf("%s was not undone: %s", setting, stored)
		}
	}
	f.expectStored(id, `"location":"westeurope"`, `"definitionVersion":"1.*.*"`)
	f.Plan().ExpectEmpty()

	f.Write(bare, `identity { type = "SystemAssigned" }`)
	if _, unknown := f.plannedValues(assignmentAddress); !strings.Contains(unknown.Get("identity").String(), `"principal_id":true`) {
		t.Errorf("a new identity's principal is not unknown: %s", unknown)
	}

	f.Write(bare, `location = "uksouth"
  identity {
    type         = "UserAssigned"
    identity_ids = ["`+subscription+`/resourcegroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/mine"]
  }`)
	f.Apply().ExpectChanges(all("replace", assignmentAddress)).ExpectWarning("Its location changes")
	f.expectStored(id, "userAssignedIdentities/mine")
	f.edit("/mine", "/MINE")
	f.Plan().ExpectEmpty()
	f.edit(sets+"s", definitions+"plain")
	f.Apply().ExpectChanges(all("replace", assignmentAddress)).ExpectWarning("Its policy_definition_id changes")
}

func TestAssignmentsAreImportedAtEveryLevel(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.Write(`
locals {
  scopes = {
    group        = "Platform"
    subscription = %[1]q
    resources    = "/subscriptions/%[1]s/resourceGroups/rg (1)"
    resource     = "/subscriptions/%[1]s/resourceGroups/rg/providers/Microsoft.Storage/storageAccounts/files"
  }
}
resource "azscope_policy_assignment" "a" {
  for_each             = local.scopes
  name                 = "it's mine"
  scope                = each.value
  policy_definition_id = azscope_policy_set_definition.s.id
  metadata             = jsonencode({ assignedBy = "Platform team" })
}
`+setOf(`management_group_id = "Platform"`, tagReference(`"a"`))+definitionOf("d", ""), armsim.DefaultSubscription)
	f.Apply()

	var imports strings.Builder
	for address, instance := range f.State() {
		imports.WriteString("import {\n to = " + address + "\n id = \"" + strings.ToLower(instance.Text("id")) + "\"\n}\n")
	}
	f.WriteFile("terraform.tfstate", "")
	f.tenant.ResetLog()
	f.TryApply().ExpectError("already exists", "import {\n    to = azscope_policy_definition.<name>\n    id = \""+subscription+definitions+"d\"")
	f.WriteFile("imports.tf", imports.String())
	f.Apply().ExpectEmpty()
	f.Plan().ExpectEmpty()
	acctest.ExpectNoWrites(t, f.tenant)

	f.WriteFile("imports.tf", `
import {
  to = azscope_policy_definition.built_in
  id = "`+allowedLocations+`"
}
import {
  to = azscope_policy_definition.set
  id = "`+platform+sets+`s"
}`+definitionOf("built_in", "")+definitionOf("set", ""))
	f.TryPlan().ExpectError("is built in").ExpectError("is not the ID of a policy definition")
}

func TestOutOfScope(t *testing.T) {
	f := start(t)
	f.tenant.AddGroup("Other", "")
	f.tenant.AddGroup("Below", "Platform")
	f.put(platform+definitions+"d", `{"properties":{"displayName":"D","policyRule":%s}}`, plainRule)
	f.Write(`
resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = "Other"
  policy_definition_id = %[1]q
}`+setOf(`management_group_id = "Other"`, "policy_definition_reference { policy_definition_id = %[1]q }"), platform+definitions+"d")
	elsewhere := `"d" is defined at ` + platform + ", which is not above " + armsim.GroupID("Other")
	f.TryApply().ExpectError(assignmentAddress, elsewhere, "Move the definition").ExpectError(setAddress, elsewhere)
	if writes := f.tenant.Writes(); len(writes) != 2 {
		t.Errorf("two uses of a definition that is really elsewhere took %d writes", len(writes))
	}

	f.edit(`scope                = "Other"`, `scope = "`+subscription+`"`, `"Other"`, `"Below"`)
	for kind, message := range map[string]string{
		"PolicyAssignment":    "The policy definition specified in policy assignment 'a' is out of scope. Policy definitions should be specified only at or above the policy assignment scope.",
		"PolicySetDefinition": "The policy set definition 's' request is invalid. Policy definitions should be specified only at or above the policy set definition's scope.",
	} {
		f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: kind, Times: 3, Status: http.StatusBadRequest, Code: "InvalidCreate" + kind + "Request", Message: message})
	}
	f.Apply()
	f.expectStored(subscription+assignments+"a", platform+definitions+"d")
	f.expectStored(armsim.GroupID("Below")+sets+"s", platform+definitions+"d")
}
