package managementgroup_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	aliasType = "azurerm_management_group_subscription_association"

	// adoptedByLine and the state that azurerm wrote for it are the estate's association.
	adoptedByLine = `
resource "azurerm_management_group_subscription_association" "files" {
  provider            = azscope
  management_group_id = "/providers/Microsoft.Management/managementGroups/%s"
  subscription_id     = "/subscriptions/00000000-5ab5-4c00-8000-00000000abcd"
}
output "id" { value = azurerm_management_group_subscription_association.files.id }
`
)

func movedFrom(address string) string {
	return fmt.Sprintf("moved {\n from = %s\n to = %s\n}\n", address, associationAddress)
}

// storedAs is a state file that holds one resource, named files. Its provider is azscope, so that Terraform does not
// need the other installed.
func storedAs(typeName string, instances ...string) string {
	return fmt.Sprintf(`{"version":4,"serial":1,"lineage":"test","resources":[{"mode":"managed","type":%q,"name":"files",
		"provider":"provider[\"terraform.local/azscope/azscope\"]","instances":[%s]}]}`, typeName, strings.Join(instances, ","))
}

func azurermInstance(group, more string) string {
	return fmt.Sprintf(`{%s "schema_version":1,"attributes":{"id":"%s/subscriptions/%s","management_group_id":%[2]q,"subscription_id":"/subscriptions/%[3]s"}}`,
		more, groups+group, sub0)
}

func TestAdoptionInAChildModuleWithAnAliasedProvider(t *testing.T) {
	t.Parallel()
	tenant := tenantWithGroups(t, armsim.Instant())
	tenant.AddGroup("Platform", "")
	tenant.Place(sub0, "Platform")
	env := tenant.Env()
	delete(env, "ARM_CLIENT_SECRET") // Only the aliased block can sign in.
	w := acctest.NewWorkspace(t, env, acctest.Options{Installed: true, Azurerm: true})

	state := strings.NewReplacer(`"mode"`, `"module": "module.child", "mode"`, `azurerm\"]"`, `azurerm\"].governance"`).Replace(acctest.EstateState(t, "4.74.0", aliasType))
	w.WriteFile("terraform.tfstate", state)
	w.WriteFile("child/main.tf", acctest.RequiredProviders+fmt.Sprintf(adoptedByLine, "Platform"))
	w.Write(`
provider "azscope" {
  alias         = "governance"
  client_secret = %q
}
module "child" {
  source    = "./child"
  providers = { azscope = azscope.governance }
}`, armsim.ClientSecret)
	w.Apply().ExpectEmpty()
	acctest.ExpectNoWrites(t, tenant)
	if state := w.ReadFile("terraform.tfstate"); !strings.Contains(state, `azscope\"].governance`) || strings.Contains(state, "hashicorp/azurerm") {
		t.Errorf("the resource does not belong to the aliased provider:\n%s", state)
	}
}

func TestFromAzurermThroughAMoveAndBack(t *testing.T) {
	t.Parallel()
	tenant := tenantWithGroups(t, armsim.Instant())
	tenant.AddGroup("Platform", "")
	tenant.Place(sub0, "Platform")
	env, err := tenant.TLSEnv(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := acctest.NewWorkspace(t, env, acctest.Options{CLI: acctest.Terraform, Installed: true, Azurerm: true})
	w.WriteFile("terraform.tfstate", acctest.EstateState(t, "3.57.0", aliasType))
	w.Write(adoptedByLine, "B")
	w.Apply().ExpectChanges(map[string]string{aliasType + ".files": "update"})
	if got, want := w.Output("id"), groups+"B/subscriptions/"+sub0; got != want {
		t.Errorf("a dependant sees the ID %s, want %s", got, want)
	}

	w.Write(acctest.AzurermBlock+strings.Replace(adoptedByLine, "provider            = azscope", "", 1), "B")
	w.Apply().ExpectEmpty()
	expectWrites(t, tenant, "PUT B/subscriptions/"+sub0)
	if state := w.ReadFile("terraform.tfstate"); !strings.Contains(state, "hashicorp/azurerm") {
		t.Errorf("azurerm has not taken the state back:\n%s", state)
	}
}

// The simulator is checked here by a client that we did not write.
func TestAzurermFailsTheFoundingCase(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	tenant.SeedFoundingCase()
	env, err := tenant.TLSEnv(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := acctest.NewWorkspace(t, env, acctest.Options{Azurerm: true})
	w.WriteFile("terraform.tfstate", strings.ReplaceAll(acctest.EstateState(t, "4.74.0", aliasType), "Platform", "A1"))
	w.Write(acctest.AzurermBlock+strings.Replace(adoptedByLine, "provider            = azscope", "", 1), "A2")
	w.TryApply().ExpectChanges(map[string]string{aliasType + ".files": "replace"}).ExpectError("Role assignment cannot be separated")
	expectWrites(t, tenant, "DELETE A1/subscriptions/"+sub0)
}

func TestADeposedAzurermInstanceDoesNotEvict(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Place(sub0, "B")
	w.WriteFile("terraform.tfstate", storedAs(aliasType,
		azurermInstance("B", `"create_before_destroy":true,`), azurermInstance("A", `"deposed":"0badc0de","create_before_destroy":true,`)))
	w.Write(adoptedByLine, "B")
	w.Apply()
	acctest.ExpectNoWrites(t, tenant)
	if state := w.State(); len(state) != 1 {
		t.Errorf("state holds %v, want the deposed instance gone", state)
	}
}

func TestOlderSchemaVersionsAreUpgraded(t *testing.T) {
	for version, id := range []string{"/managementGroup/A/subscription/" + sub0, groups + "A/subscriptions/" + sub0} {
		t.Run(id, func(t *testing.T) {
			tenant, w := setUp(t)
			tenant.Place(sub0, "A")
			w.WriteFile("terraform.tfstate", storedAs(associationType, fmt.Sprintf(
				`{"schema_version":%d,"attributes":{"id":%q,"management_group_id":%q,"subscription_id":"/subscriptions/%s"}}`, version, id, groups+"A", sub0)))
			w.Write(association("files", sub0, "A"))
			w.Apply().ExpectEmpty()
			w.ExpectAttributes(associationType+".files", map[string]string{"id": "/subscriptions/" + sub0, "managed_group_id": groups + "A"})
		})
	}
}

// azurerm 5.2 stores no resource identity for these types, but is adding them type by type.
func TestAStoredResourceIdentityIsNoObstacle(t *testing.T) {
	for route, config := range map[string]string{
		"the provider line": fmt.Sprintf(adoptedByLine, "A"),
		"a moved block":     association("this", sub0, "A") + movedFrom(aliasType+".files"),
	} {
		t.Run(route, func(t *testing.T) {
			tenant, w := setUp(t)
			tenant.Place(sub0, "A")
			w.WriteFile("terraform.tfstate", storedAs(aliasType, azurermInstance("A", `"identity_schema_version":0,"identity":{"group_id":"A","subscription_id":"`+sub0+`"},`)))
			w.Write(config)
			w.Apply().ExpectEmpty()
			acctest.ExpectNoWrites(t, tenant)
		})
	}
}

func TestMovedBlockSources(t *testing.T) {
	action := func(resourceID, action, method string) string {
		attributes, _ := json.Marshal(map[string]string{"id": "x", "resource_id": resourceID, "action": action, "method": method, "when": "apply"})
		return storedAs("azapi_resource_action", `{"schema_version":2,"attributes":`+string(attributes)+`}`)
	}
	for name, test := range map[string]struct{ source, state, refusal string }{
		"an azapi PUT of the whole path": {"azapi_resource_action", action(groups+"A/subscriptions/"+sub0, "", "PUT"), ""},
		"an azapi PUT with an action":    {"azapi_resource_action", action(groups+"A", "subscriptions/"+sub0, "PUT"), ""},
		"another azapi action":           {"azapi_resource_action", action(groups+"A/subscriptions/"+sub0, "", "DELETE"), "only an action that PUTs"},
		"a future azurerm version":       {aliasType, strings.Replace(storedAs(aliasType, azurermInstance("A", "")), `"schema_version":1`, `"schema_version":2`, 1), "schema version 2"},
		"an unrelated type":              {"azurerm_management_group", storedAs("azurerm_management_group", azurermInstance("A", "")), "takes over these types only"},
	} {
		t.Run(name, func(t *testing.T) {
			tenant, w := setUp(t)
			tenant.Place(sub0, "A")
			w.WriteFile("terraform.tfstate", test.state)
			w.Write(association("this", sub0, "A") + movedFrom(test.source+".files"))
			if test.refusal != "" {
				w.TryPlan().ExpectError(test.refusal)
				return
			}
			w.Apply().ExpectEmpty()
			w.ExpectAttributes(associationAddress, map[string]string{"id": "/subscriptions/" + sub0, "managed_group_id": groups + "A"})
			acctest.ExpectNoWrites(t, tenant)
		})
	}
}
